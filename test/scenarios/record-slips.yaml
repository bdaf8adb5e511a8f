given:
  - { coredns: coredns }
  - { connector: coredns }
  - { zone: lab }
  - { zone: four, spec: { domain: 0.192.in-addr.arpa } }
  - { zone: six, spec: { domain: 8.b.d.0.1.0.0.2.ip6.arpa } }
cases:
  - name: refuses the address [192.0.2.1] as a host
    apply: { record: new, is: ['@', MX, '10 [192.0.2.1]'] }
    expect:
      problems:
        - 'spec.record.value: "[192.0.2.1]" is an address, not a host name. Give the address a name with an A or AAAA record, and write that name'

  - name: refuses the address 192.0.2.1/24 as a host
    apply: { record: new, is: ['@', MX, '10 192.0.2.1/24'] }
    expect:
      problems:
        - 'spec.record.value: "192.0.2.1/24" is an address, not a host name. Give the address a name with an A or AAAA record, and write that name'

  - name: refuses the address 192.0.2.1:25 as a host
    apply: { record: new, is: ['@', MX, '10 192.0.2.1:25'] }
    expect:
      problems:
        - 'spec.record.value: "192.0.2.1:25" is an address, not a host name. Give the address a name with an A or AAAA record, and write that name'

  - name: refuses the address 192.000.002.001 as a host
    apply: { record: new, is: ['@', MX, '10 192.000.002.001'] }
    expect:
      problems:
        - 'spec.record.value: "192.000.002.001" is an address, not a host name. Give the address a name with an A or AAAA record, and write that name'

  - name: admits a host that starts with an address
    apply: { record: new, is: ['@', MX, '10 192.0.2.1.example.com.'] }
    expect: {}

  - name: refuses a list of addresses
    apply: { record: new, is: [a, A, '192.0.2.1,192.0.2.2'] }
    expect:
      problems:
        - 'spec.record.value: "192.0.2.1,192.0.2.2" is not an IPv4 address. Write one DNSRecord for each address'

  - name: warns of the CAA issuer “ca.example”
    apply: { record: new, is: ['@', CAA, '0 issue “ca.example”'] }
    expect:
      warnings:
        - 'spec.record.value: the value names no certificate authority, so it allows none. Write a bare domain in straight double quotes, such as "ca.example"'

  - name: warns of the CAA issuer 'ca.example'
    apply: { record: new, is: ['@', CAA, "0 issue 'ca.example'"] }
    expect:
      warnings:
        - 'spec.record.value: the value names no certificate authority, so it allows none. Write a bare domain in straight double quotes, such as "ca.example"'

  - name: warns of the CAA issuer "https://ca.example"
    apply: { record: new, is: ['@', CAA, '0 issue "https://ca.example"'] }
    expect:
      warnings:
        - 'spec.record.value: the value names no certificate authority, so it allows none. Write a bare domain in straight double quotes, such as "ca.example"'

  - name: warns of the CAA issuer "ca.example."
    apply: { record: new, is: ['@', CAA, '0 issue "ca.example."'] }
    expect:
      warnings:
        - 'spec.record.value: the value names no certificate authority, so it allows none. Write a bare domain in straight double quotes, such as "ca.example"'

  - name: admits the CAA issuer ";"
    apply: { record: new, is: ['@', CAA, '0 issuewild ";"'] }
    expect: {}

  - name: admits the CAA issuer ""
    apply: { record: new, is: ['@', CAA, '0 issuewild ""'] }
    expect: {}

  - name: admits the CAA issuer "ca.example; validationmethods=dns-01"
    apply: { record: new, is: ['@', CAA, '0 issuewild "ca.example; validationmethods=dns-01"'] }
    expect: {}

  - name: warns of the quotes of “v=spf1 -all”
    apply: { record: new, is: ['@', TXT, '“v=spf1 -all”'] }
    expect:
      warnings:
        - 'spec.record.value: the quotes around the text are served as part of it. Remove them, or use straight double quotes'

  - name: warns of the quotes of 'v=spf1 -all'
    apply: { record: new, is: ['@', TXT, "'v=spf1 -all'"] }
    expect:
      warnings:
        - 'spec.record.value: the quotes around the text are served as part of it. Remove them, or use straight double quotes'

  - name: warns of zone-file syntax in the literal v=DKIM1\; p=AAAA
    apply: { record: new, is: ['@', TXT, 'v=DKIM1\; p=AAAA'] }
    expect:
      warnings:
        - 'spec.record.value: the text does not start with a quote, so its backslashes and quotes are served as part of it. Remove them, or put it all in double quotes'

  - name: warns of zone-file syntax in the literal v=DKIM1; " "p=AAAA
    apply: { record: new, is: ['@', TXT, 'v=DKIM1; " "p=AAAA'] }
    expect:
      warnings:
        - 'spec.record.value: the text does not start with a quote, so its backslashes and quotes are served as part of it. Remove them, or put it all in double quotes'

  - name: admits quotes inside a literal
    apply: { record: new, is: ['@', TXT, 'say "a" "b"'] }
    expect: {}

  - name: warns of a null MX beside a mail server
    given:
      - { record: old, is: ['@', MX, '10 mx.example.com.'] }
    apply: { record: new, is: ['@', MX, '0 .'] }
    expect:
      warnings:
        - 'spec.record.value: DNSRecord "old" is an MX record too, and a null MX ("0 .") must be the only one. Delete one of them'

  - name: warns of a mail server beside a null MX
    given:
      - { record: old, is: ['@', MX, '0 .'] }
    apply: { record: new, is: ['@', MX, '10 mx.example.com.'] }
    expect:
      warnings:
        - 'spec.record.value: DNSRecord "old" is an MX record too, and a null MX ("0 .") must be the only one. Delete one of them'

  - name: admits two mail servers
    given:
      - { record: old, is: ['@', MX, '10 a.example.com.'] }
    apply: { record: new, is: ['@', MX, '20 b.example.com.'] }
    expect: {}

  - name: admits a wildcard whose target exists
    given:
      - { record: www, is: [www, A, '192.0.2.1'] }
    apply: { record: new, is: ['*', CNAME, www] }
    expect:
      warnings:
        - "spec.record.name: if lab.example is in the nodes' search path, pods get this record for outside names too, as for www.example.org.lab.example. Put the wildcard one level down, such as *.apps"

  - name: warns of a DS record with no delegation
    apply:
      { record: new, is: [sub, DS, '1 13 SHA-256 abababababababababababababababababababababababababababababababab'] }
    expect:
      warnings:
        - 'spec.record.name: sub.lab.example. is not delegated, so nobody asks for its DS record. Add its NS records'

  - name: admits a DS record at a delegation
    given:
      - { record: ns, is: [sub, NS, ns.example.com.] }
    apply:
      { record: new, is: [sub, DS, '1 13 SHA-256 abababababababababababababababababababababababababababababababab'] }
    expect: {}

  - name: warns of a PTR record at 300.2
    apply: { record: new, is: ['300.2', PTR, a.example.], in: four }
    expect:
      warnings:
        - 'spec.record.name: 300.2.0.192.in-addr.arpa. is the name of no address. It takes four numbers from 0 to 255, in reverse order'

  - name: warns of a PTR record at 10
    apply: { record: new, is: ['10', PTR, a.example.], in: four }
    expect:
      warnings:
        - 'spec.record.name: 10.0.192.in-addr.arpa. is the name of no address. It takes four numbers from 0 to 255, in reverse order'

  - name: admits a PTR record at 10.2
    apply: { record: new, is: ['10.2', PTR, a.example.], in: four }
    expect: {}

  - name: admits a PTR record at 10.0/25.2
    apply: { record: new, is: ['10.0/25.2', PTR, a.example.], in: four }
    expect: {}

  - name: admits a PTR record at 10.0.2
    apply: { record: new, is: ['10.0.2', PTR, a.example.], in: four }
    expect: {}

  - name: admits a PTR record at *.2
    apply: { record: new, is: ['*.2', PTR, a.example.], in: four }
    expect: {}

  - name: admits a PTR record at b._dns-sd._udp.0.2
    apply: { record: new, is: [b._dns-sd._udp.0.2, PTR, a.example.], in: four }
    expect: {}

  - name: warns of a PTR record with too few digits
    apply: { record: new, is: ['1.0.0', PTR, a.example.], in: six }
    expect:
      warnings:
        - 'spec.record.name: 1.0.0.8.b.d.0.1.0.0.2.ip6.arpa. is the name of no address. It takes 32 hexadecimal digits, one a label, in reverse order'

  - name: admits a PTR record with 32 digits
    apply: { record: new, is: [a.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0, PTR, a.example.], in: six }
    expect: {}

  - name: admits signatures of two types with two TTLs
    given:
      - { record: a, is: [a, RRSIG, A 13 3 60 20400101000000 20300101000000 1 lab.example. AAAA, 60] }
    apply: { record: new, is: [a, RRSIG, AAAA 13 3 60 20400101000000 20300101000000 1 lab.example. AAAA, 600] }
    expect: {}

  - name: serves the lowest TTL only among the signatures of one type
    given:
      - { record: a, is: [a, RRSIG, A 13 3 60 20400101000000 20300101000000 1 lab.example. AAAA, 60] }
      - { record: b, is: [a, RRSIG, A 13 3 60 20400101000000 20300101000000 2 lab.example. AAAA, 90] }
      - { record: c, is: [a, RRSIG, AAAA 13 3 60 20400101000000 20300101000000 1 lab.example. AAAA, 600] }
    plan: lab
    expect:
      lines:
        - a.lab.example. 60 IN RRSIG A 13 3 60 20400101000000 20300101000000 1 lab.example. AAAA
        - a.lab.example. 60 IN RRSIG A 13 3 60 20400101000000 20300101000000 2 lab.example. AAAA
        - a.lab.example. 600 IN RRSIG AAAA 13 3 60 20400101000000 20300101000000 1 lab.example. AAAA
