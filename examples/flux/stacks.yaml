# Both read their configuration from the artifact that Flux has fetched.
apiVersion: loam.dev/v1alpha1
kind: Stack
metadata:
  name: network
spec:
  source:
    fluxRef:
      kind: GitRepository
      name: infra
    path: network
---
apiVersion: loam.dev/v1alpha1
kind: Stack
metadata:
  name: database
spec:
  source:
    fluxRef:
      kind: GitRepository
      name: infra
    path: database
  varsFrom:
    - stackRef:
        name: network
      items:
        - key: id
          as: network_id
