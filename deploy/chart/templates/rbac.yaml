{{- $rules := .Files.Get "rules.yaml" | fromYaml }}
{{- $name := print .Release.Namespace ":" .Release.Name -}}
apiVersion: v1
kind: ServiceAccount
{{ include "loam.metadata" . }}
{{- include "loam.grant" (dict "root" . "name" .Release.Name "namespace" .Release.Namespace "rules" $rules.own) }}
{{- range .Values.watchNamespaces }}
{{- include "loam.grant" (dict "root" $ "name" $name "namespace" . "rules" $rules.stacks) }}
{{- else }}
{{- include "loam.grant" (dict "root" . "name" $name "rules" (concat $rules.stacks $rules.cluster)) }}
{{- range $role, $verbs := dict "view" "get, list, watch" "edit" "create, update, patch, delete, deletecollection" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "{{ $name }}:{{ $role }}"
  labels:
    {{- include "loam.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - apiGroups: [loam.dev]
    resources: [stacks]
    verbs: [{{ $verbs }}]
{{- end }}
{{- end }}
