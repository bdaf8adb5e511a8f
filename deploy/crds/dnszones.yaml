# Made by `npm run generate` from src/api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dnszones.monkale.monkale.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: monkale.monkale.io
  scope: Namespaced
  names:
    kind: DNSZone
    listKind: DNSZoneList
    plural: dnszones
    singular: dnszone
    shortNames:
      - dnsz
    categories:
      - zonewarden
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Domain Name
          type: string
          jsonPath: .spec.domain
        - name: Record Count
          type: integer
          jsonPath: .status.recordCount
        - name: Last Change
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].lastTransitionTime
        - name: Current Serial
          type: string
          jsonPath: .status.currentZoneSerial
        - name: State
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: A DNS zone that CoreDNS answers for.
          type: object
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
              description: The zone, and the CoreDNS that serves it.
              type: object
              default: {}
              properties:
                domain:
                  description: The domain of the zone, with or without the final dot.
                  type: string
                connectorName:
                  description: The DNSConnector in this namespace that serves the zone. Without one the zone stays Pending.
                  type: string
                mode:
                  description: "Authoritative: a name with no record does not exist. Overlay: the zone answers only what it has records
                    for, and other queries go where they went before. The default is Overlay with forwardTo, else
                    Authoritative."
                  type: string
                forwardTo:
                  description: Addresses of the servers that get every query for which the zone has no record, each with an optional port.
                  type: array
                  items:
                    type: string
                forwardOptions:
                  description: How the servers of forwardTo are asked.
                  type: object
                  properties:
                    policy:
                      description: "Which server is tried first: random, the default, round_robin or sequential."
                      type: string
                    forceTCP:
                      description: Ask over TCP only.
                      type: boolean
                    tlsServerName:
                      description: Ask over TLS, and expect this name in the certificate. The default port is then 853.
                      type: string
                primaryNS:
                  description: The name server in the SOA and NS records. Without it they name localhost.
                  type: object
                  properties:
                    hostname:
                      description: Relative to the domain, or absolute with the final dot.
                      type: string
                      default: ns1
                    ipAddress:
                      description: The address of the name server. Required unless its name is outside the zone.
                      type: string
                    recordType:
                      description: A or AAAA. The default is the one that fits ipAddress.
                      type: string
                respPersonEmail:
                  description: The e-mail address of whoever answers for the zone. The default is hostmaster at the domain.
                  type: string
                ttl:
                  description: The TTL, in seconds, of records that set none.
                  type: integer
                  default: 86400
                minimumTTL:
                  description: How long, in seconds, resolvers may cache that a name does not exist.
                  type: integer
                  default: 86400
                refreshRate:
                  description: Seconds between checks of the serial by a secondary server.
                  type: integer
                  default: 7200
                retryInterval:
                  description: Seconds until a secondary server repeats a failed check.
                  type: integer
                  default: 3600
                expireTime:
                  description: Seconds until a secondary server that cannot check stops answering.
                  type: integer
                  default: 1209600
                minimumSerial:
                  description: The serial never falls below this. Set it when the zone comes from another server.
                  type: integer
                cmPrefix:
                  description: The zone file is kept in the ConfigMap <cmPrefix><name>.
                  type: string
                  default: coredns-zone-
                records:
                  description: Records that stand in the zone itself, beside its DNSRecords.
                  type: array
                  items:
                    description: The records of one name and type.
                    type: object
                    properties:
                      name:
                        description: "The name as in a zone file: www, @, *.apps, _sip._tcp, or absolute with the final dot."
                        type: string
                      type:
                        description: The record type in any letter case, such as A, AAAA, CNAME, MX, TXT or SRV.
                        type: string
                      value:
                        description: The data as in a zone file, such as "10 mail.example.com.". A TXT value with no opening quote is one
                          literal text.
                        type: string
                      values:
                        description: "In place of value: the data of several records, which are admitted and served together."
                        type: array
                        items:
                          type: string
                      ttl:
                        description: 'How long resolvers may cache the record: 300, "300" or 1h30m. The default is the ttl of the zone.'
                        x-kubernetes-int-or-string: true
                transferTo:
                  description: Addresses of secondary servers, each with an optional port. They may transfer the zone and get a NOTIFY on
                    change.
                  type: array
                  items:
                    type: string
                access:
                  description: Lets other namespaces own names in the zone. Needs the cluster-wide install.
                  type: array
                  items:
                    description: One grant.
                    type: object
                    properties:
                      namespaceSelector:
                        description: The namespaces that get this grant, by their labels. {} selects all.
                        type: object
                        properties:
                          matchLabels:
                            description: Labels that it must have.
                            type: object
                            additionalProperties:
                              description: The value of the label.
                              type: string
                          matchExpressions:
                            description: Conditions that its labels must meet.
                            type: array
                            items:
                              description: One condition.
                              type: object
                              properties:
                                key:
                                  description: The label.
                                  type: string
                                operator:
                                  description: In, NotIn, Exists or DoesNotExist.
                                  type: string
                                values:
                                  description: The values for In and NotIn.
                                  type: array
                                  items:
                                    type: string
                      subdomains:
                        description: Relative to the zone. The namespaces may own names at or under these. With none, any name but the apex.
                        type: array
                        items:
                          type: string
                      maxRecords:
                        description: How many records each namespace may have under this grant. The default is 500. A long record counts once
                          for every 256 bytes.
                        type: integer
                sources:
                  description: Kinds of object whose host names the zone answers for. Needs the cluster-wide install.
                  type: array
                  items:
                    description: One of Ingress, Service, HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute, Gateway, DNSEndpoint,
                      IngressRoute, IngressRouteTCP, IstioGateway, VirtualService, Node.
                    type: string
                sourceFilter:
                  description: Which objects of the kinds in sources count. One must meet all that is set.
                  type: object
                  properties:
                    labelSelector:
                      description: The objects, by their labels.
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that it must have.
                          type: object
                          additionalProperties:
                            description: The value of the label.
                            type: string
                        matchExpressions:
                          description: Conditions that its labels must meet.
                          type: array
                          items:
                            description: One condition.
                            type: object
                            properties:
                              key:
                                description: The label.
                                type: string
                              operator:
                                description: In, NotIn, Exists or DoesNotExist.
                                type: string
                              values:
                                description: The values for In and NotIn.
                                type: array
                                items:
                                  type: string
                    ingressClasses:
                      description: An Ingress must have one of these classes.
                      type: array
                      items:
                        type: string
                    gatewayClasses:
                      description: A Gateway, or the Gateway of a route, must have one of these classes.
                      type: array
                      items:
                        type: string
                    controller:
                      description: An object with external-dns's controller annotation must have this value in it.
                      type: string
                sourceTarget:
                  description: Where every derived name points, ahead of status and annotations.
                  type: object
                  properties:
                    service:
                      description: A Service, whose cluster addresses the names get.
                      type: object
                      properties:
                        namespace:
                          description: Its namespace.
                          type: string
                        name:
                          description: Its name.
                          type: string
                reverseFrom:
                  description: "On a reverse zone: DNSZones in this namespace whose A and AAAA records get a PTR record here."
                  type: array
                  items:
                    type: string
            status:
              description: What became of the zone.
              type: object
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this status describes.
                  type: integer
                conditions:
                  description: The Ready condition.
                  type: array
                  items:
                    description: One aspect of the state of the object.
                    type: object
                    properties:
                      type:
                        description: Always Ready.
                        type: string
                      status:
                        description: True or False.
                        type: string
                      reason:
                        description: The state in one word, for programs.
                        type: string
                      message:
                        description: The state in a sentence, for people.
                        type: string
                      lastTransitionTime:
                        description: When the state last changed.
                        type: string
                        format: date-time
                      observedGeneration:
                        description: The generation that this condition describes.
                        type: integer
                currentZoneSerial:
                  description: The serial of the newest good zone file.
                  type: string
                recordCount:
                  description: Records in the zone file, without the SOA and the NS and address records of primaryNS.
                  type: integer
                validationPassed:
                  description: Whether the zone follows the rules.
                  type: boolean
                zoneConfigmap:
                  description: The ConfigMap that holds the zone file.
                  type: string
                skippedRecords:
                  description: Entries of spec.records that are skipped or hidden.
                  type: integer
                skippedHosts:
                  description: Host names of sources that are skipped or hidden.
                  type: integer
                skipped:
                  description: The first of both, with their causes.
                  type: array
                  items:
                    description: One of them.
                    type: object
                    properties:
                      object:
                        description: The source, as Kind namespace/name. Absent for an entry of spec.records.
                        type: string
                      field:
                        description: Its field.
                        type: string
                      message:
                        description: Why it is not answered.
                        type: string
                warnings:
                  description: What is in place, but does not work.
                  type: array
                  items:
                    type: string
                checkpoint:
                  description: Whether a good version exists. It stays served while the newest is bad.
                  type: boolean
