# Lets the operator download artifacts from source-controller. Apply it once, in Flux's namespace.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: allow-loam
spec:
  podSelector:
    matchLabels:
      app: source-controller
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: loam-system
          podSelector:
            matchLabels:
              app.kubernetes.io/name: loam
      ports:
        - port: 9090
