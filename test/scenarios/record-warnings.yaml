given:
  - { coredns: coredns }
  - { connector: coredns }
  - { zone: lab }
cases:
  - name: warns of a zone that does not exist
    apply: { record: www, is: [www, A, 192.0.2.1], in: later }
    expect:
      warnings:
        - 'spec.dnsZoneRef.name: there is no DNSZone "kube-system/later" yet, so the record stays Pending'

  - name: refuses a bad value also with no zone
    apply: { record: www, is: [www, A, 192.0.2], in: later }
    expect:
      problems:
        - 'spec.record.value: "192.0.2" is not an IPv4 address'
      warnings:
        - 'spec.dnsZoneRef.name: there is no DNSZone "kube-system/later" yet, so the record stays Pending'

  - name: warns of a zone with no valid domain
    given:
      - { zone: lab, spec: { domain: a..b } }
    apply: { record: www, is: [www, A, 192.0.2.1] }
    expect:
      warnings:
        - 'spec.dnsZoneRef.name: DNSZone "kube-system/lab" has no valid domain, so the record stays Pending'

  - name: admits a stray namespace when the record's own has the zone
    apply: { record: www, is: [www, A, 192.0.2.1], in: default/lab }
    expect: {}

  - name: warns of a target that does not exist
    apply: { record: alias, is: [web, CNAME, www] }
    expect:
      warnings:
        - 'spec.record.value: www.lab.example. has no records in this zone yet'

  - name: admits a target that exists
    given:
      - { record: www, is: [www, A, 192.0.2.1] }
    apply: { record: alias, is: [web, CNAME, www] }
    expect: {}

  - name: admits a target that a wildcard answers
    given:
      - { record: apps, is: ['*.apps', A, 192.0.2.1] }
    apply: { record: alias, is: [web, CNAME, shop.apps.lab.example.] }
    expect: {}

  - name: warns of a wildcard that would answer for its own target
    apply: { record: all, is: ['*', CNAME, www] }
    expect:
      warnings:
        - 'spec.record.value: www.lab.example. has no records in this zone yet, so this wildcard answers for it, in a loop. Add a record for it'
        - "spec.record.name: if lab.example is in the nodes' search path, pods get this record for outside names too, as for www.example.org.lab.example. Put the wildcard one level down, such as *.apps"

  - name: admits a target in a more specific zone
    given:
      - { zone: sub, spec: { domain: sub.lab.example } }
    apply: { record: alias, is: [web, CNAME, www.sub.lab.example.] }
    expect: {}

  - name: warns of an MX target that is a CNAME
    given:
      - { record: alias, is: [www, CNAME, web.example.com.] }
    apply: { record: mx, is: ['@', MX, 10 www] }
    expect:
      warnings:
        - 'spec.record.value: www.lab.example. is a CNAME, which the target of an MX record must not be. Name the host that has the address'

  - name: warns of an SRV target with no address
    given:
      - { record: note, is: [www, TXT, hello] }
    apply: { record: sip, is: [_sip._tcp, SRV, 0 5 5060 www] }
    expect:
      warnings:
        - 'spec.record.value: www.lab.example. has no A or AAAA record yet'

  - name: admits an MX target with an address
    given:
      - { record: www, is: [www, A, 192.0.2.1] }
    apply: { record: mx, is: ['@', MX, 10 www] }
    expect: {}

  - name: warns of a duplicate
    given:
      - { record: www, is: [www, A, 192.0.2.1] }
    apply: { record: again, is: [WWW, a, 192.0.2.1] }
    expect:
      warnings:
        - 'spec.record.value: DNSRecord "www" has the same record. It is served once'

  - name: serves a duplicate once
    given:
      - { record: www, is: [www, A, 192.0.2.1] }
      - { record: again, is: [WWW, a, 192.0.2.1] }
    plan: lab
    expect:
      lines:
        - www.lab.example. 300 IN A 192.0.2.1

  - name: warns of a duplicate of the name server's address
    apply: { record: ns, is: [ns1, A, 192.0.2.53] }
    expect:
      warnings:
        - "spec.record.value: the zone's primaryNS has the same record. It is served once"

  - name: serves duplicates of the generated records once, and does not count them
    given:
      - { record: ns, is: [ns1, A, 192.0.2.53] }
      - { record: apex, is: ['@', NS, ns1] }
    plan: lab
    whole: true
    expect:
      lines:
        - lab.example. 300 IN SOA ns1.lab.example. admin.example.com. 1 7200 3600 1209600 86400
        - lab.example. 300 IN NS ns1.lab.example.
        - ns1.lab.example. 300 IN A 192.0.2.53

  - name: warns of differing TTLs in a set
    given:
      - { record: www, is: [www, A, 192.0.2.1] }
    apply: { record: second, is: [www, A, 192.0.2.2, 60] }
    expect:
      warnings:
        - 'spec.record.ttl: 60 differs from the 300 of DNSRecord "www". All A records of www.lab.example. are served with 60'

  - name: admits differing TTLs between types
    given:
      - { record: www, is: [www, A, 192.0.2.1] }
    apply: { record: note, is: [www, TXT, hello, 60] }
    expect: {}

  - name: serves the lowest TTL of a set
    given:
      - { record: www, is: [www, A, 192.0.2.1] }
      - { record: second, is: [www, A, 192.0.2.2, 60] }
      - { record: note, is: [www, TXT, hello] }
    plan: lab
    expect:
      lines:
        - www.lab.example. 60 IN A 192.0.2.1
        - www.lab.example. 60 IN A 192.0.2.2
        - www.lab.example. 300 IN TXT "hello"

  - name: warns of a delegation without glue
    apply: { record: cut, is: [sub, NS, ns.sub.lab.example.] }
    expect:
      warnings:
        - 'spec.record.value: nobody can reach ns.sub.lab.example. without glue, because it is inside the delegation. Add an A or AAAA record for it'
        - 'spec.record.name: pods will not resolve names under sub.lab.example., because they get a referral and do not follow it. Other resolvers do. For pods, add a DNSZone for that domain with forwardTo'

  - name: admits a delegation with glue
    given:
      - { record: glue, is: [ns.sub, A, 192.0.2.9] }
    apply: { record: cut, is: [sub, NS, ns.sub.lab.example.] }
    expect:
      warnings:
        - 'spec.record.name: pods will not resolve names under sub.lab.example., because they get a referral and do not follow it. Other resolvers do. For pods, add a DNSZone for that domain with forwardTo'

  - name: admits glue under a delegation
    given:
      - { record: cut, is: [sub, NS, ns.sub.lab.example.] }
    apply: { record: glue, is: [ns.sub, A, 192.0.2.9] }
    expect: {}

  - name: admits glue for a sibling delegation's server
    given:
      - { record: cut, is: [sub, NS, ns.sub.lab.example.] }
      - { record: glue, is: [ns.sub, A, 192.0.2.9] }
    apply: { record: other, is: [other, NS, ns.sub.lab.example.] }
    expect:
      warnings:
        - 'spec.record.name: pods will not resolve names under other.lab.example., because they get a referral and do not follow it. Other resolvers do. For pods, add a DNSZone for that domain with forwardTo'

  - name: admits a DS at a delegation
    given:
      - { record: cut, is: [sub, NS, ns.sub.lab.example.] }
    apply: { record: ds, is: [sub, DS, 1 13 2 abababababababababababababababababababababababababababababababab] }
    expect: {}

  - name: warns of a record under a delegation
    given:
      - { record: cut, is: [sub, NS, ns.sub.lab.example.] }
    apply: { record: www, is: [www.sub, A, 192.0.2.1] }
    expect:
      warnings:
        - 'spec.record.name: www.sub.lab.example. will not be answered, because DNSRecord "cut" delegates sub.lab.example. to another server'

  - name: warns of a delegation above records
    given:
      - { record: glue, is: [ns.sub, A, 192.0.2.9] }
      - { record: www, is: [www.sub, A, 192.0.2.1] }
    apply: { record: cut, is: [sub, NS, ns.sub.lab.example.] }
    expect:
      warnings:
        - 'spec.record.name: this delegation hides www.sub.lab.example. (DNSRecord "www")'
        - 'spec.record.name: pods will not resolve names under sub.lab.example., because they get a referral and do not follow it. Other resolvers do. For pods, add a DNSZone for that domain with forwardTo'

  - name: warns of a record under a more specific zone
    given:
      - { zone: sub, spec: { domain: sub.lab.example } }
    apply: { record: www, is: [www.sub, A, 192.0.2.1] }
    expect:
      warnings:
        - 'spec.record.name: www.sub.lab.example. will not be answered, because DNSZone "sub" is more specific. Put the record there'

  - name: admits a record under another connector's zone
    given:
      - { zone: sub, spec: { domain: sub.lab.example, connectorName: other } }
    apply: { record: www, is: [www.sub, A, 192.0.2.1] }
    expect: {}

  - name: warns of a second SPF record
    given:
      - { record: spf, is: ['@', TXT, v=spf1 mx -all] }
    apply: { record: second, is: ['@', TXT, v=spf1 a -all] }
    expect:
      warnings:
        - 'spec.record.value: DNSRecord "spf" is an SPF record too, and mail servers reject two. Merge them'

  - name: admits another text beside SPF
    given:
      - { record: spf, is: ['@', TXT, v=spf1 mx -all] }
    apply: { record: second, is: ['@', TXT, v=spf10] }
    expect: {}
