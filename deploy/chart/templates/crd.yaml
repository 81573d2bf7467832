{{- if .Values.crd }}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" }}
{{- merge (.Files.Get "crd.yaml" | fromYaml) (dict "metadata" (dict "annotations" $keep)) | toYaml }}
{{- end }}
