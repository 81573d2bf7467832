# RightsTest holds these against the API server's audit log.

# What the operator may do where it runs Stacks.
stacks:
  - apiGroups: [loam.dev]
    resources: [stacks]
    verbs: [get, list, watch, patch]
  - apiGroups: [loam.dev]
    resources: [stacks/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch, delete]
  - apiGroups: [""]
    resources: [events, serviceaccounts/token]
    verbs: [create]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories, ocirepositories, buckets, externalartifacts]
    verbs: [get, list, watch]

# In its own namespace: the leader's Lease, and rescued states.
own:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, create, update, delete]

# Left out in namespaced mode.
cluster:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [stacks.loam.dev]
    verbs: [get]
