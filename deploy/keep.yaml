# "kubectl delete -k deploy" would take every Stack with the CRD, and the rescued states with the namespace.
# No policy can guard a policy, so a finalizer keeps this one in force for a second attempt.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: loam-keep
  finalizers: [loam.dev/keep]
spec:
  matchConstraints:
    objectSelector:
      matchLabels:
        loam.dev/keep: "true"
    resourceRules:
      - apiGroups: ["", apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [namespaces, customresourcedefinitions]
        operations: [DELETE]
  validations:
    - expression: "false"
      reason: Forbidden
      message: >-
        it is kept on purpose, because it holds Stacks or rescued states. An uninstall is complete without it.
        To delete it too, remove its label loam.dev/keep.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: loam-keep
  finalizers: [loam.dev/keep]
spec:
  policyName: loam-keep
  validationActions: [Deny]
