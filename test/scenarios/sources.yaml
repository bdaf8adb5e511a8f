given:
  - { coredns: coredns }
  - { connector: coredns }
  - { namespace: shop, labels: { team: shop } }
  - { namespace: blog, labels: { team: blog } }
  - { namespace: ops, labels: { team: ops } }
  - zone: lab
    spec:
      sources: [Ingress, Service, HTTPRoute]
      access:
        - { namespaceSelector: { matchLabels: { team: shop } }, subdomains: [shop, apps] }
        - { namespaceSelector: { matchLabels: { team: blog } }, subdomains: [blog, apps], maxRecords: 2 }
        - { namespaceSelector: { matchLabels: { team: ops } } }
cases:
  - name: serves an Ingress's rule and TLS hosts inside the zone
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec:
            {
              rules: [{ host: www.shop.lab.example }],
              tls: [{ hosts: [www.shop.lab.example, '*.shop.lab.example', www.example.com] }],
            },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }, { ip: '2001:db8::80' }] } },
        }
    plan: lab
    expect:
      lines:
        - '*.shop.lab.example. 300 IN A 192.0.2.80'
        - '*.shop.lab.example. 300 IN AAAA 2001:db8::80'
        - www.shop.lab.example. 300 IN A 192.0.2.80
        - www.shop.lab.example. 300 IN AAAA 2001:db8::80

  - name: serves a CNAME for a load balancer's first host name
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ hostname: b.elb.example.com }, { hostname: a.elb.example.com }] } },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN CNAME a.elb.example.com.

  - name: serves nothing while the load balancer is pending
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [] } },
        }
    plan: lab
    expect:
      lines: []

  - name: serves the ttl and target annotations
    given:
      - {
          kind: Ingress,
          metadata:
            {
              namespace: shop,
              name: web,
              annotations:
                {
                  external-dns.alpha.kubernetes.io/ttl: '1m',
                  external-dns.alpha.kubernetes.io/target: '192.0.2.5, 192.0.2.6',
                },
            },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 60 IN A 192.0.2.5
        - www.shop.lab.example. 60 IN A 192.0.2.6

  - name: serves the zone's TTL for a bad annotation, and says so
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web, annotations: { external-dns.alpha.kubernetes.io/ttl: 'soon' } },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.80
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": external-dns.alpha.kubernetes.io/ttl is "soon", which is no TTL, so the zone''s is used'

  - name: serves each type of Service
    given:
      - {
          kind: Service,
          metadata:
            {
              namespace: shop,
              name: lb,
              annotations: { external-dns.alpha.kubernetes.io/hostname: 'lb.shop.lab.example., LB2.shop.lab.example' },
            },
          spec: { type: LoadBalancer, clusterIP: 10.96.0.6 },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.81 }] } },
        }
      - {
          kind: Service,
          metadata:
            {
              namespace: shop,
              name: db,
              annotations: { external-dns.alpha.kubernetes.io/hostname: 'db.shop.lab.example' },
            },
          spec: { clusterIPs: [10.96.0.7, 'fd00::7'] },
        }
      - {
          kind: Service,
          metadata:
            {
              namespace: shop,
              name: pay,
              annotations: { external-dns.alpha.kubernetes.io/hostname: 'pay.shop.lab.example' },
            },
          spec: { type: ExternalName, externalName: pay.example.com },
        }
    plan: lab
    expect:
      lines:
        - db.shop.lab.example. 300 IN A 10.96.0.7
        - db.shop.lab.example. 300 IN AAAA fd00::7
        - lb.shop.lab.example. 300 IN A 192.0.2.81
        - lb2.shop.lab.example. 300 IN A 192.0.2.81
        - pay.shop.lab.example. 300 IN CNAME pay.example.com.

  - name: skips a NodePort Service, and waits for a headless one's endpoints
    given:
      - {
          kind: Service,
          metadata:
            {
              namespace: shop,
              name: a,
              annotations: { external-dns.alpha.kubernetes.io/hostname: 'www.shop.lab.example' },
            },
          spec: { clusterIP: None },
        }
      - {
          kind: Service,
          metadata:
            {
              namespace: shop,
              name: b,
              annotations: { external-dns.alpha.kubernetes.io/hostname: 'www.shop.lab.example' },
            },
          spec: { type: NodePort, clusterIP: 10.96.0.8 },
        }
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'Service b: DNSZone "kube-system/lab": www.shop.lab.example. is skipped: a NodePort Service has no address to publish. Add the annotation external-dns.kubernetes.io/target'

  - name: serves nothing of a kind that the zone does not list
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { zone: lab, spec: { sources: [Service], access: [{ namespaceSelector: {} }] } }
    plan: lab
    expect:
      lines: []

  - name: serves a source that is older than the zone
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { zone: lab, spec: { sources: [Ingress], access: [{ namespaceSelector: {} }] } }
    alone: true
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.80

  - name: serves nothing without the cluster-wide install
    given:
      - {
          kind: Ingress,
          metadata: { namespace: kube-system, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
    scope: { namespaces: [kube-system] }
    plan: lab
    expect:
      lines: []

  - name: serves a changed address
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.99 }] } },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.99

  - name: serves nothing of a deleted source
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
    removed:
      [
        {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        },
      ]
    plan: lab
    expect:
      lines: []

  - name: skips a host past the grant
    given:
      - {
          kind: Ingress,
          metadata: { namespace: blog, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": www.shop.lab.example. is not granted to namespace "blog", which has the names at or under blog.lab.example., apps.lab.example.'

  - name: skips the hosts of a namespace that loses its label
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { namespace: shop, labels: {} }
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab" grants no names to namespace "shop". Its owner can add a grant to spec.access'

  - name: skips a malformed host and a malformed target, and serves the rest
    given:
      - {
          kind: Service,
          metadata:
            {
              namespace: shop,
              name: a,
              annotations: { external-dns.alpha.kubernetes.io/hostname: 'a;b.shop.lab.example, www.shop.lab.example' },
            },
          spec: { clusterIP: 10.96.0.7 },
        }
      - {
          kind: Service,
          metadata:
            {
              namespace: shop,
              name: b,
              annotations:
                {
                  external-dns.alpha.kubernetes.io/hostname: 'b.shop.lab.example',
                  external-dns.alpha.kubernetes.io/target: '192.0.2.300',
                },
            },
          spec: { clusterIP: 10.96.0.7 },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 10.96.0.7
      skippedHosts:
        - 'Service a: DNSZone "kube-system/lab": "a;b.shop.lab.example." contains ";". Remove it, or write \059 if it is part of the name'
        - 'Service b: DNSZone "kube-system/lab": b.shop.lab.example. is skipped: "192.0.2.300" is not an IPv4 address'

  - name: skips a CNAME at the apex
    given:
      - {
          kind: Ingress,
          metadata: { namespace: kube-system, name: web },
          spec: { rules: [{ host: lab.example }] },
          status: { loadBalancer: { ingress: [{ hostname: a.elb.example.com }] } },
        }
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": lab.example. is skipped: a CNAME cannot be at the top of the zone, beside its SOA and NS records. Use A or AAAA records there'

  - name: serves a name that objects of one namespace share
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: again },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - {
          kind: Service,
          metadata:
            {
              namespace: shop,
              name: web,
              annotations: { external-dns.alpha.kubernetes.io/hostname: 'www.shop.lab.example' },
            },
          spec: { clusterIP: 10.96.0.7 },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 10.96.0.7
        - www.shop.lab.example. 300 IN A 192.0.2.80

  - name: skips the younger namespace's host
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: api.apps.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - {
          kind: Ingress,
          metadata: { namespace: blog, name: web },
          spec: { rules: [{ host: api.apps.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.66 }] } },
        }
    plan: lab
    expect:
      lines:
        - api.apps.lab.example. 300 IN A 192.0.2.80
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": api.apps.lab.example. belongs to namespace "shop". Choose another name'

  - name: serves a DNSRecord before a source, though it is younger
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.1
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": www.shop.lab.example. is set by DNSRecord "www", which comes first'

  - name: serves a source beside its namespace's other types of record
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { record: shop/note, is: [www.shop, TXT, hello], in: kube-system/lab }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.80
        - www.shop.lab.example. 300 IN TXT "hello"

  - name: admits a DNSRecord that conflicts with a source
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
    apply: { record: shop/www, is: [www.shop, CNAME, example.com.], in: kube-system/lab }
    expect: {}

  - name: skips hosts before DNSRecords at the grant's limit
    given:
      - {
          kind: Ingress,
          metadata: { namespace: blog, name: web },
          spec: { rules: [{ host: www.blog.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
      - { record: blog/two, is: [two.blog, A, 192.0.2.2], in: kube-system/lab }
    plan: lab
    expect:
      lines:
        - one.blog.lab.example. 300 IN A 192.0.2.1
        - two.blog.lab.example. 300 IN A 192.0.2.2
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": namespace "blog" would pass its limit of 2 records in this zone. Delete some, or ask the zone''s owner to raise spec.access[1].maxRecords'

  - name: leaves a host to a more specific zone
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { zone: shop, spec: { domain: shop.lab.example, sources: [Ingress], access: [{ namespaceSelector: {} }] } }
    plan: lab
    expect:
      lines: []

  - name: serves it in that zone
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { zone: shop, spec: { domain: shop.lab.example, sources: [Ingress], access: [{ namespaceSelector: {} }] } }
    plan: shop
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.80

  - name: skips a host whose more specific zone does not take the kind
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { zone: shop, spec: { domain: shop.lab.example } }
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": www.shop.lab.example. belongs to DNSZone "shop", which does not have Ingress in spec.sources'

  - name: serves the host again when that zone goes
    given:
      - {
          kind: Ingress,
          metadata: { namespace: shop, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - { zone: shop, spec: { domain: shop.lab.example } }
    removed: [{ zone: shop }]
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.80

  - name: serves a route's hosts that a listener matches
    given:
      - {
          kind: Gateway,
          metadata: { namespace: ops, name: edge },
          spec:
            {
              listeners:
                [
                  {
                    name: shop,
                    hostname: '*.shop.lab.example',
                    protocol: HTTPS,
                    allowedRoutes: &all { namespaces: { from: All } },
                  },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.88 }] },
        }
      - {
          kind: HTTPRoute,
          metadata: { namespace: shop, name: web },
          spec:
            {
              hostnames: [www.shop.lab.example, a.b.shop.lab.example, shop.lab.example, '*.apps.lab.example'],
              parentRefs: [{ name: edge, namespace: ops }],
            },
          status:
            {
              parents:
                [{ parentRef: { name: edge, namespace: ops }, conditions: [{ type: Accepted, status: 'True' }] }],
            },
        }
    plan: lab
    expect:
      lines:
        - a.b.shop.lab.example. 300 IN A 192.0.2.88
        - api.apps.lab.example. 300 IN A 192.0.2.88
        - www.shop.lab.example. 300 IN A 192.0.2.88
      skippedHosts:
        - 'HTTPRoute web: DNSZone "kube-system/lab": shop.lab.example. is skipped: no listener that is open to this route has a hostname that matches it'

  - name: serves the listener's host for a route with none
    given:
      - {
          kind: Gateway,
          metadata: { namespace: ops, name: edge },
          spec:
            {
              listeners:
                [
                  { name: shop, hostname: '*.shop.lab.example', protocol: HTTPS, allowedRoutes: *all },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.88 }] },
        }
      - {
          kind: HTTPRoute,
          metadata: { namespace: shop, name: web },
          spec: { hostnames: [], parentRefs: [{ name: edge, namespace: ops, sectionName: api }] },
          status:
            {
              parents:
                [
                  {
                    parentRef: { name: edge, namespace: ops, sectionName: api },
                    conditions: [{ type: Accepted, status: 'True' }],
                  },
                ],
            },
        }
    plan: lab
    expect:
      lines:
        - api.apps.lab.example. 300 IN A 192.0.2.88

  - name: serves nothing of a route that is not accepted
    given:
      - {
          kind: Gateway,
          metadata: { namespace: ops, name: edge },
          spec:
            {
              listeners:
                [
                  { name: shop, hostname: '*.shop.lab.example', protocol: HTTPS, allowedRoutes: *all },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.88 }] },
        }
      - {
          kind: HTTPRoute,
          metadata: { namespace: shop, name: web },
          spec: { hostnames: [www.shop.lab.example], parentRefs: [{ name: edge, namespace: ops }] },
          status:
            {
              parents:
                [{ parentRef: { name: edge, namespace: ops }, conditions: [{ type: Accepted, status: 'False' }] }],
            },
        }
    plan: lab
    expect:
      lines: []

  - name: serves nothing of a parent that the route no longer names
    given:
      - {
          kind: Gateway,
          metadata: { namespace: ops, name: edge },
          spec:
            {
              listeners:
                [
                  { name: shop, hostname: '*.shop.lab.example', protocol: HTTPS, allowedRoutes: *all },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.88 }] },
        }
      - {
          kind: HTTPRoute,
          metadata: { namespace: shop, name: web },
          spec: { hostnames: [www.shop.lab.example], parentRefs: [] },
          status:
            {
              parents:
                [{ parentRef: { name: edge, namespace: ops }, conditions: [{ type: Accepted, status: 'True' }] }],
            },
        }
    plan: lab
    expect:
      lines: []

  - name: serves the new address of a Gateway that came after the route
    given:
      - {
          kind: HTTPRoute,
          metadata: { namespace: shop, name: web },
          spec: { hostnames: [www.shop.lab.example], parentRefs: [{ name: edge, namespace: ops }] },
          status:
            {
              parents:
                [{ parentRef: { name: edge, namespace: ops }, conditions: [{ type: Accepted, status: 'True' }] }],
            },
        }
      - {
          kind: Gateway,
          metadata: { namespace: ops, name: edge },
          spec:
            {
              listeners:
                [
                  { name: shop, hostname: '*.shop.lab.example', protocol: HTTPS, allowedRoutes: *all },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.88 }] },
        }
      - {
          kind: Gateway,
          metadata: { namespace: ops, name: edge },
          spec:
            {
              listeners:
                [
                  { name: shop, hostname: '*.shop.lab.example', protocol: HTTPS, allowedRoutes: *all },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.89 }] },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.89

  - name: serves a Gateway's target annotation
    given:
      - {
          kind: Gateway,
          metadata:
            {
              namespace: ops,
              name: edge,
              annotations: { external-dns.alpha.kubernetes.io/target: 'edge.example.com' },
            },
          spec:
            {
              listeners:
                [
                  { name: shop, hostname: '*.shop.lab.example', protocol: HTTPS, allowedRoutes: *all },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.88 }] },
        }
      - {
          kind: HTTPRoute,
          metadata: { namespace: shop, name: web },
          spec: { hostnames: [www.shop.lab.example], parentRefs: [{ name: edge, namespace: ops }] },
          status:
            {
              parents:
                [{ parentRef: { name: edge, namespace: ops }, conditions: [{ type: Accepted, status: 'True' }] }],
            },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN CNAME edge.example.com.

  - name: serves nothing once the Gateway is gone
    given:
      - {
          kind: Gateway,
          metadata: { namespace: ops, name: edge },
          spec:
            {
              listeners:
                [
                  { name: shop, hostname: '*.shop.lab.example', protocol: HTTPS, allowedRoutes: *all },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.88 }] },
        }
      - {
          kind: HTTPRoute,
          metadata: { namespace: shop, name: web },
          spec: { hostnames: [www.shop.lab.example], parentRefs: [{ name: edge, namespace: ops }] },
          status:
            {
              parents:
                [{ parentRef: { name: edge, namespace: ops }, conditions: [{ type: Accepted, status: 'True' }] }],
            },
        }
    removed:
      [
        {
          kind: Gateway,
          metadata: { namespace: ops, name: edge },
          spec:
            {
              listeners:
                [
                  { name: shop, hostname: '*.shop.lab.example', protocol: HTTPS, allowedRoutes: *all },
                  { name: api, hostname: api.apps.lab.example, protocol: HTTP, allowedRoutes: *all },
                  { name: raw, protocol: TCP, allowedRoutes: *all },
                ],
            },
          status: { addresses: [{ value: 192.0.2.88 }] },
        },
      ]
    plan: lab
    expect:
      lines: []

  - name: refuses an unknown kind
    apply: { zone: lab, spec: { sources: [Pod] } }
    expect:
      problems:
        - 'spec.sources[0]: must be one of Ingress, Service, HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute, Gateway, DNSEndpoint, IngressRoute, IngressRouteTCP, IstioGateway, VirtualService, Node, not "Pod"'

  - name: lets a team's DNSRecord beat a host of the zone's own namespace
    given:
      - {
          kind: Ingress,
          metadata: { namespace: kube-system, name: web },
          spec: { rules: [{ host: www.shop.lab.example }] },
          status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } },
        }
      - {
          kind: DNSRecord,
          metadata: { namespace: shop, name: www },
          spec:
            {
              dnsZoneRef: { name: lab, namespace: kube-system },
              record: { name: www.shop, type: A, value: 192.0.2.1 },
            },
        }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.1
      skippedHosts:
        - 'Ingress web: DNSZone "kube-system/lab": www.shop.lab.example. belongs to namespace "shop". Choose another name'
