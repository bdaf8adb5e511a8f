# Made by `npm run generate` from src/api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dnsrecords.monkale.monkale.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: monkale.monkale.io
  scope: Namespaced
  names:
    kind: DNSRecord
    listKind: DNSRecordList
    plural: dnsrecords
    singular: dnsrecord
    shortNames:
      - dnsr
    categories:
      - zonewarden
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Record Name
          type: string
          jsonPath: .spec.record.name
        - name: Record Type
          type: string
          jsonPath: .spec.record.type
        - name: Record Value
          type: string
          jsonPath: .*['valueSummary','record.value']
        - name: Zone Reference
          type: string
          jsonPath: .spec.dnsZoneRef.name
        - name: Last Change
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].lastTransitionTime
        - name: State
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      selectableFields:
        - jsonPath: .spec.dnsZoneRef.name
      schema:
        openAPIV3Schema:
          description: One record of a DNSZone.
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
              description: The record, and the zone that it belongs to.
              type: object
              default: {}
              properties:
                record:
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
                dnsZoneRef:
                  description: The DNSZone that holds the record.
                  type: object
                  properties:
                    name:
                      description: The name of the DNSZone.
                      type: string
                    namespace:
                      description: The namespace of a shared DNSZone. A zone of that name in the namespace of the record always wins.
                      type: string
                    apiVersion:
                      description: Part of an ObjectReference. Not read.
                      type: string
                    kind:
                      description: Part of an ObjectReference. Not read.
                      type: string
                    uid:
                      description: Part of an ObjectReference. Not read.
                      type: string
                    resourceVersion:
                      description: Part of an ObjectReference. Not read.
                      type: string
                    fieldPath:
                      description: Part of an ObjectReference. Not read.
                      type: string
            status:
              description: What became of the record.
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
                generatedRecord:
                  description: The lines that stand for the record in the zone file, one for each value.
                  type: string
                valueSummary:
                  description: The start of a long value, or of several, for kubectl get.
                  type: string
                validationPassed:
                  description: Whether the record follows the rules.
                  type: boolean
