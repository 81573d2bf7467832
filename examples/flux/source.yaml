# Flux fetches the repository, and applies the Stacks that it finds under ./stacks.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: infra
spec:
  url: https://git.example.com/platform/infra
  ref:
    branch: main
  interval: 1m
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: stacks
spec:
  sourceRef:
    kind: GitRepository
    name: infra
  path: ./stacks
  interval: 10m
  prune: true
  wait: true
  timeout: 30m
