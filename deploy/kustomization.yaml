apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - ../crds
  - keep.yaml
  - operator
patches:
  - target:
      kind: Namespace|CustomResourceDefinition|ValidatingAdmissionPolicy|ValidatingAdmissionPolicyBinding
    patch: |
      apiVersion: v1
      kind: Any
      metadata:
        name: any
        labels:
          loam.dev/keep: "true"
        annotations:
          argocd.argoproj.io/sync-options: Delete=false,Prune=false
          kustomize.toolkit.fluxcd.io/prune: disabled
