given:
  - { coredns: coredns }
  - { connector: coredns }
  - { namespace: shop, labels: { team: shop } }
  - { namespace: blog, labels: { team: blog } }
  - { zone: lab, spec: { sources: [Ingress, Service], access: [{ namespaceSelector: {} }] } }
cases:
  - name: reads both prefixes, and the new one wins
    given:
      - kind: Service
        metadata:
          {
            namespace: shop,
            name: db,
            annotations:
              {
                external-dns.kubernetes.io/hostname: db.lab.example,
                external-dns.alpha.kubernetes.io/hostname: old.lab.example,
                external-dns.alpha.kubernetes.io/ttl: '30',
              },
          }
        spec: { type: LoadBalancer }
        status: { loadBalancer: { ingress: [{ ip: 192.0.2.70 }] } }
      - kind: Ingress
        metadata:
          {
            namespace: shop,
            name: web,
            annotations:
              {
                external-dns.kubernetes.io/target: 192.0.2.99,
                external-dns.alpha.kubernetes.io/target: 192.0.2.98,
                external-dns.kubernetes.io/ttl: '60',
              },
          }
        spec: &web { rules: [{ host: web.lab.example }] }
        status: &balanced { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } }
    plan: lab
    expect:
      lines: [db.lab.example. 30 IN A 192.0.2.70, web.lab.example. 60 IN A 192.0.2.99]

  - name: takes an Ingress's hosts from where ingress-hostname-source says
    given:
      - kind: Ingress
        metadata:
          {
            name: a,
            annotations:
              {
                external-dns.kubernetes.io/hostname: green.lab.example,
                external-dns.alpha.kubernetes.io/ingress-hostname-source: annotation-only,
              },
          }
        spec: { rules: [{ host: live.lab.example }] }
        status: *balanced
      - kind: Ingress
        metadata:
          {
            name: b,
            annotations:
              {
                external-dns.kubernetes.io/hostname: blue.lab.example,
                external-dns.kubernetes.io/ingress-hostname-source: defined-hosts-only,
              },
          }
        spec: *web
        status: *balanced
      - kind: Ingress
        metadata: { name: c, annotations: { external-dns.kubernetes.io/ingress-hostname-source: rules } }
        spec: { rules: [{ host: typo.lab.example }] }
        status: *balanced
    plan: lab
    expect:
      lines:
        [
          green.lab.example. 300 IN A 192.0.2.80,
          typo.lab.example. 300 IN A 192.0.2.80,
          web.lab.example. 300 IN A 192.0.2.80,
        ]
      skippedHosts:
        - 'Ingress c: DNSZone "kube-system/lab": external-dns.kubernetes.io/ingress-hostname-source is "rules", so it has no effect. Write "annotation-only" or "defined-hosts-only"'

  - name: gives hostname the external IPs, and internal-hostname the cluster IP
    given:
      - kind: Service
        metadata:
          {
            name: mail,
            annotations:
              {
                external-dns.alpha.kubernetes.io/hostname: mail.lab.example,
                external-dns.alpha.kubernetes.io/internal-hostname: mail-inside.lab.example,
              },
          }
        spec: { type: LoadBalancer, clusterIP: 198.51.100.5, externalIPs: [192.0.2.25] }
        status: *balanced
      - kind: Service
        metadata: { name: only, annotations: { external-dns.kubernetes.io/internal-hostname: only.lab.example } }
        spec: { type: NodePort, clusterIP: 198.51.100.6 }
    plan: lab
    expect:
      lines:
        [
          mail-inside.lab.example. 300 IN A 198.51.100.5,
          mail.lab.example. 300 IN A 192.0.2.25,
          only.lab.example. 300 IN A 198.51.100.6,
        ]

  - name: gives a headless Service its ready endpoints, and each pod with a hostname a name
    given:
      - &headless
        kind: Service
        metadata: { namespace: shop, name: db, annotations: { external-dns.kubernetes.io/hostname: db.lab.example } }
        spec: { clusterIP: None }
      - &slice
        kind: EndpointSlice
        metadata: { namespace: shop, name: db-4, labels: { kubernetes.io/service-name: db } }
        endpoints:
          - { addresses: [10.1.0.1], hostname: db-0, conditions: { ready: true } }
          - { addresses: [10.1.0.2], hostname: db-1, conditions: { ready: false } }
          - { addresses: [10.1.0.3] }
      - kind: EndpointSlice
        metadata: { namespace: shop, name: db-6, labels: { kubernetes.io/service-name: db } }
        endpoints: [{ addresses: ['fd00::1'], hostname: db-0 }]
      - kind: EndpointSlice
        metadata: { namespace: blog, name: db-4, labels: { kubernetes.io/service-name: db } }
        endpoints: [{ addresses: [10.6.6.6] }]
    plan: lab
    expect:
      lines:
        - db-0.db.lab.example. 300 IN A 10.1.0.1
        - db-0.db.lab.example. 300 IN AAAA fd00::1
        - db.lab.example. 300 IN A 10.1.0.1
        - db.lab.example. 300 IN A 10.1.0.3
        - db.lab.example. 300 IN AAAA fd00::1

  - name: drops the endpoints of a slice that moves to another Service
    given:
      - *headless
      - *slice
      - kind: EndpointSlice
        metadata: { namespace: shop, name: db-4, labels: { kubernetes.io/service-name: other } }
        endpoints: [{ addresses: [10.1.0.1] }]
    plan: lab
    expect: { lines: [] }

  - name: gives a headless Service with a target no names for its pods
    given:
      - *slice
      - kind: Service
        metadata:
          {
            namespace: shop,
            name: db,
            annotations:
              { external-dns.kubernetes.io/hostname: db.lab.example, external-dns.kubernetes.io/target: 192.0.2.9 },
          }
        spec: { clusterIP: None }
    plan: lab
    expect: { lines: [db.lab.example. 300 IN A 192.0.2.9] }

  - name: reads k8s_gateway's annotation, and both ways to opt out
    given:
      - kind: Service
        metadata:
          { name: a, annotations: { coredns.io/hostname: 'a.lab.example,b.lab.example', zonewarden/ignore: 'false' } }
        spec: { type: LoadBalancer }
        status: *balanced
      - {
          kind: Ingress,
          metadata: { name: b, labels: { k8s-gateway.dns/ignore: 'true' } },
          spec: *web,
          status: *balanced,
        }
      - {
          kind: Ingress,
          metadata: { name: c, annotations: { zonewarden/ignore: 'true' } },
          spec: *web,
          status: *balanced,
        }
    plan: lab
    expect:
      lines: [a.lab.example. 300 IN A 192.0.2.80, b.lab.example. 300 IN A 192.0.2.80]

  - name: skips a host with a star in the middle
    given:
      - kind: Ingress
        metadata:
          {
            name: web,
            annotations: { external-dns.kubernetes.io/hostname: 'a.*.lab.example,b*.lab.example,*.c.lab.example' },
          }
        status: *balanced
    plan: lab
    expect:
      lines: ['*.c.lab.example. 300 IN A 192.0.2.80']
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": a.*.lab.example. is skipped: "*" is a wildcard only as the whole first label'
        - 'Ingress web: DNSZone "kube-system/lab": b*.lab.example. is skipped: "*" is a wildcard only as the whole first label'

  - name: reports the annotations that it does not act on, and serves the name
    given:
      - kind: Ingress
        metadata:
          {
            name: web,
            annotations:
              {
                external-dns.alpha.kubernetes.io/aws-weight: '5',
                external-dns.kubernetes.io/internal-hostname: in.lab.example,
                external-dns.kubernetes.io/controller: none,
                other: x,
              },
          }
        spec: *web
        status: *balanced
    plan: lab
    expect:
      lines: [web.lab.example. 300 IN A 192.0.2.80]
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": Zonewarden does not act on external-dns.alpha.kubernetes.io/aws-weight, external-dns.kubernetes.io/internal-hostname on this Ingress'
        - 'Ingress web: DNSZone "kube-system/lab": external-dns.kubernetes.io/controller has no effect, because the zone sets no spec.sourceFilter.controller. To leave this Ingress out, add the annotation zonewarden/ignore: "true"'
