{{- if eq .Values.mode "extender" }}
{{- $name := include "evenkeel.name" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-kube-scheduler
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "evenkeel.labels" . | nindent 4 }}
data:
  config.yaml: |
    {{- include "evenkeel.kubeSchedulerConfiguration" . | nindent 4 }}
{{- /* The cluster's own roles, which follow what each version of kube-scheduler needs. */}}
{{- range list "kube-scheduler" "volume-scheduler" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-{{ . }}
  labels: {{- include "evenkeel.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:{{ . }}"}
{{ include "evenkeel.subjects" $ }}
{{- end }}
{{- end }}
