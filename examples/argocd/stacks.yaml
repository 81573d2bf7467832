# Loam fetches the configuration itself. Later waves, such as an application's, start when this Stack is Ready.
apiVersion: loam.dev/v1alpha1
kind: Stack
metadata:
  name: network
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
spec:
  source:
    git:
      url: https://git.example.com/platform/infra
      ref:
        branch: main
    path: network
  outputs:
    secretName: network
