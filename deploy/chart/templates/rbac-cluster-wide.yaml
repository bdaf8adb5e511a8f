{{- if .Values.clusterWide }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "zonewarden.metadata" (list "zonewarden-webhook-cluster-wide") }}
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnsrecords]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [list, watch]
---
{{ include "zonewarden.binding" (list $ "webhook" "ClusterRole" "zonewarden-webhook-cluster-wide") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "zonewarden.metadata" (list "zonewarden-agent-cluster-wide") }}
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
{{ include "zonewarden.binding" (list $ "agent" "ClusterRole" "zonewarden-agent-cluster-wide") }}
---
# Records only: whoever writes a zone or a connector steers the whole cluster's DNS.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "zonewarden.metadata" (list "zonewarden-edit-records") }}
    rbac.authorization.k8s.io/aggregate-to-edit: 'true'
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnsrecords]
    verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "zonewarden.metadata" (list "zonewarden-view-records") }}
    rbac.authorization.k8s.io/aggregate-to-view: 'true'
rules:
  - apiGroups: [monkale.monkale.io]
    resources: [dnsrecords]
    verbs: [get, list, watch]
{{- end }}
