given:
  - { coredns: coredns }
  - { connector: coredns }
  - { namespace: shop, labels: { team: shop } }
  - { namespace: blog, labels: { team: blog } }
  - zone: lab
    spec:
      sources: &kinds [DNSEndpoint, IngressRoute, IngressRouteTCP, VirtualService, Node]
      access: &all [{ namespaceSelector: {} }]
  - kind: Service
    metadata: { namespace: istio-system, name: ingress }
    spec: { type: LoadBalancer, clusterIP: 10.96.0.9, selector: { app: gateway, istio: ingress } }
    status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } }
  - kind: IstioGateway
    metadata: { namespace: shop, name: edge }
    spec: &edge { selector: { istio: ingress }, servers: [{ hosts: ['*.apps.lab.example', ./own.lab.example] }] }
cases:
  - name: serves a DNSEndpoint's records of any type, with its hosts read as absolute
    given:
      - { record: shop/mail, is: [mail, A, 192.0.2.25], in: kube-system/lab }
      - kind: DNSEndpoint
        metadata: { namespace: shop, name: all }
        spec:
          endpoints:
            - { dnsName: a.lab.example, recordType: A, recordTTL: 60, targets: [192.0.2.1, 192.0.2.2] }
            - { dnsName: b.lab.example., recordType: CNAME, recordTTL: 0, targets: [www.example.com] }
            - { dnsName: mail.lab.example, recordType: MX, targets: [10 mail.lab.example] }
            - { dnsName: _sip._tcp.lab.example, recordType: SRV, targets: [0 5 5060 a.lab.example.] }
            - { dnsName: mail.lab.example, recordType: TXT, targets: [v=spf1 -all] }
            - { dnsName: svc.lab.example, recordType: HTTPS, targets: [1 cdn.example.com port=8443] }
            - { dnsName: elsewhere.example, recordType: A, targets: [192.0.2.3] }
    plan: lab
    expect:
      lines:
        - _sip._tcp.lab.example. 300 IN SRV 0 5 5060 a.lab.example.
        - a.lab.example. 60 IN A 192.0.2.1
        - a.lab.example. 60 IN A 192.0.2.2
        - b.lab.example. 300 IN CNAME www.example.com.
        - mail.lab.example. 300 IN A 192.0.2.25
        - mail.lab.example. 300 IN MX 10 mail.lab.example.
        - mail.lab.example. 300 IN TXT "v=spf1 -all"
        - svc.lab.example. 300 IN HTTPS 1 cdn.example.com. port="8443"

  - name: holds a DNSEndpoint to a DNSRecord's rules
    given:
      - { record: blog/news, is: [news.team, A, 192.0.2.1], in: kube-system/lab }
      - kind: DNSEndpoint
        metadata: { namespace: shop, name: bad }
        spec:
          endpoints:
            - { dnsName: a.lab.example, recordType: A, targets: [192.0.2.300] }
            - { dnsName: b.lab.example, recordType: A }
            - { dnsName: lab.example, recordType: TXT, targets: [mine] }
            - &delegation { dnsName: team.lab.example, recordType: NS, targets: [ns.example.com] }
    plan: lab
    expect:
      lines: [news.team.lab.example. 300 IN A 192.0.2.1]
      skippedHosts:
        - 'DNSEndpoint bad: DNSZone "kube-system/lab": a.lab.example. is skipped: "192.0.2.300" is not an IPv4 address'
        - 'DNSEndpoint bad: DNSZone "kube-system/lab": b.lab.example. is skipped: it has no targets'
        - 'DNSEndpoint bad: DNSZone "kube-system/lab": lab.example. is not granted to namespace "shop", which has any name but the apex'
        - 'DNSEndpoint bad: DNSZone "kube-system/lab": this NS record would hide the names under team.lab.example. (namespace "blog"). Choose another name'

  - name: has no fault to find with a DNSRecord under a DNSEndpoint's delegation, which yields
    given:
      - { kind: DNSEndpoint, metadata: { namespace: shop, name: bad }, spec: { endpoints: [*delegation] } }
      - { record: blog/news, is: [news.team, A, 192.0.2.1], in: kube-system/lab }
    stored: { record: blog/news }
    expect: {}

  - name: aims a DNSEndpoint's addresses, a Traefik route and a bound VirtualService at the zone's target
    given:
      - {
          zone: lab,
          spec:
            { sources: *kinds, access: *all, sourceTarget: { service: { namespace: istio-system, name: ingress } } },
        }
      - kind: DNSEndpoint
        metadata: { name: a }
        spec:
          endpoints:
            - { dnsName: a.lab.example, recordType: A, targets: [192.0.2.1] }
            - { dnsName: a.lab.example, recordType: TXT, targets: [hello] }
      - &bare { kind: IngressRoute, metadata: { name: b }, spec: { routes: [{ match: 'Host(`b.lab.example`)' }] } }
      - &bound {
          kind: VirtualService,
          metadata: { namespace: shop, name: c },
          spec: { hosts: [c.apps.lab.example], gateways: [edge] },
        }
      - { kind: VirtualService, metadata: { name: mesh }, spec: { hosts: [mesh.lab.example], gateways: [mesh] } }
    plan: lab
    expect:
      lines:
        - a.lab.example. 300 IN A 10.96.0.9
        - a.lab.example. 300 IN TXT "hello"
        - b.lab.example. 300 IN A 10.96.0.9
        - c.apps.lab.example. 300 IN A 10.96.0.9

  - name: reads the hosts of Traefik's rules, but none that is negated or a pattern
    given:
      - kind: IngressRoute
        metadata: { name: web, annotations: &target { external-dns.kubernetes.io/target: 192.0.2.9 } }
        spec:
          routes:
            - match: '(Host(`a.lab.example`, `b.lab.example`) || Host("c.lab.example")) && PathPrefix(`/Host(x.lab.example)`)'
            - match: 'HostRegexp(`r.lab.example`) && !Host(`no.lab.example`) && !(Path(`/`) || Host(`nor.lab.example`))'
      - kind: IngressRouteTCP
        metadata: { name: db, annotations: *target }
        spec: { routes: [{ match: 'HostSNI(`*`)' }, { match: 'HostSNI(`db.lab.example`)' }] }
    plan: lab
    expect:
      lines:
        [
          a.lab.example. 300 IN A 192.0.2.9,
          b.lab.example. 300 IN A 192.0.2.9,
          c.lab.example. 300 IN A 192.0.2.9,
          db.lab.example. 300 IN A 192.0.2.9,
        ]

  - name: skips a Traefik route with no target
    given: [*bare]
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'IngressRoute b: DNSZone "kube-system/lab": b.lab.example. is skipped: an IngressRoute has no address to publish. Add the annotation external-dns.kubernetes.io/target, or give the zone a spec.sourceTarget'

  - name: points an Istio Gateway at its Service, and not at a younger namespace's copy of it
    given:
      - { zone: lab, spec: { sources: [IstioGateway], access: *all } }
      - {
          kind: Service,
          metadata: { namespace: blog, name: copy },
          spec: { externalIPs: [192.0.2.66], selector: { istio: ingress } },
        }
    plan: lab
    expect: { lines: ['*.apps.lab.example. 300 IN A 192.0.2.80', own.lab.example. 300 IN A 192.0.2.80] }

  - name: prefers a Service in the Gateway's own namespace
    given:
      - *bound
      - {
          kind: Service,
          metadata: { namespace: shop, name: own },
          spec: { externalIPs: [192.0.2.5], selector: { istio: ingress } },
        }
    plan: lab
    expect: { lines: [c.apps.lab.example. 300 IN A 192.0.2.5] }

  - name: follows a Gateway's ingress annotation
    given:
      - *bound
      - {
          kind: IstioGateway,
          metadata:
            { namespace: shop, name: edge, annotations: { external-dns.kubernetes.io/ingress: kube-system/alb } },
          spec: *edge,
        }
      - {
          kind: Ingress,
          metadata: { name: alb },
          status: { loadBalancer: { ingress: [{ hostname: alb.example.com }] } },
        }
    plan: lab
    expect: { lines: [c.apps.lab.example. 300 IN CNAME alb.example.com.] }

  - name: reports a Gateway whose Service has gone
    given: [*bound]
    removed: [{ kind: Service, metadata: { namespace: istio-system, name: ingress } }]
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'VirtualService c: DNSZone "kube-system/lab": c.apps.lab.example. is skipped: no Service with an external address selects the pods of Gateway "shop/edge". Add the annotation external-dns.kubernetes.io/target, or give the zone a spec.sourceTarget'

  - name: serves a host through one Gateway while another has no Service
    given:
      - { kind: IstioGateway, metadata: { namespace: shop, name: idle }, spec: { servers: [{ hosts: ['*'] }] } }
      - {
          kind: VirtualService,
          metadata: { namespace: shop, name: c },
          spec: { hosts: [c.apps.lab.example], gateways: [idle, edge] },
        }
    plan: lab
    expect: { lines: [c.apps.lab.example. 300 IN A 192.0.2.80] }

  - name: gives a VirtualService only the hosts that a Gateway opens to its namespace
    given:
      - {
          kind: VirtualService,
          metadata: { namespace: blog, name: a },
          spec: { hosts: [a.b.apps.lab.example, own.lab.example], gateways: [shop/edge] },
        }
      - {
          kind: VirtualService,
          metadata: { namespace: blog, name: b },
          spec: { hosts: [b.apps.lab.example], gateways: [shop/edge], exportTo: [.] },
        }
    plan: lab
    expect:
      lines: [a.b.apps.lab.example. 300 IN A 192.0.2.80]
      skippedHosts:
        - 'VirtualService a: DNSZone "kube-system/lab": own.lab.example. is skipped: no Gateway in spec.gateways has a server for it that is open to this namespace'
        - 'VirtualService b: DNSZone "kube-system/lab": b.apps.lab.example. is skipped: no Gateway in spec.gateways has a server for it that is open to this namespace'

  - name: serves Nodes with no grant, at their external addresses or else their internal ones
    given:
      - kind: Node
        metadata: { name: a.nodes.lab.example }
        status:
          { addresses: [&internal { type: InternalIP, address: 10.0.0.1 }, { type: ExternalIP, address: 192.0.2.1 }] }
      - {
          kind: Node,
          metadata: { name: worker },
          status: &inside { addresses: [*internal, { type: Hostname, address: worker }] },
        }
      - { kind: Node, metadata: { name: cordoned }, spec: { unschedulable: true }, status: *inside }
      - { kind: Node, metadata: { name: far.example.com }, status: *inside }
      - { zone: lab, spec: { sources: [Node] } }
    plan: lab
    expect: { lines: [a.nodes.lab.example. 300 IN A 192.0.2.1, worker.lab.example. 300 IN A 10.0.0.1] }
