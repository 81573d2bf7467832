apiVersion: loam.dev/v1alpha1
kind: Stack
metadata:
  name: postgres-tenants
spec:
  source:
    configMapRef:
      name: postgres-tenants
  # A ConfigMap has no folders, so the module comes from a second one.
  filesFrom:
    - configMapRef:
        name: postgres-tenants-tenant
      path: tenant
  varsFrom:
    - secretRef:
        name: postgres-admin
  vars:
    servers:
      blue: {host: blue.databases.svc, port: 5432}
      green: {host: green.databases.svc, port: 5432}
    tenants:
      acme: {server: blue, connection_limit: 50}
      globex: {server: blue}
      initech: {server: green}
  outputs:
    secretName: postgres-tenants-outputs
  deletionPolicy: Destroy
