# Several values in one record, and records that stand in the zone.
given:
  - { coredns: coredns }
  - { connector: coredns }
  - { zone: lab, spec: { access: [{ namespaceSelector: {}, maxRecords: 2 }] } }

cases:
  - name: serves each value of a set
    given:
      - { record: www, is: [www, A, [192.0.2.2, 192.0.2.1, 192.0.2.2], 60] }
    plan: lab
    expect:
      lines:
        - www.lab.example. 60 IN A 192.0.2.1
        - www.lab.example. 60 IN A 192.0.2.2

  - name: names each bad value, and a bad name once
    apply: { record: new, is: ['a..b', A, [192.0.2.300, 192.0.2.1, x]] }
    expect:
      problems:
        - 'spec.record.name: "a..b" has an empty label. Remove the extra dot'
        - 'spec.record.values[0]: "192.0.2.300" is not an IPv4 address'
        - 'spec.record.values[2]: "x" is not an IPv4 address. To point at a name, use type CNAME'

  - name: warns of a repeated value
    apply: { record: new, is: [www, A, [192.0.2.1, 192.0.2.1]] }
    expect:
      warnings:
        - 'spec.record.values[1]: repeats an earlier value. It is served once'

  - name: refuses both value and values
    apply:
      {
        kind: DNSRecord,
        metadata: { name: new },
        spec: { dnsZoneRef: { name: lab }, record: { name: www, type: A, value: 192.0.2.1, values: [192.0.2.2] } },
      }
    expect:
      problems:
        - 'spec.record.values: cannot stand beside value. Move that into the list'

  - name: refuses neither
    apply:
      { kind: DNSRecord, metadata: { name: new }, spec: { dnsZoneRef: { name: lab }, record: { name: www, type: A } } }
    expect:
      problems:
        - 'spec.record.value: is required. Give the data as in a zone file, or a list of such in values'

  - name: refuses an empty list
    apply: { record: new, is: [www, A, []] }
    expect:
      problems:
        - 'spec.record.values: is empty. Give at least one value'

  - name: refuses two targets for a CNAME
    apply: { record: new, is: [www, cname, [a.example., b.example.]] }
    expect:
      problems:
        - 'spec.record.values: a name can have only one CNAME. Keep one value'

  - name: a set with one bad value is not served at all
    given:
      - { record: www, is: [www, A, [192.0.2.1, x]] }
    plan: lab
    expect:
      lines: []
      unserved:
        - 'kube-system/www skipped: spec.record.values[1]: "x" is not an IPv4 address. To point at a name, use type CNAME'

  - name: each value counts against a grant
    given:
      - { record: shop/one, is: [a, A, 192.0.2.1], in: kube-system/lab }
    apply: { record: shop/new, is: [b, A, [192.0.2.1, 192.0.2.2]], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record: namespace "shop" would pass its limit of 2 records in this zone. Delete some, or ask the zone''s owner to raise spec.access[0].maxRecords'

  - name: a set that half fits a grant is skipped whole
    given:
      - { record: shop/one, is: [a, A, 192.0.2.1], in: kube-system/lab }
      - { record: shop/two, is: [b, A, [192.0.2.1, 192.0.2.2]], in: kube-system/lab }
    plan: lab
    expect:
      lines:
        - a.lab.example. 300 IN A 192.0.2.1
      unserved:
        - 'shop/two skipped: spec.record: namespace "shop" would pass its limit of 2 records in this zone. Delete some, or ask the zone''s owner to raise spec.access[0].maxRecords'

  - name: a zone's own records are served beside its DNSRecords
    given:
      - {
          zone: lab,
          spec:
            {
              records:
                [
                  { name: www, type: A, values: [192.0.2.10, 192.0.2.11] },
                  { name: docs, type: CNAME, value: www, ttl: 5m },
                ],
            },
        }
      - { record: more, is: [www, A, 192.0.2.12] }
    plan: lab
    expect:
      lines:
        - docs.lab.example. 300 IN CNAME www.lab.example.
        - www.lab.example. 300 IN A 192.0.2.10
        - www.lab.example. 300 IN A 192.0.2.11
        - www.lab.example. 300 IN A 192.0.2.12

  - name: messages name the entry and its value
    apply:
      {
        zone: lab,
        spec:
          {
            records:
              [
                { name: a, type: A, value: 192.0.2.1 },
                { name: b, type: A, values: [192.0.2.1, 192.0.2.300] },
                { name: c, type: A, valeu: 192.0.2.1 },
                { name: a, type: CNAME, value: b },
                { name: d, type: TXT },
              ],
          },
      }
    expect:
      problems:
        - 'spec.records[2].valeu: unknown field. Did you mean "value"?'
        - 'spec.records[1].values[1]: "192.0.2.300" is not an IPv4 address'
        - "spec.records[3].name: a.lab.example. already has A data (the zone's spec.records[0]). A CNAME must be the only record at its name. Choose another name"
        - 'spec.records[4].value: is required. Give the data as in a zone file, or a list of such in values'

  - name: an entry gets the warnings of a DNSRecord
    apply: { zone: lab, spec: { records: [{ name: docs, type: CNAME, value: www }] } }
    expect:
      warnings:
        - 'spec.records[0].value: www.lab.example. has no records in this zone yet'

  - name: but not again when the zone has it already
    given:
      - { zone: lab, spec: { records: [{ name: docs, type: CNAME, value: www }] } }
    apply:
      {
        zone: lab,
        spec: { records: [{ name: new, type: A, value: 192.0.2.1 }, { name: docs, type: CNAME, value: www }] },
      }
    expect: {}

  - name: refuses an entry that would displace a DNSRecord
    given:
      - { record: www, is: [www, A, 192.0.2.1] }
    apply: { zone: lab, spec: { records: [{ name: www, type: CNAME, value: example.net. }] } }
    expect:
      problems:
        - 'spec.records: DNSRecord "www" would not be served: www.lab.example. already has CNAME data (the zone''s spec.records[0]). A CNAME must be the only record at its name. Choose another name'

  - name: refuses a DNSRecord that conflicts with an entry
    given:
      - { zone: lab, spec: { records: [{ name: www, type: CNAME, value: example.net. }] } }
    apply: { record: www, is: [www, A, 192.0.2.1] }
    expect:
      problems:
        - "spec.record.name: www.lab.example. already has CNAME data (the zone's spec.records[0]). A CNAME must be the only record at its name. Choose another name"

  - name: a bad entry that was stored is skipped, and the rest is served
    given:
      - { zone: lab, spec: { records: [{ name: a, type: A, value: x }, { name: b, type: A, value: 192.0.2.1 }] } }
    plan: lab
    expect:
      lines:
        - b.lab.example. 300 IN A 192.0.2.1
      unserved:
        - 'spec.records[0] skipped: spec.records[0].value: "x" is not an IPv4 address. To point at a name, use type CNAME'
