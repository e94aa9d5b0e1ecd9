{{- $name := include "evenkeel.name" . -}}
{{- if include "evenkeel.hasOwnPriorityClass" . }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: {{ $name }}
  labels: {{- include "evenkeel.labels" . | nindent 4 }}
# The highest that is not the system's, whose classes some clusters keep to kube-system.
value: 1000000000
description: Keeps Evenkeel running on full nodes, ahead of the pods that it places.
{{- end }}
{{- if ne (toString (.Values.flowSchema).create) "false" }}
---
# A burst of bindings must not queue ahead of a renewal, and cost the leader its Lease.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: {{ $name }}-lease
  labels: {{- include "evenkeel.labels" . | nindent 4 }}
spec:
  matchingPrecedence: 200
  priorityLevelConfiguration: {name: leader-election}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
      resourceRules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          verbs: [create, get, update]
          namespaces: [{{ .Release.Namespace | quote }}]
{{- end }}
