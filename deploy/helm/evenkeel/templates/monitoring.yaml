{{- $name := include "evenkeel.name" . }}
{{- $labels := include "evenkeel.labels" . | fromYaml }}
{{- if .Values.monitoring.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (deepCopy $labels) (.Values.monitoring.podMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "evenkeel.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      # A Service's metrics carry that Service's namespace, not ours.
      honorLabels: true
{{- end }}
{{- if .Values.monitoring.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (deepCopy $labels) (.Values.monitoring.alerts.labels | default dict) | toYaml | nindent 4 }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (deepCopy $labels) (.Values.monitoring.dashboard.labels | default dict) | toYaml | nindent 4 }}
data:
  evenkeel.json: | {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
