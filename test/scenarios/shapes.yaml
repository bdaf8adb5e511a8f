given:
  - { coredns: coredns }
  - { connector: coredns }
  - { zone: lab }
cases:
  - name: refuses a record with an empty spec
    apply: { kind: DNSRecord, metadata: { name: it }, spec: {} }
    expect:
      problems:
        - 'spec.record: is required. The records of one name and type.'
        - 'spec.dnsZoneRef: is required. The DNSZone that holds the record.'

  - name: refuses a zone with no spec
    apply: { kind: DNSZone, metadata: { name: it } }
    expect:
      problems:
        - 'spec.domain: is required. The domain of the zone, with or without the final dot.'
      warnings:
        - 'spec.connectorName: is not set, so the zone stays Pending'

  - name: refuses a spec that is no map
    apply: { kind: DNSConnector, metadata: { name: it }, spec: [coredns] }
    expect:
      problems:
        - 'spec: must be a map of fields, not a list'

  - name: refuses a misspelt top-level field
    apply: { kind: DNSRecord, metadata: { name: it }, spce: {} }
    expect:
      problems:
        - 'spce: unknown field. Did you mean "spec"?'
        - 'spec.record: is required. The records of one name and type.'
        - 'spec.dnsZoneRef: is required. The DNSZone that holds the record.'

  - name: refuses a misspelt required field once
    apply:
      {
        kind: DNSRecord,
        metadata: { name: it },
        spec: { record: { name: www, type: A, vaule: 192.0.2.1 }, dnsZoneRef: { name: lab } },
      }
    expect:
      problems:
        - 'spec.record.vaule: unknown field. Did you mean "value"?'

  - name: refuses the right spelling of the plugins field, naming the one that the API has
    apply: { connector: coredns, spec: { corednsZoneEnabledPlugins: [log] } }
    expect:
      problems:
        - 'spec.corednsZoneEnabledPlugins: unknown field. Did you mean "corednsZoneEnaledPlugins"?'

  - name: refuses a field like no other, listing them all
    apply: { zone: lab, spec: { primaryNS: { ipAddress: 192.0.2.53, colour: red } } }
    expect:
      problems:
        - 'spec.primaryNS.colour: unknown field. The fields here are hostname, ipAddress, recordType'

  - name: refuses a wrong shape and the other fields' problems together
    apply: { record: it, is: [www.lab.example, TXT, 12345, true] }
    expect:
      problems:
        - 'spec.record.value: must be text, not 12345. Put it in quotes'
        - 'spec.record.ttl: must be text or a whole number, not true'
        - 'spec.record.name: "www.lab.example" has no final dot, so it means www.lab.example.lab.example. Write "www" or "www.lab.example."'

  - name: refuses a zone's wrong shapes and values together
    apply:
      { zone: it, spec: { domain: a..b, ttl: '60', refreshRate: 0, respPersonEmail: nobody, transferTo: [5, far] } }
    expect:
      problems:
        - 'spec.ttl: must be a whole number, not "60". Remove the quotes'
        - 'spec.refreshRate: must be from 1 to 2,147,483,647, not 0'
        - 'spec.transferTo[0]: must be text, not 5. Put it in quotes'
        - 'spec.domain: "a..b" has an empty label. Remove the extra dot'
        - 'spec.respPersonEmail: "nobody" is not an e-mail address. Write one such as "admin@lab.example"'
        - 'spec.transferTo[1]: "far" is not the address of one server. Write 192.0.2.53, 192.0.2.53:5353 or [2001:db8::53]:5353'

  - name: refuses an unknown workload kind
    apply: { connector: coredns, spec: { corednsDeployment: { type: deployment } } }
    expect:
      problems:
        - 'spec.corednsDeployment.type: must be one of Deployment, StatefulSet, DaemonSet, not "deployment"'

  - name: refuses a plugin line that YAML read as a map, and judges the next
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: [{ cache: 30 }, erors] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: must be text, not a map of fields'
        - 'spec.corednsZoneEnaledPlugins[1]: "erors" is not a CoreDNS plugin. Did you mean "errors"? If your CoreDNS has it, add it to spec.customPlugins'

  - name: refuses an empty zone reference
    apply:
      {
        kind: DNSRecord,
        metadata: { name: it },
        spec: { record: { name: www, type: A, value: 192.0.2.1 }, dnsZoneRef: { name: '' } },
      }
    expect:
      problems:
        - 'spec.dnsZoneRef.name: "" cannot be the name of a DNSZone. Use up to 253 lower-case letters, digits, "-" and "."'

  - name: admits empty optional fields of a connector
    apply:
      {
        connector: coredns,
        spec:
          {
            corednsCM: { name: '', corefileKey: '' },
            corednsDeployment: { type: '', name: '', zonefilesMountDir: '' },
          },
      }
    expect: {}

  - name: admits empty optional fields of a zone
    apply:
      {
        zone: lab,
        spec: { cmPrefix: '', minimumTTL: null, primaryNS: { hostname: '', recordType: '', ipAddress: 192.0.2.53 } },
      }
    expect: {}

  - name: admits empty optional fields of a record
    apply:
      {
        kind: DNSRecord,
        metadata: { name: it },
        spec:
          {
            record: { name: www, type: A, value: 192.0.2.1, ttl: '' },
            dnsZoneRef: { name: lab, namespace: '', uid: '' },
          },
      }
    expect: {}

  - name: skips a stored record of the wrong shape, and serves the rest
    given:
      - { kind: DNSRecord, metadata: { name: it }, spec: { dnsZoneRef: { name: lab } } }
      - { record: www, is: [www, A, 192.0.2.1] }
    plan: lab
    expect:
      lines:
        - www.lab.example. 300 IN A 192.0.2.1
      unserved:
        - 'kube-system/it skipped: spec.record: is required. The records of one name and type.'

  - name: refuses a record in a namespace that is not watched
    scope: { namespaces: [kube-system, lab-dns] }
    apply: { record: default/www, is: [www, A, 192.0.2.1] }
    expect:
      problems:
        - 'metadata.namespace: Zonewarden does not watch "default" for a DNSRecord. Use kube-system or lab-dns, or add it to --watch-namespaces'
      warnings:
        - 'spec.dnsZoneRef.name: there is no DNSZone "default/lab" yet, so the record stays Pending'

  - name: refuses a zone elsewhere, also when records may be anywhere
    apply: { zone: default/it }
    expect:
      problems:
        - 'metadata.namespace: Zonewarden does not watch "default" for a DNSZone. Use kube-system, or add it to --watch-namespaces'
      warnings:
        - 'spec.connectorName: there is no DNSConnector "default/coredns" yet, so the zone stays Pending'

  - name: refuses a connector elsewhere, also when records may be anywhere
    given:
      - { coredns: default/coredns }
    apply: { connector: default/it }
    expect:
      problems:
        - 'metadata.namespace: Zonewarden does not watch "default" for a DNSConnector. Use kube-system, or add it to --watch-namespaces'

  - name: admits any namespace offline
    given:
      - { coredns: default/coredns }
    scope: {}
    apply: { connector: default/it }
    expect: {}
