apiVersion: loam.dev/v1alpha1
kind: Stack
metadata: {name: smallest}
spec:
  source: {inline: {main.tf: ""}}
