apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - stack.yaml
# The Stack names the ConfigMap, and runs when it changes.
generatorOptions:
  disableNameSuffixHash: true
configMapGenerator:
  - name: consul-driven
    files: [main.tf]
