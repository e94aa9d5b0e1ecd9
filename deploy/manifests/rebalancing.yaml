# Rendered from the Helm chart by deploy/manifests/render. Change the chart, not this file.
---
# Source: evenkeel/templates/rebalancing.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: evenkeel-rebalancing
  labels:
    app.kubernetes.io/name: evenkeel
    app.kubernetes.io/instance: "evenkeel"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
---
# Source: evenkeel/templates/rebalancing.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: evenkeel-rebalancing
  labels:
    app.kubernetes.io/name: evenkeel
    app.kubernetes.io/instance: "evenkeel"
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: evenkeel-rebalancing}
subjects:
  - kind: ServiceAccount
    name: evenkeel
    namespace: "kube-system"
