# Argo CD applies the Stacks under ./stacks. Give it deploy/argocd/health.lua first, or it will not wait for them.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: stacks
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/infra
    targetRevision: main
    path: stacks
  destination:
    server: https://kubernetes.default.svc
    namespace: infra
  syncPolicy:
    automated:
      prune: true
    syncOptions:
      - CreateNamespace=true
      - ServerSideApply=true
