apiVersion: loam.dev/v1alpha1
kind: Stack
metadata:
  name: consul-driven
spec:
  source:
    configMapRef:
      name: consul-driven
  envFrom:
    - secretRef:
        name: aws
  varsFrom:
    - secretRef:
        name: postgres-admin
  vars:
    consul_address: consul-server.consul.svc:8500
    postgres: {host: blue.databases.svc}
  interval: 1m
  deletionPolicy: Destroy
