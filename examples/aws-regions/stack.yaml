apiVersion: loam.dev/v1alpha1
kind: Stack
metadata:
  name: aws-regions
spec:
  source:
    configMapRef:
      name: aws-regions
  # A ConfigMap has no folders, so the module comes from a second one.
  filesFrom:
    - configMapRef:
        name: aws-regions-region
      path: region
  envFrom:
    - secretRef:
        name: aws
  vars:
    regions:
      eu-west-1: 10.1.0.0/16
      us-east-1: 10.2.0.0/16
      ap-southeast-2: 10.3.0.0/16
  deletionPolicy: Destroy
