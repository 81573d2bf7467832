# No image is published: build one from the Dockerfile, and name it here.
image:
  repository: loam
  tag: ""                  # default: the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Install the CRD. Turn it off for a second release, or when you have no cluster-wide rights.
crd: true

# Namespaced mode: run only these namespaces' Stacks, with Roles in them and nothing cluster-wide.
watchNamespaces: []

# One replica leads, and the others stand by.
replicas: 1

# More options for "loam operator", such as --label-selector=sharding.fluxcd.io/key=a.
args: []
env: []

resources:
  requests:
    cpu: 250m
    memory: 512Mi
  limits:
    memory: 2Gi

# How long calls under way may take to end and be saved when the Pod stops.
terminationGracePeriodSeconds: 600

# A PersistentVolumeClaim that keeps the caches and working folders across restarts. It needs replicas: 1.
dataVolumeClaim: ""
volumes: []
volumeMounts: []

networkPolicy:
  enabled: true
  # Providers share the Pod's network, so it must not reach the clouds' metadata and identity services.
  blockedIPv4: [169.254.0.0/16, 168.63.129.16/32, 100.100.100.200/32]
  blockedIPv6: ["fe80::/10", "fd00:ec2::/32", "fd20:ce::/32"]

podAnnotations: {}
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
