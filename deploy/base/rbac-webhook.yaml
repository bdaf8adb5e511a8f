# Made by `npm run generate` from deploy/chart/templates/rbac-webhook.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: zonewarden-webhook
  labels:
    app.kubernetes.io/name: zonewarden
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnsconnectors]
    verbs: [list, watch]
  # To keep caBundle current. An admission policy refuses any other change.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    resourceNames: [zonewarden]
    verbs: [get, list, watch, patch]
  # To warn of a reverse zone that covers the addresses of Services or pods.
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
  - apiGroups: ['']
    resources: [nodes]
    verbs: [list]
---
# Bound in each watched namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: zonewarden-webhook-watched
  labels:
    app.kubernetes.io/name: zonewarden
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnszones, dnsrecords]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [list, watch]
  # To refuse a zone that forwards to this CoreDNS.
  - apiGroups: ['']
    resources: [services]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: zonewarden-webhook
  labels:
    app.kubernetes.io/name: zonewarden
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: zonewarden-webhook
subjects:
  - kind: ServiceAccount
    name: zonewarden-webhook
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: zonewarden-webhook-ca
  namespace: kube-system
  labels:
    app.kubernetes.io/name: zonewarden
rules:
  - apiGroups: ['']
    resources: [secrets]
    resourceNames: [zonewarden-ca]
    verbs: [get, list, watch, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: zonewarden-webhook-watched
  namespace: kube-system
  labels:
    app.kubernetes.io/name: zonewarden
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: zonewarden-webhook-watched
subjects:
  - kind: ServiceAccount
    name: zonewarden-webhook
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: zonewarden-webhook-ca
  namespace: kube-system
  labels:
    app.kubernetes.io/name: zonewarden
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: zonewarden-webhook-ca
subjects:
  - kind: ServiceAccount
    name: zonewarden-webhook
    namespace: kube-system
