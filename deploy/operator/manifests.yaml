# Rendered from deploy/chart with its default values. Change the chart, then run: ./dev test ManifestsTest -Dloam.rewrite=true
---
# Source: loam/templates/networkpolicy.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "loam"
  namespace: "loam-system"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: loam
      app.kubernetes.io/instance: "loam"
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: 8080
  egress:
    # Name servers are often on a link-local address.
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - to:
        - namespaceSelector: {}
        - ipBlock:
            cidr: 0.0.0.0/0
            except: ["169.254.0.0/16","168.63.129.16/32","100.100.100.200/32"]
        - ipBlock:
            cidr: ::/0
            except: ["fe80::/10","fd00:ec2::/32","fd20:ce::/32"]

---
# Source: loam/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "loam"
  namespace: "loam-system"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "loam-system:loam"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
rules:
  - apiGroups:
    - loam.dev
    resources:
    - stacks
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - loam.dev
    resources:
    - stacks/status
    verbs:
    - patch
  - apiGroups:
    - ""
    resources:
    - secrets
    - configmaps
    verbs:
    - get
    - list
    - watch
    - create
    - update
    - patch
    - delete
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - create
    - update
    - patch
    - delete
  - apiGroups:
    - ""
    resources:
    - events
    - serviceaccounts/token
    verbs:
    - create
  - apiGroups:
    - source.toolkit.fluxcd.io
    resources:
    - gitrepositories
    - ocirepositories
    - buckets
    - externalartifacts
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - stacks.loam.dev
    resources:
    - customresourcedefinitions
    verbs:
    - get
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "loam-system:loam:edit"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [loam.dev]
    resources: [stacks]
    verbs: [create, update, patch, delete, deletecollection]
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "loam-system:loam:view"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [loam.dev]
    resources: [stacks]
    verbs: [get, list, watch]

---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "loam-system:loam"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "loam-system:loam"
subjects:
  - kind: ServiceAccount
    name: "loam"
    namespace: "loam-system"
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "loam"
  namespace: "loam-system"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
rules:
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - create
    - patch
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - get
    - list
    - create
    - update
    - delete
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "loam"
  namespace: "loam-system"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "loam"
subjects:
  - kind: ServiceAccount
    name: "loam"
    namespace: "loam-system"
---
# Source: loam/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "loam"
  namespace: "loam-system"
  labels:
    app.kubernetes.io/name: loam
    app.kubernetes.io/instance: "loam"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: loam
      app.kubernetes.io/instance: "loam"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: loam
        app.kubernetes.io/instance: "loam"
      annotations:
        prometheus.io/port: "8080"
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: "loam"
      enableServiceLinks: false
      terminationGracePeriodSeconds: 600
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: "loam:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - operator
            - --leader-election=true
          env:
            - name: LOAM_HTTP
              value: ":8080"
            - name: LOAM_DATA_DIR
              value: /var/lib/loam
          ports:
            - name: http
              containerPort: 8080
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 10
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: 250m
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /var/lib/loam
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: data
          emptyDir: {}
        - name: tmp
          emptyDir: {}
      nodeSelector:
        kubernetes.io/os: linux
