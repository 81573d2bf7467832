apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - stack.yaml
# The Stack names the ConfigMaps, and runs when one changes.
generatorOptions:
  disableNameSuffixHash: true
configMapGenerator:
  - name: postgres-tenants
    files: [main.tf]
  - name: postgres-tenants-tenant
    files: [tenant/main.tf]
