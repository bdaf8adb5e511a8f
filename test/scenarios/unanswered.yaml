given:
  - { coredns: coredns }
  - { connector: coredns }
  - { zone: lab }
cases:
  - name: warns of a record under a block of the Corefile
    given:
      - {
          coredns: coredns,
          corefile: ".:53 {\n kubernetes cluster.local\n reload\n}\nad.lab.example:53 {\n forward . 192.0.2.9\n}\n",
        }
    apply: { record: one, is: ['one.ad', A, '192.0.2.1'] }
    expect:
      warnings:
        - 'spec.record.name: one.ad.lab.example. will not be answered, because the Corefile has its own block for ad.lab.example. Remove that block, or choose another name'

  - name: reports a record that a block of the Corefile hides, and not one beside it
    given:
      - { record: one, is: ['one.ad', A, '192.0.2.1'] }
      - { record: bad, is: ['bad', A, '192.0.2.2'] }
      - {
          coredns: coredns,
          corefile: ".:53 {\n kubernetes cluster.local\n reload\n}\nad.lab.example:53 {\n forward . 192.0.2.9\n}\n",
        }
    plan: lab
    expect:
      lines:
        - bad.lab.example. 300 IN A 192.0.2.2
        - one.ad.lab.example. 300 IN A 192.0.2.1
      unserved:
        - 'kube-system/one hidden: spec.record.name: one.ad.lab.example. will not be answered, because the Corefile has its own block for ad.lab.example. Remove that block, or choose another name'

  - name: takes a block on another port to hide nothing
    given:
      - {
          coredns: coredns,
          corefile: ".:53 {\n kubernetes cluster.local\n reload\n}\nad.lab.example:5353 {\n whoami\n}\n",
        }
    apply: { record: one, is: ['one.ad', A, '192.0.2.1'] }
    expect: {}

  - name: reports a record that a later, more specific zone hides
    given:
      - { record: one, is: ['one.ad', A, '192.0.2.1'] }
      - { zone: ad, spec: { domain: ad.lab.example } }
    plan: lab
    expect:
      lines:
        - one.ad.lab.example. 300 IN A 192.0.2.1
      unserved:
        - 'kube-system/one hidden: spec.record.name: one.ad.lab.example. will not be answered, because DNSZone "ad" is more specific. Put the record there'

  - name: takes a zone of another CoreDNS to hide nothing
    given:
      - { record: one, is: ['one.ad', A, '192.0.2.1'] }
      - { coredns: lan }
      - { connector: coredns, spec: { corednsDeployment: { name: coredns } } }
      - { connector: lan, spec: { corednsDeployment: { name: lan } } }
      - { zone: ad, spec: { domain: ad.lab.example, connectorName: lan } }
    plan: lab
    expect:
      lines:
        - one.ad.lab.example. 300 IN A 192.0.2.1

  - name: reports a record under a later delegation, and neither the delegation nor its glue
    given:
      - { record: one, is: ['one.ad', A, '192.0.2.1'] }
      - { record: ns, is: ['ad', NS, 'dc.ad'] }
      - { record: glue, is: ['dc.ad', A, '192.0.2.9'] }
    plan: lab
    expect:
      lines:
        - ad.lab.example. 300 IN NS dc.ad.lab.example.
        - dc.ad.lab.example. 300 IN A 192.0.2.9
        - one.ad.lab.example. 300 IN A 192.0.2.1
      unserved:
        - 'kube-system/one hidden: spec.record.name: one.ad.lab.example. will not be answered, because DNSRecord "ns" delegates ad.lab.example. to another server'

  - name: leaves a delegation and its glue alone under a more specific zone
    given:
      - { record: ns, is: ['ad', NS, 'dc.ad'] }
      - { record: glue, is: ['dc.ad', A, '192.0.2.9'] }
      - { zone: ad, spec: { domain: ad.lab.example } }
    plan: lab
    expect:
      lines:
        - ad.lab.example. 300 IN NS dc.ad.lab.example.
        - dc.ad.lab.example. 300 IN A 192.0.2.9

  - name: reports a record whose queries a rewrite line takes
    given:
      - { record: one, is: ['one.ad', A, '192.0.2.1'] }
      - {
          connector: coredns,
          spec: { corednsZoneEnaledPlugins: ['rewrite name exact one.ad.lab.example two.lab.example'] },
        }
    plan: lab
    expect:
      lines:
        - one.ad.lab.example. 300 IN A 192.0.2.1
      unserved:
        - "kube-system/one hidden: spec.record.name: one.ad.lab.example. will not be answered, because the DNSConnector's rewrite line takes the query first. Narrow that line, or choose another name"

  - name: admits a chain of nine CNAMEs
    given:
      - { record: c1, is: ['c1', CNAME, 'c2'] }
      - { record: c2, is: ['c2', CNAME, 'c3'] }
      - { record: c3, is: ['c3', CNAME, 'c4'] }
      - { record: c4, is: ['c4', CNAME, 'c5'] }
      - { record: c5, is: ['c5', CNAME, 'c6'] }
      - { record: c6, is: ['c6', CNAME, 'c7'] }
      - { record: c7, is: ['c7', CNAME, 'c8'] }
      - { record: c8, is: ['c8', CNAME, 'end'] }
      - { record: end, is: ['end', A, '192.0.2.1'] }
    apply: { record: c0, is: ['c0', CNAME, 'c1'] }
    expect: {}

  - name: warns of a tenth CNAME at the start of a chain
    given:
      - { record: c1, is: ['c1', CNAME, 'c2'] }
      - { record: c2, is: ['c2', CNAME, 'c3'] }
      - { record: c3, is: ['c3', CNAME, 'c4'] }
      - { record: c4, is: ['c4', CNAME, 'c5'] }
      - { record: c5, is: ['c5', CNAME, 'c6'] }
      - { record: c6, is: ['c6', CNAME, 'c7'] }
      - { record: c7, is: ['c7', CNAME, 'c8'] }
      - { record: c8, is: ['c8', CNAME, 'c9'] }
      - { record: c9, is: ['c9', CNAME, 'end'] }
      - { record: end, is: ['end', A, '192.0.2.1'] }
    apply: { record: c0, is: ['c0', CNAME, 'c1'] }
    expect:
      warnings:
        - 'spec.record.value: it is part of a chain of more than 9 CNAME records, which CoreDNS does not follow to an address. Point it nearer to the end'

  - name: warns of a CNAME that joins two chains into one of ten
    given:
      - { record: c1, is: ['c1', CNAME, 'c2'] }
      - { record: c2, is: ['c2', CNAME, 'c3'] }
      - { record: c3, is: ['c3', CNAME, 'c4'] }
      - { record: c4, is: ['c4', CNAME, 'c5'] }
      - { record: c6, is: ['c6', CNAME, 'c7'] }
      - { record: c7, is: ['c7', CNAME, 'c8'] }
      - { record: c8, is: ['c8', CNAME, 'c9'] }
      - { record: c9, is: ['c9', CNAME, 'c10'] }
      - { record: c10, is: ['c10', CNAME, 'end'] }
      - { record: end, is: ['end', A, '192.0.2.1'] }
    apply: { record: c5, is: ['c5', CNAME, 'c6'] }
    expect:
      warnings:
        - 'spec.record.value: it is part of a chain of more than 9 CNAME records, which CoreDNS does not follow to an address. Point it nearer to the end'

  - name: warns of a wildcard at the top of a zone
    apply: { record: any, is: ['*', A, '192.0.2.1'] }
    expect:
      warnings:
        - "spec.record.name: if lab.example is in the nodes' search path, pods get this record for outside names too, as for www.example.org.lab.example. Put the wildcard one level down, such as *.apps"

  - name: admits a wildcard one level down
    apply: { record: any, is: ['*.apps', A, '192.0.2.1'] }
    expect: {}

  - name: warns of the absolute targets that a new domain leaves behind
    given:
      - { record: www, is: ['www', A, '192.0.2.1'] }
      - { record: absolute, is: ['a', CNAME, 'www.lab.example.'] }
      - { record: relative, is: ['b', CNAME, 'www'] }
      - { record: outside, is: ['c', CNAME, 'example.net.'] }
    apply: { zone: lab, spec: { domain: new.example } }
    expect:
      warnings:
        - 'spec.domain: the target of DNSRecord "absolute" stays in lab.example., which this zone no longer serves. Write targets relative to the zone'

  - name: warns a connector of autopath
    given:
      - { coredns: coredns, corefile: ".:53 {\n kubernetes cluster.local\n autopath @kubernetes\n reload\n}\n" }
    apply: { connector: coredns }
    expect:
      warnings:
        - "spec.corednsCM: the Corefile has autopath, which answers a pod's query inside its own block. For a name that also exists upstream, pods then get the upstream answer and not ours. Remove autopath, or write such names with a final dot"

  - name: warns a zone of autopath
    given:
      - { coredns: coredns, corefile: ".:53 {\n kubernetes cluster.local\n autopath @kubernetes\n reload\n}\n" }
    apply: { zone: lab }
    expect:
      warnings:
        - "spec.connectorName: the Corefile has autopath, which answers a pod's query inside its own block. For a name that also exists upstream, pods then get the upstream answer and not ours. Remove autopath, or write such names with a final dot"
