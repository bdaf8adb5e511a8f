given:
  - { coredns: coredns }
  - { connector: coredns }
  - { namespace: shop, labels: { team: shop } }
  - { namespace: blog, labels: { team: blog } }
  - {
      zone: lab,
      spec: { sources: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute], access: &all [{ namespaceSelector: {} }] },
    }
  - kind: Gateway
    metadata: { name: edge }
    spec:
      gatewayClassName: internal
      allowedListeners: { namespaces: { from: Selector, selector: { matchLabels: { team: shop } } } }
      listeners:
        - { name: apps, protocol: HTTP, hostname: apps.lab.example, allowedRoutes: &open { namespaces: { from: All } } }
        - { name: admin, protocol: HTTP, hostname: admin.lab.example }
        - {
            name: team,
            protocol: HTTP,
            hostname: team.lab.example,
            allowedRoutes: { namespaces: { from: Selector, selector: { matchLabels: { team: shop } } } },
          }
        - {
            name: rpc,
            protocol: HTTPS,
            hostname: rpc.lab.example,
            allowedRoutes: { namespaces: { from: Selector, selector: {} }, kinds: [{ kind: GRPCRoute }] },
          }
        - { name: tls, protocol: TLS, hostname: '*.tls.lab.example', allowedRoutes: *open }
        - { name: tcp, protocol: TCP, allowedRoutes: *open }
    status: { addresses: [{ value: 192.0.2.80 }] }
cases:
  - name: gives a route only the listeners that are open to its namespace and kind
    given:
      - &route
        kind: HTTPRoute
        metadata: { namespace: shop, name: web }
        spec: &attached { parentRefs: [&edge { name: edge, namespace: kube-system }] }
        status: &accepted { parents: [{ parentRef: *edge, conditions: &ok [{ type: Accepted, status: 'True' }] }] }
    plan: lab
    expect: { lines: [apps.lab.example. 300 IN A 192.0.2.80, team.lab.example. 300 IN A 192.0.2.80] }

  - name: follows the labels of the route's namespace
    given: [*route, { namespace: shop, labels: {} }]
    plan: lab
    expect: { lines: [apps.lab.example. 300 IN A 192.0.2.80] }

  - name: reports a host whose listener is closed to the route
    given:
      - {
          kind: HTTPRoute,
          metadata: { namespace: shop, name: web },
          spec: { hostnames: [admin.lab.example], parentRefs: [*edge] },
          status: *accepted,
        }
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'HTTPRoute web: DNSZone "kube-system/lab": admin.lab.example. is skipped: no listener that is open to this route has a hostname that matches it'

  - name: attaches each kind of route to the listeners of its protocol
    given:
      - {
          kind: GRPCRoute,
          metadata: { namespace: blog, name: a },
          spec: { hostnames: [rpc.lab.example], parentRefs: [*edge] },
          status: *accepted,
        }
      - {
          kind: TLSRoute,
          metadata: { namespace: blog, name: a },
          spec: { hostnames: [db.tls.lab.example], parentRefs: [*edge] },
          status: *accepted,
        }
      - kind: TCPRoute
        metadata: { namespace: blog, name: a, annotations: { external-dns.kubernetes.io/hostname: ssh.lab.example } }
        spec: { parentRefs: [&tcp { name: edge, namespace: kube-system, sectionName: tcp }] }
        status: { parents: [{ parentRef: *tcp, conditions: *ok }] }
      - {
          kind: UDPRoute,
          metadata: { namespace: blog, name: a, annotations: { external-dns.kubernetes.io/hostname: ntp.lab.example } },
          spec: *attached,
          status: *accepted,
        }
    plan: lab
    expect:
      lines:
        [
          db.tls.lab.example. 300 IN A 192.0.2.80,
          rpc.lab.example. 300 IN A 192.0.2.80,
          ssh.lab.example. 300 IN A 192.0.2.80,
        ]
      skippedHosts:
        - 'UDPRoute a: DNSZone "kube-system/lab": ntp.lab.example. is skipped: no listener that is open to this route has a hostname that matches it'

  - name: publishes an annotation-only host as it is written
    given:
      - kind: HTTPRoute
        metadata:
          {
            namespace: shop,
            name: web,
            annotations:
              {
                external-dns.kubernetes.io/hostname: private.lab.example,
                external-dns.kubernetes.io/gateway-hostname-source: annotation-only,
              },
          }
        spec: { hostnames: [apps.lab.example], parentRefs: [*edge] }
        status: *accepted
    plan: lab
    expect: { lines: [private.lab.example. 300 IN A 192.0.2.80] }

  - name: follows a ListenerSet to its Gateway
    given:
      - &through
        kind: HTTPRoute
        metadata: { namespace: shop, name: web }
        spec: { parentRefs: [&more { kind: ListenerSet, name: more }] }
        status: { parents: [{ parentRef: *more, conditions: *ok }] }
      - &set
        kind: ListenerSet
        metadata: { namespace: shop, name: more }
        spec: &listens { parentRef: *edge, listeners: [{ name: web, protocol: HTTP, hostname: web.lab.example }] }
        status: { conditions: *ok }
    plan: lab
    expect: { lines: [web.lab.example. 300 IN A 192.0.2.80] }

  - name: prefers a ListenerSet's target
    given:
      - *through
      - {
          kind: ListenerSet,
          metadata: { namespace: shop, name: more, annotations: { external-dns.kubernetes.io/target: 192.0.2.7 } },
          spec: *listens,
          status: { conditions: *ok },
        }
    plan: lab
    expect: { lines: [web.lab.example. 300 IN A 192.0.2.7] }

  - name: follows no ListenerSet that its Gateway does not allow
    given: [*through, *set, { namespace: shop, labels: {} }]
    plan: lab
    expect: { lines: [] }

  - name: follows no ListenerSet that is not accepted
    given: [*through, { kind: ListenerSet, metadata: { namespace: shop, name: more }, spec: *listens }]
    plan: lab
    expect: { lines: [] }

  - name: takes only the addresses of a route's Gateways of the chosen class
    given:
      - { zone: lab, spec: { sources: [HTTPRoute], access: *all, sourceFilter: { gatewayClasses: [external] } } }
      - &outer
        kind: Gateway
        metadata: { namespace: shop, name: outer }
        spec: { gatewayClassName: external, listeners: [{ protocol: HTTP, hostname: apps.lab.example }] }
        status: { addresses: [{ value: 192.0.2.81 }] }
      - kind: HTTPRoute
        metadata: { namespace: shop, name: web }
        spec: { hostnames: [apps.lab.example, team.lab.example], parentRefs: [*edge, { name: outer }] }
        status: { parents: [{ parentRef: *edge, conditions: *ok }, { parentRef: { name: outer }, conditions: *ok }] }
    plan: lab
    expect: { lines: [apps.lab.example. 300 IN A 192.0.2.81] }

  - name: serves the listeners of a Gateway of the chosen class
    given:
      [*outer, { zone: lab, spec: { sources: [Gateway], access: *all, sourceFilter: { gatewayClasses: [external] } } }]
    plan: lab
    expect: { lines: [apps.lab.example. 300 IN A 192.0.2.81] }
