apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: dnsconnectors.monkale.monkale.io
spec:
  group: monkale.monkale.io
  names:
    categories:
    - zonewarden
    kind: DNSConnector
    listKind: DNSConnectorList
    plural: dnsconnectors
    singular: dnsconnector
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.replicaSummary
      name: Replicas
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].lastTransitionTime
      name: Last Change
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: State
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Attaches the DNSZones that name it to one CoreDNS workload.
        properties:
          apiVersion:
            description: The group and version of the object.
            type: string
          kind:
            description: The kind of the object.
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: The CoreDNS to attach to. With no fields set, the only CoreDNS
              of the namespace.
            properties:
              corednsCM:
                description: Where the Corefile is.
                properties:
                  corefileKey:
                    description: The key of the Corefile. The default is the one that
                      the workload reads, else Corefile.
                    type: string
                  name:
                    description: The ConfigMap in this namespace. The default is the
                      one that the workload reads, else coredns.
                    type: string
                  placement:
                    description: 'Where the server blocks go. Import: a ConfigMap
                      from which the Corefile imports *.server. Corefile: the Corefile
                      itself. Auto, the default: Import where it is possible.'
                    type: string
                type: object
              corednsDeployment:
                description: The workload that runs CoreDNS.
                properties:
                  name:
                    description: The name of the workload in this namespace. The default
                      is the only one that runs CoreDNS.
                    type: string
                  type:
                    description: Deployment, StatefulSet or DaemonSet.
                    type: string
                  zonefilesMountDir:
                    default: /opt/coredns
                    description: 'Where pods get the zone files: an absolute path
                      with no trailing slash.'
                    type: string
                type: object
              corednsZoneEnaledPlugins:
                description: Directives for the server block of every zone, such as
                  errors or log.
                items:
                  type: string
                type: array
              customPlugins:
                description: Names of plugins that only your own build of CoreDNS
                  has, to allow them in corednsZoneEnaledPlugins.
                items:
                  type: string
                type: array
              slots:
                description: How many ConfigMaps of 1 MiB the zone volume spans. The
                  default is 16. Raising it restarts the pods once.
                type: integer
              waitForUpdateTimeout:
                default: 120
                description: Seconds for CoreDNS to take up a Corefile change before
                  it is rolled back.
                type: integer
            type: object
          status:
            default:
              observedGeneration: -1
            description: What became of the connector.
            properties:
              attachment:
                description: What the connector is attached to, kept so that it can
                  be cleaned up.
                properties:
                  blocksConfigMap:
                    description: The ConfigMap that holds the server blocks.
                    type: string
                  blocksKey:
                    description: The key that holds the server blocks.
                    type: string
                  configMap:
                    description: The ConfigMap of the Corefile.
                    type: string
                  key:
                    description: The key of the Corefile.
                    type: string
                  kind:
                    description: The kind of the workload.
                    type: string
                  workload:
                    description: The name of the workload.
                    type: string
                type: object
              conditions:
                description: The Ready condition.
                items:
                  description: One aspect of the state of the object.
                  properties:
                    lastTransitionTime:
                      description: When the state last changed.
                      format: date-time
                      type: string
                    message:
                      description: The state in a sentence, for people.
                      type: string
                    observedGeneration:
                      description: The generation that this condition describes.
                      type: integer
                    reason:
                      description: The state in one word, for programs.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: Always Ready.
                      type: string
                  type: object
                type: array
              corefile:
                description: Revisions of the server blocks.
                properties:
                  live:
                    description: The last revision that went live, to which a failed
                      one is rolled back.
                    properties:
                      plugins:
                        description: Its plugin lines.
                        items:
                          type: string
                        type: array
                      revision:
                        description: Its revision.
                        type: string
                      zones:
                        description: Its zones.
                        items:
                          description: One zone.
                          properties:
                            domain:
                              description: The domain.
                              type: string
                            transferTo:
                              description: Its secondary servers.
                              items:
                                type: string
                              type: array
                          type: object
                        type: array
                    type: object
                  mountDir:
                    description: The directory from which that revision reads zone
                      files.
                    type: string
                  rejected:
                    description: What CoreDNS did not load. It is not tried again
                      until it changes.
                    properties:
                      inputs:
                        description: Digests of the inputs that failed.
                        items:
                          type: string
                        type: array
                      message:
                        description: Why it was rolled back.
                        type: string
                    type: object
                  revision:
                    description: The revision that is written now. CoreDNS reports
                      the one that it runs as its NSID.
                    type: string
                type: object
              currentReplicas:
                description: Ready CoreDNS pods that serve the current Corefile and
                  every current serial.
                type: integer
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              provisionedZones:
                description: The zones that have a server block, by name.
                items:
                  description: One zone.
                  properties:
                    domain:
                      description: Its domain.
                      type: string
                    name:
                      description: The name of the DNSZone.
                      type: string
                    serialNumber:
                      description: The serial of its zone file.
                      type: string
                  type: object
                type: array
              readyReplicas:
                description: Ready CoreDNS pods.
                type: integer
              replicaSummary:
                description: currentReplicas out of readyReplicas, such as 2/2.
                type: string
              replicas:
                description: Up to 20 ready CoreDNS pods, those that are not current
                  first.
                items:
                  description: One ready CoreDNS pod.
                  properties:
                    behind:
                      description: The first zones that it does not serve at their
                        current serial. It serves all others at theirs.
                      items:
                        description: One zone.
                        properties:
                          domain:
                            description: The domain.
                            type: string
                          serialNumber:
                            description: The serial that it answers with, if any.
                            type: string
                        type: object
                      type: array
                    pod:
                      description: The name of the pod.
                      type: string
                    revision:
                      description: The Corefile revision that it runs.
                      type: string
                    state:
                      description: Current, Stale, Unreachable or NoVolume.
                      type: string
                  type: object
                type: array
              restart:
                description: The rolling restart that was last asked for, until every
                  pod has what it needs.
                properties:
                  at:
                    description: When it was asked for.
                    format: date-time
                    type: string
                  goal:
                    description: A digest of what the new pods should have. No second
                      restart is made for the same goal.
                    type: string
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: dnsrecords.monkale.monkale.io
spec:
  group: monkale.monkale.io
  names:
    categories:
    - zonewarden
    kind: DNSRecord
    listKind: DNSRecordList
    plural: dnsrecords
    singular: dnsrecord
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.record.name
      name: Record Name
      type: string
    - jsonPath: .spec.record.type
      name: Record Type
      type: string
    - jsonPath: .spec.record.value
      name: Record Value
      type: string
    - jsonPath: .spec.dnsZoneRef.name
      name: Zone Reference
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].lastTransitionTime
      name: Last Change
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: State
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: One record of a DNSZone.
        properties:
          apiVersion:
            description: The group and version of the object.
            type: string
          kind:
            description: The kind of the object.
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: The record, and the zone that it belongs to.
            properties:
              dnsZoneRef:
                description: The DNSZone that holds the record.
                properties:
                  apiVersion:
                    description: Part of an ObjectReference. Not read.
                    type: string
                  fieldPath:
                    description: Part of an ObjectReference. Not read.
                    type: string
                  kind:
                    description: Part of an ObjectReference. Not read.
                    type: string
                  name:
                    description: The name of the DNSZone.
                    type: string
                  namespace:
                    description: The namespace of a shared DNSZone. A zone of that
                      name in the namespace of the record always wins.
                    type: string
                  resourceVersion:
                    description: Part of an ObjectReference. Not read.
                    type: string
                  uid:
                    description: Part of an ObjectReference. Not read.
                    type: string
                type: object
              record:
                description: One resource record.
                properties:
                  name:
                    description: 'The name as in a zone file: www, @, *.apps, _sip._tcp,
                      or absolute with the final dot.'
                    type: string
                  ttl:
                    description: 'How long resolvers may cache the record: 300, "300"
                      or 1h30m. The default is the ttl of the zone.'
                    x-kubernetes-int-or-string: true
                  type:
                    description: The record type in any letter case, such as A, AAAA,
                      CNAME, MX, TXT or SRV.
                    type: string
                  value:
                    description: The data as in a zone file, such as "10 mail.example.com.".
                      A TXT value with no opening quote is one literal text.
                    type: string
                type: object
            type: object
          status:
            default:
              observedGeneration: -1
            description: What became of the record.
            properties:
              conditions:
                description: The Ready condition.
                items:
                  description: One aspect of the state of the object.
                  properties:
                    lastTransitionTime:
                      description: When the state last changed.
                      format: date-time
                      type: string
                    message:
                      description: The state in a sentence, for people.
                      type: string
                    observedGeneration:
                      description: The generation that this condition describes.
                      type: integer
                    reason:
                      description: The state in one word, for programs.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: Always Ready.
                      type: string
                  type: object
                type: array
              generatedRecord:
                description: The line that stands for the record in the zone file.
                type: string
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              validationPassed:
                description: Whether the record follows the rules.
                type: boolean
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: dnszones.monkale.monkale.io
spec:
  group: monkale.monkale.io
  names:
    categories:
    - zonewarden
    kind: DNSZone
    listKind: DNSZoneList
    plural: dnszones
    singular: dnszone
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.domain
      name: Domain Name
      type: string
    - jsonPath: .status.recordCount
      name: Record Count
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].lastTransitionTime
      name: Last Change
      type: string
    - jsonPath: .status.currentZoneSerial
      name: Current Serial
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: State
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A DNS zone that CoreDNS answers for.
        properties:
          apiVersion:
            description: The group and version of the object.
            type: string
          kind:
            description: The kind of the object.
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: The zone, and the CoreDNS that serves it.
            properties:
              access:
                description: Lets other namespaces own names in the zone. Needs the
                  cluster-wide install.
                items:
                  description: One grant.
                  properties:
                    maxRecords:
                      description: How many records each namespace may have under
                        this grant. The default is 500. A long record counts once
                        for every 256 bytes.
                      type: integer
                    namespaceSelector:
                      description: The namespaces that get this grant, by their labels.
                        {} selects all.
                      properties:
                        matchExpressions:
                          description: Conditions that the labels of a namespace must
                            meet.
                          items:
                            description: One condition.
                            properties:
                              key:
                                description: The label.
                                type: string
                              operator:
                                description: In, NotIn, Exists or DoesNotExist.
                                type: string
                              values:
                                description: The values for In and NotIn.
                                items:
                                  type: string
                                type: array
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            description: The value of the label.
                            type: string
                          description: Labels that a namespace must have.
                          type: object
                      type: object
                    subdomains:
                      description: Relative to the zone. The namespaces may own names
                        at or under these. With none, any name but the apex.
                      items:
                        type: string
                      type: array
                  type: object
                type: array
              cmPrefix:
                default: coredns-zone-
                description: The zone file is kept in the ConfigMap <cmPrefix><name>.
                type: string
              connectorName:
                description: The DNSConnector in this namespace that serves the zone.
                  Without one the zone stays Pending.
                type: string
              domain:
                description: The domain of the zone, with or without the final dot.
                type: string
              expireTime:
                default: 1209600
                description: Seconds until a secondary server that cannot check stops
                  answering.
                type: integer
              minimumSerial:
                description: The serial never falls below this. Set it when the zone
                  comes from another server.
                type: integer
              minimumTTL:
                default: 86400
                description: How long, in seconds, resolvers may cache that a name
                  does not exist.
                type: integer
              primaryNS:
                description: The name server in the SOA and NS records.
                properties:
                  hostname:
                    default: ns1
                    description: Relative to the domain, or absolute with the final
                      dot.
                    type: string
                  ipAddress:
                    description: The address of the name server. Required unless its
                      name is outside the zone.
                    type: string
                  recordType:
                    description: A or AAAA. The default is the one that fits ipAddress.
                    type: string
                type: object
              refreshRate:
                default: 7200
                description: Seconds between checks of the serial by a secondary server.
                type: integer
              respPersonEmail:
                description: The e-mail address of whoever answers for the zone.
                type: string
              retryInterval:
                default: 3600
                description: Seconds until a secondary server repeats a failed check.
                type: integer
              reverseFrom:
                description: 'On a reverse zone: DNSZones in this namespace whose
                  A and AAAA records get a PTR record here.'
                items:
                  type: string
                type: array
              sources:
                description: Kinds of object whose host names the zone answers for.
                  Needs the cluster-wide install.
                items:
                  description: Ingress, Service or HTTPRoute.
                  type: string
                type: array
              transferTo:
                description: Addresses of secondary servers, each with an optional
                  port. They may transfer the zone and get a NOTIFY on change.
                items:
                  type: string
                type: array
              ttl:
                default: 86400
                description: The TTL, in seconds, of records that set none.
                type: integer
            type: object
          status:
            default:
              observedGeneration: -1
            description: What became of the zone.
            properties:
              checkpoint:
                description: Whether a good version exists. It stays served while
                  the newest is bad.
                type: boolean
              conditions:
                description: The Ready condition.
                items:
                  description: One aspect of the state of the object.
                  properties:
                    lastTransitionTime:
                      description: When the state last changed.
                      format: date-time
                      type: string
                    message:
                      description: The state in a sentence, for people.
                      type: string
                    observedGeneration:
                      description: The generation that this condition describes.
                      type: integer
                    reason:
                      description: The state in one word, for programs.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: Always Ready.
                      type: string
                  type: object
                type: array
              currentZoneSerial:
                description: The serial of the newest good zone file.
                type: string
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              recordCount:
                description: Records in the zone file, without the SOA and the NS
                  and address records of primaryNS.
                type: integer
              validationPassed:
                description: Whether the zone follows the rules.
                type: boolean
              zoneConfigmap:
                description: The ConfigMap that holds the zone file.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent
  namespace: kube-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-lease
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - zonewarden-agent
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-ca
  namespace: kube-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - zonewarden-ca
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
  - create
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent
rules:
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnsconnectors
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnsconnectors/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-cluster-wide
rules:
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnsrecords
  verbs:
  - list
  - watch
  - patch
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnsrecords/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - namespaces
  - services
  verbs:
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  verbs:
  - list
  - watch
- apiGroups:
  - gateway.networking.k8s.io
  resources:
  - httproutes
  - gateways
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-watched
rules:
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnszones
  - dnsrecords
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnszones/status
  - dnsrecords/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
  - watch
  - patch
- apiGroups:
  - apps
  resources:
  - deployments
  - statefulsets
  - daemonsets
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: zonewarden-edit-records
rules:
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnsrecords
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: zonewarden-view-records
rules:
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnsrecords
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook
rules:
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnsconnectors
  verbs:
  - list
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - zonewarden
  resources:
  - validatingwebhookconfigurations
  - mutatingwebhookconfigurations
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - networking.k8s.io
  resources:
  - servicecidrs
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-cluster-wide
rules:
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnsrecords
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-watched
rules:
- apiGroups:
  - monkale.monkale.io
  resources:
  - dnszones
  - dnsrecords
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  - statefulsets
  - daemonsets
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-lease
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: zonewarden-agent-lease
subjects:
- kind: ServiceAccount
  name: zonewarden-agent
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-watched
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: zonewarden-agent-watched
subjects:
- kind: ServiceAccount
  name: zonewarden-agent
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-ca
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: zonewarden-webhook-ca
subjects:
- kind: ServiceAccount
  name: zonewarden-webhook
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-watched
  namespace: kube-system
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
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: zonewarden-agent
subjects:
- kind: ServiceAccount
  name: zonewarden-agent
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-cluster-wide
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: zonewarden-agent-cluster-wide
subjects:
- kind: ServiceAccount
  name: zonewarden-agent
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook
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
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-cluster-wide
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: zonewarden-webhook-cluster-wide
subjects:
- kind: ServiceAccount
  name: zonewarden-webhook
  namespace: kube-system
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook
  namespace: kube-system
spec:
  ports:
  - name: https
    port: 443
    targetPort: https
  selector:
    app.kubernetes.io/component: webhook
    app.kubernetes.io/name: zonewarden
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent
  namespace: kube-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: agent
      app.kubernetes.io/name: zonewarden
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/component: agent
        app.kubernetes.io/name: zonewarden
    spec:
      containers:
      - args:
        - agent
        - --cluster-wide
        image: zonewarden:0.1.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: health
          periodSeconds: 10
          timeoutSeconds: 5
        name: zonewarden
        ports:
        - containerPort: 8080
          name: health
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 2
          timeoutSeconds: 3
        resources:
          limits:
            memory: 384Mi
          requests:
            cpu: 10m
            memory: 96Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
      dnsPolicy: Default
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-cluster-critical
      securityContext:
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: zonewarden-agent
      tolerations:
      - key: CriticalAddonsOnly
        operator: Exists
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: agent
            app.kubernetes.io/name: zonewarden
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: agent
            app.kubernetes.io/name: zonewarden
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook
  namespace: kube-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: webhook
      app.kubernetes.io/name: zonewarden
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/component: webhook
        app.kubernetes.io/name: zonewarden
    spec:
      containers:
      - args:
        - webhook
        - --cluster-wide
        image: zonewarden:0.1.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: health
          periodSeconds: 10
          timeoutSeconds: 5
        name: zonewarden
        ports:
        - containerPort: 9443
          name: https
        - containerPort: 8080
          name: health
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 2
          timeoutSeconds: 3
        resources:
          limits:
            memory: 384Mi
          requests:
            cpu: 10m
            memory: 96Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
      dnsPolicy: Default
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-cluster-critical
      securityContext:
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: zonewarden-webhook
      tolerations:
      - key: CriticalAddonsOnly
        operator: Exists
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: webhook
            app.kubernetes.io/name: zonewarden
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: webhook
            app.kubernetes.io/name: zonewarden
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook
  namespace: kube-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: webhook
      app.kubernetes.io/name: zonewarden
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-configmaps
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:zonewarden-agent$')
    name: is-zonewarden
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - configmaps
  validations:
  - expression: |-
      request.operation != 'CREATE' ||
      variables.changed.all(k, k in ['apiVersion', 'kind', 'metadata', 'data']) && (
        variables.role in ['zone', 'slot'] && variables.changedData.all(k, k.endsWith('.zone')) ||
        variables.role == 'backup' && variables.isBackup ||
        variables.role == 'import' && variables.changedData == ['zonewarden.server'])
    message: Zonewarden may create only its zone, slot, backup and import ConfigMaps,
      with its labels and their keys.
    reason: Forbidden
  - expression: |-
      request.operation != 'DELETE' || variables.holdsZones || variables.isBackup ||
      variables.role == 'import' && !has(variables.before.binaryData) &&
        variables.stored.all(k, k == 'zonewarden.server')
    message: Zonewarden may delete only its own ConfigMaps and the old operator's,
      and no import ConfigMap that others use.
    reason: Forbidden
  - expression: |-
      request.operation != 'UPDATE' || variables.isBackup || !variables.holdsZones ||
      variables.changed.all(k, k in ['metadata', 'data'] || !(k in variables.after)) &&
      variables.changedData.all(k, k.endsWith('.zone') || !(k in variables.after.?data.orValue({})))
    message: In a zone or slot ConfigMap, Zonewarden may write only keys that end
      in .zone.
    reason: Forbidden
  - expression: |-
      request.operation != 'UPDATE' || variables.isBackup || variables.holdsZones ||
      variables.changed.all(k, k in ['metadata', 'data']) &&
      variables.changedMetadata.all(k, k in ['labels', 'managedFields']) &&
      variables.changedLabels.all(k, variables.role == 'import' &&
        k in ['app.kubernetes.io/managed-by', 'zonewarden/role'] && !variables.after.metadata.?labels[?k].hasValue()) &&
      size(variables.changedData) <= 1 &&
      (variables.changedData == ['zonewarden.server'] ? variables.takesImports : variables.changesCorefile)
    message: 'In a ConfigMap that is not its own, Zonewarden may change one key: a
      Corefile, or zonewarden.server where CoreDNS imports from. Put "Corefile" in
      the name of the key, or "dns" in the name of the import ConfigMap.'
    reason: Forbidden
  variables:
  - expression: 'object == null ? dyn({}) : dyn(object)'
    name: after
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject)'
    name: before
  - expression: |-
      [variables.before].map(a,
        [variables.after].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changed
  - expression: |-
      [variables.before.?data.orValue({})].map(a,
        [variables.after.?data.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedData
  - expression: |-
      [variables.before.?metadata.?labels.orValue({})].map(a,
        [variables.after.?metadata.?labels.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedLabels
  - expression: |-
      [variables.before.?metadata.orValue({})].map(a,
        [variables.after.?metadata.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedMetadata
  - expression: '(oldObject == null ? variables.after : variables.before).metadata'
    name: metadata
  - expression: |-
      variables.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'zonewarden' ?
        variables.metadata.labels[?'zonewarden/role'].orValue('') : ''
    name: role
  - expression: variables.metadata.name.endsWith('-original-configmap')
    name: isBackup
  - expression: |-
      variables.role in ['zone', 'slot'] ||
      variables.metadata.?labels.?app.orValue('') == 'coredns-addon-operator' ||
      variables.metadata.name.matches('^zonewarden-(deployment|statefulset|daemonset)-') ||
      variables.metadata.?annotations.?DNSZoneRef.hasValue() ||
      variables.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind == 'DNSZone' && owner.apiVersion.startsWith('monkale.monkale.io/'))
    name: holdsZones
  - expression: variables.before.?data.orValue({})
    name: stored
  - expression: |-
      variables.metadata.name.matches('dns|custom') || size(variables.stored) == 0 ||
      variables.stored.exists(k, k.endsWith('.server') || k.endsWith('.override'))
    name: takesImports
  - expression: |-
      variables.changedData.all(k, k in variables.stored && k in variables.after.?data.orValue({}) && (
        k.lowerAscii().contains('corefile') ||
        variables.stored[k].contains('zonewarden.invalid:') ||
        variables.stored[k].matches(
          r'(?m)^[ \t]*(\w+://)?([-\w/]*\.[-\w./]*(:\S+)?|[-\w]+:\d+)([ \t,]+[-\w.:/]+)*[ \t]+\{\s')))
    name: changesCorefile
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-pods
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:zonewarden-agent$')
    name: is-zonewarden
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - UPDATE
      resources:
      - pods
  validations:
  - expression: |-
      variables.changed.all(k, k == 'metadata') &&
      variables.changedMetadata.all(k, k in ['annotations', 'managedFields']) &&
      variables.changedAnnotations.all(k, k == 'zonewarden/refresh')
    message: On a pod, Zonewarden may change only the annotation zonewarden/refresh.
    reason: Forbidden
  variables:
  - expression: 'object == null ? dyn({}) : dyn(object)'
    name: after
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject)'
    name: before
  - expression: |-
      [variables.before].map(a,
        [variables.after].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changed
  - expression: |-
      [variables.before.?metadata.?annotations.orValue({})].map(a,
        [variables.after.?metadata.?annotations.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedAnnotations
  - expression: |-
      [variables.before.?metadata.orValue({})].map(a,
        [variables.after.?metadata.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedMetadata
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-resources
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:zonewarden-agent$')
    name: is-zonewarden
  matchConstraints:
    resourceRules:
    - apiGroups:
      - monkale.monkale.io
      apiVersions:
      - v1alpha1
      operations:
      - UPDATE
      resources:
      - dnsconnectors
      - dnszones
      - dnsrecords
  validations:
  - expression: |-
      request.?dryRun.orValue(false) ||
      variables.before.?spec.orValue({}) == variables.after.?spec.orValue({}) &&
      variables.changedMetadata.all(k, k in ['finalizers', 'annotations', 'managedFields'])
    message: On a connector, a zone or a record, Zonewarden may change only the finalizers,
      annotations and status.
    reason: Forbidden
  variables:
  - expression: 'object == null ? dyn({}) : dyn(object)'
    name: after
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject)'
    name: before
  - expression: |-
      [variables.before.?metadata.orValue({})].map(a,
        [variables.after.?metadata.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedMetadata
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-workloads
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:zonewarden-agent$')
    name: is-zonewarden
  matchConstraints:
    resourceRules:
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - UPDATE
      resources:
      - deployments
      - statefulsets
      - daemonsets
  validations:
  - expression: |-
      variables.changedMetadata.all(k, k in ['annotations', 'generation', 'managedFields']) &&
      variables.changedAnnotations.all(k,
        k in ['zonewarden/original-strategy', 'deprecated.daemonset.template.generation']) &&
      variables.changedSpec.all(k, k in ['strategy', 'updateStrategy', 'template'])
    message: On a workload, Zonewarden may change only the update strategy and the
      annotation zonewarden/original-strategy.
    reason: Forbidden
  - expression: |-
      variables.changedTemplateMetadata.all(k, k == 'annotations') &&
      variables.changedTemplateAnnotations.all(k, k == 'kubectl.kubernetes.io/restartedAt' ||
        k == 'reconcilation-request' && !variables.after.spec.template.metadata.?annotations[?k].hasValue())
    message: In a pod template's metadata, Zonewarden may only set the restart annotation
      and remove reconcilation-request.
    reason: Forbidden
  - expression: |-
      variables.changedPodSpec.all(k, k in ['volumes', 'containers', 'initContainers']) &&
      ['containers', 'initContainers'].all(field,
        variables.podBefore[?field].orValue([]).map(c, c.name) ==
        variables.podAfter[?field].orValue([]).map(c, c.name)) &&
      (variables.containers[0] + variables.containers[1]).all(pair,
        pair[0].all(k, k == 'volumeMounts' || k in pair[1]) &&
        pair[1].all(k, k == 'volumeMounts' || k in pair[0] && pair[0][k] == pair[1][k])) &&
      ([[variables.podBefore.?volumes.orValue([]), variables.podAfter.?volumes.orValue([])]] +
        (variables.containers[0] + variables.containers[1]).map(pair, pair.map(c, c.?volumeMounts.orValue([])))
      ).all(lists,
        lists[1].all(item, item in lists[0]) &&
        lists[0].all(item, item.name.startsWith('dnszone-') || item in lists[1]))
    message: In a pod template's spec, Zonewarden may only remove dnszone-* volumes
      and their mounts.
    reason: Forbidden
  variables:
  - expression: 'object == null ? dyn({}) : dyn(object)'
    name: after
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject)'
    name: before
  - expression: |-
      [variables.before.?metadata.?annotations.orValue({})].map(a,
        [variables.after.?metadata.?annotations.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedAnnotations
  - expression: |-
      [variables.before.?metadata.orValue({})].map(a,
        [variables.after.?metadata.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedMetadata
  - expression: |-
      [variables.before.?spec.?template.?spec.orValue({})].map(a,
        [variables.after.?spec.?template.?spec.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedPodSpec
  - expression: |-
      [variables.before.?spec.orValue({})].map(a,
        [variables.after.?spec.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedSpec
  - expression: |-
      [variables.before.?spec.?template.?metadata.?annotations.orValue({})].map(a,
        [variables.after.?spec.?template.?metadata.?annotations.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedTemplateAnnotations
  - expression: |-
      [variables.before.?spec.?template.?metadata.orValue({})].map(a,
        [variables.after.?spec.?template.?metadata.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedTemplateMetadata
  - expression: variables.before.spec.template.spec
    name: podBefore
  - expression: variables.after.spec.template.spec
    name: podAfter
  - expression: |-
      ['containers', 'initContainers'].map(field,
        variables.podBefore[?field].orValue([]).map(a,
          [a] + variables.podAfter[?field].orValue([]).filter(b, b.name == a.name)))
    name: containers
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-keep-crds
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - apiextensions.k8s.io
      apiVersions:
      - v1
      operations:
      - DELETE
      resourceNames:
      - dnsconnectors.monkale.monkale.io
      - dnszones.monkale.monkale.io
      - dnsrecords.monkale.monkale.io
      resources:
      - customresourcedefinitions
  validations:
  - expression: dyn(oldObject).metadata.?annotations[?'helm.sh/resource-policy'].orValue('')
      != 'keep'
    message: This CRD is kept, because deleting it deletes every object of its kind.
      If you ran `kubectl delete -k`, the rest is gone and a second run would delete
      the CRD. To delete it on purpose, run `zonewarden restore`, then remove its
      annotation helm.sh/resource-policy.
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-registrations
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:zonewarden-webhook$')
    name: is-zonewarden
  matchConstraints:
    resourceRules:
    - apiGroups:
      - admissionregistration.k8s.io
      apiVersions:
      - v1
      operations:
      - UPDATE
      resources:
      - validatingwebhookconfigurations
      - mutatingwebhookconfigurations
  validations:
  - expression: |-
      variables.changedMetadata.all(k, k in ['generation', 'managedFields']) &&
      variables.before.?webhooks.orValue([]).map(a, a.name) == variables.after.?webhooks.orValue([]).map(b, b.name) &&
      variables.before.?webhooks.orValue([]).all(a, variables.after.webhooks.exists(b,
        a.all(k, k == 'clientConfig' || k in b) &&
        b.all(k, k == 'clientConfig' || k in a && a[k] == b[k]) &&
        a.clientConfig.all(k, k == 'caBundle' || k in b.clientConfig) &&
        b.clientConfig.all(k, k == 'caBundle' || k in a.clientConfig && a.clientConfig[k] == b.clientConfig[k])))
    message: In a webhook registration, Zonewarden may change only caBundle.
    reason: Forbidden
  variables:
  - expression: 'object == null ? dyn({}) : dyn(object)'
    name: after
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject)'
    name: before
  - expression: |-
      [variables.before.?metadata.orValue({})].map(a,
        [variables.after.?metadata.orValue({})].map(b,
          a.filter(k, !(k in b) || a[k] != b[k]) + b.filter(k, !(k in a)))[0])[0]
    name: changedMetadata
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-secret
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:zonewarden-webhook$')
    name: is-zonewarden
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - secrets
  validations:
  - expression: variables.after.type == 'Opaque'
    message: Zonewarden's Secret must be of type Opaque.
    reason: Forbidden
  variables:
  - expression: 'object == null ? dyn({}) : dyn(object)'
    name: after
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject)'
    name: before
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-configmaps
spec:
  policyName: zonewarden-agent-configmaps
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-pods
spec:
  policyName: zonewarden-agent-pods
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-resources
spec:
  policyName: zonewarden-agent-resources
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-agent-workloads
spec:
  policyName: zonewarden-agent-workloads
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-keep-crds
spec:
  policyName: zonewarden-keep-crds
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-registrations
spec:
  policyName: zonewarden-webhook-registrations
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden-webhook-secret
spec:
  policyName: zonewarden-webhook-secret
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: zonewarden-webhook
      namespace: kube-system
      path: /mutate
      port: 443
  failurePolicy: Ignore
  name: inject.zonewarden.monkale.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: In
      values:
      - kube-system
  objectSelector:
    matchExpressions:
    - key: app.kubernetes.io/name
      operator: NotIn
      values:
      - zonewarden
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: zonewarden
  name: zonewarden
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: zonewarden-webhook
      namespace: kube-system
      path: /validate
      port: 443
  failurePolicy: Fail
  name: create.zonewarden.monkale.io
  rules:
  - apiGroups:
    - monkale.monkale.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    resources:
    - dnsconnectors
    - dnszones
    - dnsrecords
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: zonewarden-webhook
      namespace: kube-system
      path: /validate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: object.?spec.orValue({}) != oldObject.?spec.orValue({})
    name: spec-changed
  name: update.zonewarden.monkale.io
  rules:
  - apiGroups:
    - monkale.monkale.io
    apiVersions:
    - v1alpha1
    operations:
    - UPDATE
    resources:
    - dnsconnectors
    - dnszones
    - dnsrecords
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
