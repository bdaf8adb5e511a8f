# Overlays, and zones that forward.
given:
  - { coredns: coredns }
  - { connector: coredns }
  - {
      kind: DNSZone,
      metadata: { name: public },
      spec: { domain: example.com, connectorName: coredns, mode: Overlay, ttl: 60 },
    }

cases:
  - name: an overlay needs a domain and a connector only
    apply:
      { kind: DNSZone, metadata: { name: new }, spec: { domain: example.org, connectorName: coredns, mode: Overlay } }
    expect: {}

  - name: so does an authoritative zone
    given:
      - { kind: DNSZone, metadata: { name: new }, spec: { domain: new.example, connectorName: coredns } }
    plan: new
    whole: true
    expect:
      lines:
        - new.example. 86400 IN SOA localhost. hostmaster.new.example. 1 7200 3600 1209600 86400
        - new.example. 86400 IN NS localhost.

  - name: warns of an authoritative zone for a public domain
    apply: { zone: new, spec: { domain: example.org } }
    expect:
      warnings:
        - 'spec.domain: example.org looks like a public domain, and its other names will no longer resolve in the cluster. Set spec.mode to Overlay to keep them, or to Authoritative if that is meant'

  - name: unless its mode says so
    apply: { zone: new, spec: { domain: example.org, mode: Authoritative } }
    expect: {}

  - name: refuses transfers of an overlay
    apply: { zone: new, spec: { mode: Overlay, transferTo: [192.0.2.7] } }
    expect:
      problems:
        - 'spec.transferTo: an overlay is not a whole zone, so it cannot be transferred. Remove this field'
      warnings:
        - 'spec.primaryNS: is not used, because an overlay has no NS records'

  - name: refuses a delegation in an overlay
    apply: { record: new, is: [sub, NS, ns.example.net.], in: public }
    expect:
      problems:
        - 'spec.record.type: an overlay has no NS records. To send a subdomain to other servers, give it a DNSZone with forwardTo'

  - name: refuses the name of the proof
    apply: { record: new, is: [_zonewarden, TXT, x], in: public }
    expect:
      problems:
        - 'spec.record.name: _zonewarden.example.com. is reserved for Zonewarden. Choose another name'

  - name: refuses a name that could add to the expression
    apply: { record: new, is: ["a'\\032or\\032true", TXT, x], in: public }
    expect:
      problems:
        - 'spec.record.name: a name in an overlay has only letters, digits, "-" and "_", after an optional "*.", and a\''\ or\ true.example.com. has more'
      warnings:
        - 'spec.record.name: "a''\\032or\\032true" contains "''", which host names do not have'

  - name: admits a CNAME to a name that only upstream has
    apply: { record: new, is: [news, CNAME, blog], in: public }
    expect: {}

  - name: warns of a CNAME to a name that has only other types here
    given:
      - { record: txt, is: [blog, TXT, x], in: public }
    apply: { record: new, is: [news, CNAME, blog], in: public }
    expect:
      warnings:
        - 'spec.record.value: blog.example.com. has records in this overlay but no address, so this CNAME gives none. Add its address here too'

  - name: refuses to make an overlay of a zone with a delegation
    given:
      - { zone: lab }
      - { record: cut, is: [sub, NS, ns.example.net.] }
    apply:
      { kind: DNSZone, metadata: { name: lab }, spec: { domain: lab.example, connectorName: coredns, mode: Overlay } }
    expect:
      problems:
        - 'spec.mode: DNSRecord "cut" would not be served: an overlay has no NS records. To send a subdomain to other servers, give it a DNSZone with forwardTo'

  - name: an overlay hides only what it overrides of the zone above
    given:
      - { zone: lab }
      - { zone: sub, spec: { domain: sub.lab.example, mode: Overlay } }
      - { record: taken, is: [a.sub, AAAA, '2001:db8::1'] }
      - { record: text, is: [a.sub, TXT, x] }
      - { record: other, is: [b.sub, A, 192.0.2.2] }
      - { record: override, is: [a, A, 192.0.2.3], in: sub }
    plan: lab
    expect:
      lines:
        - a.sub.lab.example. 300 IN AAAA 2001:db8::1
        - a.sub.lab.example. 300 IN TXT "x"
        - b.sub.lab.example. 300 IN A 192.0.2.2
      unserved:
        - 'kube-system/taken hidden: spec.record.name: a.sub.lab.example. will not be answered, because DNSZone "sub" overrides it. Remove one of the two records'

  - name: a name under a wildcard keeps the wildcard for its other types
    given:
      - { record: all, is: ['*.apps', A, 192.0.2.1], in: public }
      - { record: db, is: [db.apps, TXT, x], in: public }
      - { record: own, is: [own.apps, AAAA, '2001:db8::1'], in: public }
      - { record: key, is: [_key.apps, TXT, x], in: public }
    plan: public
    whole: true
    expect:
      lines:
        - example.com. 60 IN SOA zonewarden.invalid. hostmaster.example.com. 1 7200 3600 1209600 86400
        - _zonewarden.example.com. 0 IN TXT "overlay"
        - db.apps.example.com. 60 IN A 192.0.2.1 ; wildcard
        - '*.db.apps.example.com. 60 IN A 192.0.2.1 ; wildcard'
        - '*.own.apps.example.com. 60 IN A 192.0.2.1 ; wildcard'
        - '*.apps.example.com. 60 IN A 192.0.2.1'
        - _key.apps.example.com. 60 IN TXT "x"
        - db.apps.example.com. 60 IN TXT "x"
        - own.apps.example.com. 60 IN AAAA 2001:db8::1

  - name: a reverse overlay gets pointers, and takes no address of the cluster
    given:
      - { record: www, is: [www, A, 10.96.0.9], in: public }
      - { zone: back, spec: { domain: 10.in-addr.arpa, mode: Overlay, reverseFrom: [public] } }
    plan: back
    expect:
      lines:
        - 9.0.96.10.in-addr.arpa. 300 IN PTR www.example.com.

  - name: refuses an overlay on a CoreDNS that is too old
    given:
      - { coredns: coredns, image: 'coredns:v1.9.4' }
    stored: { zone: public }
    expect:
      problems:
        - 'spec.mode: an overlay with records needs CoreDNS 1.10.0 or later, and this one is 1.9.4. Upgrade CoreDNS'

  - name: admits a stub domain there, and no record in it
    given:
      - { coredns: coredns, image: 'coredns:v1.9.4' }
      - { zone: corp, spec: { forwardTo: [192.0.2.53] } }
      - { record: www, is: [www, A, 192.0.2.1], in: corp }
    plan: corp
    expect:
      lines: []
      unserved:
        - 'kube-system/www skipped: spec.record: an overlay with records needs CoreDNS 1.10.0 or later, and this one is 1.9.4. Upgrade CoreDNS'

  - name: refuses bad servers and options
    apply:
      {
        kind: DNSZone,
        metadata: { name: new },
        spec:
          {
            domain: corp.example,
            connectorName: coredns,
            mode: Authoritative,
            forwardTo: [dns.example, '192.0.2.1:0'],
            forwardOptions: { policy: fastest, tlsServerName: 'a }' },
          },
      }
    expect:
      problems:
        - 'spec.forwardOptions.policy: must be one of random, round_robin, sequential, not "fastest"'
        - 'spec.mode: an authoritative zone answers every query itself. Remove this field, or forwardTo'
        - 'spec.forwardOptions.tlsServerName: "a }" contains " ". A domain has letters, digits, "-", "_" and dots'
        - 'spec.forwardTo[0]: "dns.example" is not the address of one server. Write 192.0.2.53, 192.0.2.53:5353 or [2001:db8::53]:5353'
        - 'spec.forwardTo[1]: the port of "192.0.2.1:0" must be from 1 to 65535'

  - name: refuses options with no servers
    apply: { zone: new, spec: { forwardOptions: { forceTCP: true } } }
    expect:
      problems:
        - 'spec.forwardOptions: needs spec.forwardTo. Name the servers there'

  - name: refuses this CoreDNS as a server
    apply:
      {
        kind: DNSZone,
        metadata: { name: new },
        spec:
          {
            domain: corp.example,
            connectorName: coredns,
            forwardTo: [127.0.0.53, '::ffff:127.0.0.1', '127.0.0.1:5353'],
          },
      }
    expect:
      problems:
        - 'spec.forwardTo: 127.0.0.53, ::ffff:7f00:1 is this CoreDNS, so queries would go round in a loop. Name the server that has the zone'

  - name: refuses to forward cluster names
    apply:
      {
        kind: DNSZone,
        metadata: { name: new },
        spec: { domain: local, connectorName: coredns, forwardTo: [192.0.2.53] },
      }
    expect:
      problems:
        - 'spec.domain: "local" is above the cluster domain "cluster.local", so it would capture cluster names. Choose another domain'

  - name: refuses to forward the reverse lookups of Services
    apply:
      {
        kind: DNSZone,
        metadata: { name: new },
        spec: { domain: 10.in-addr.arpa, connectorName: coredns, forwardTo: [192.0.2.53] },
      }
    expect:
      problems:
        - "spec.domain: 10.in-addr.arpa. overlaps the cluster's addresses (10.96.0.0/12, 10.244.0.0/16), so it takes over reverse lookups of Services or pods. Forward narrower ranges, each in a DNSZone of its own"

  - name: a delegation that is also forwarded works for pods
    given:
      - { zone: lab }
      - { zone: sub, spec: { domain: sub.lab.example, forwardTo: [192.0.2.53] } }
    apply: { record: cut, is: [sub, NS, ns.example.net.] }
    expect: {}
