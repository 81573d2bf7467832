{{- define "loam.labels" -}}
app.kubernetes.io/name: loam
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "loam.metadata" -}}
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "loam.labels" . | nindent 4 }}
{{- end }}

{{/* A Role, or without a namespace a ClusterRole, and its binding to the operator. */}}
{{- define "loam.grant" }}
{{- $kind := ternary "Role" "ClusterRole" (hasKey . "namespace") }}
{{- range list $kind (print $kind "Binding") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ . }}
metadata:
  name: {{ $.name | quote }}
  {{- with $.namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels:
    {{- include "loam.labels" $.root | nindent 4 }}
{{- if eq . $kind }}
rules:
  {{- toYaml $.rules | nindent 2 }}
{{- else }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $.name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ $.root.Release.Name | quote }}
    namespace: {{ $.root.Release.Namespace | quote }}
{{- end }}
{{- end }}
{{- end }}
