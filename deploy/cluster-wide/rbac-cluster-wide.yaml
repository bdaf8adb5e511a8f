# Made by `npm run generate` from deploy/chart/templates/rbac-cluster-wide.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: zonewarden-webhook-cluster-wide
  labels:
    app.kubernetes.io/name: zonewarden
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnsrecords]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: zonewarden-agent-cluster-wide
  labels:
    app.kubernetes.io/name: zonewarden
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnsrecords]
    verbs: [list, watch, patch]
  - apiGroups: [monkale.monkale.io]
    resources: [dnsrecords/status]
    verbs: [patch]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
  - apiGroups: ['']
    resources: [namespaces, nodes, services]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways, listenersets, httproutes, grpcroutes, tlsroutes, tcproutes, udproutes]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  - apiGroups: [externaldns.k8s.io]
    resources: [dnsendpoints]
    verbs: [list, watch]
  - apiGroups: [traefik.io, traefik.containo.us]
    resources: [ingressroutes, ingressroutetcps]
    verbs: [list, watch]
  - apiGroups: [networking.istio.io]
    resources: [gateways, virtualservices]
    verbs: [list, watch]
---
# Records only: whoever writes a zone or a connector steers the whole cluster's DNS.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: zonewarden-edit-records
  labels:
    app.kubernetes.io/name: zonewarden
    rbac.authorization.k8s.io/aggregate-to-edit: 'true'
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnsrecords]
    verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: zonewarden-view-records
  labels:
    app.kubernetes.io/name: zonewarden
    rbac.authorization.k8s.io/aggregate-to-view: 'true'
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnsrecords]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: zonewarden-webhook-cluster-wide
  labels:
    app.kubernetes.io/name: zonewarden
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: zonewarden-webhook-cluster-wide
subjects:
  - kind: ServiceAccount
    name: zonewarden-webhook
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: zonewarden-agent-cluster-wide
  labels:
    app.kubernetes.io/name: zonewarden
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: zonewarden-agent-cluster-wide
subjects:
  - kind: ServiceAccount
    name: zonewarden-agent
    namespace: kube-system
