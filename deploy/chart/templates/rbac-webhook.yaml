apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "zonewarden.metadata" (list "zonewarden-webhook") }}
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
{{ include "zonewarden.binding" (list $ "webhook" "ClusterRole" "zonewarden-webhook") }}
---
# Bound in each watched namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "zonewarden.metadata" (list "zonewarden-webhook-watched") }}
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
{{- range splitList "," (include "zonewarden.namespaces" $) }}
---
{{ include "zonewarden.binding" (list $ "webhook" "ClusterRole" "zonewarden-webhook-watched" .) }}
{{- end }}
{{- if not (has .Release.Namespace (splitList "," (include "zonewarden.namespaces" $))) }}
---
# To read the memory limits of its own pods and the agent's.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "zonewarden.metadata" (list "zonewarden-webhook-limits" .Release.Namespace) }}
rules:
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch]
---
{{ include "zonewarden.binding" (list $ "webhook" "Role" "zonewarden-webhook-limits" .Release.Namespace) }}
{{- end }}
{{- if not (include "zonewarden.tlsSecret" $) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "zonewarden.metadata" (list "zonewarden-webhook-ca" .Release.Namespace) }}
rules:
  - apiGroups: ['']
    resources: [secrets]
    resourceNames: [zonewarden-ca]
    verbs: [get, list, watch, create, patch]
---
{{ include "zonewarden.binding" (list $ "webhook" "Role" "zonewarden-webhook-ca" .Release.Namespace) }}
{{- end }}
