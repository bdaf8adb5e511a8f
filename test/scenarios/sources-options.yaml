given:
  - { coredns: coredns }
  - { connector: coredns }
  - { namespace: shop, labels: { team: shop } }
  - { namespace: blog, labels: { team: blog } }
  - kind: Ingress
    metadata: { namespace: shop, name: inner, labels: { dns: inner } }
    spec: { ingressClassName: internal, rules: [{ host: web.lab.example }] }
    status: { loadBalancer: { ingress: [{ ip: 192.0.2.80 }] } }
  - kind: Ingress
    metadata:
      {
        namespace: shop,
        name: outer,
        annotations: { kubernetes.io/ingress.class: external, external-dns.kubernetes.io/target: 192.0.2.81 },
      }
    spec: { rules: [{ host: web.lab.example }] }
cases:
  - name: chooses by Ingress class
    given:
      - {
          zone: lab,
          spec:
            {
              sources: [Ingress],
              access: &all [{ namespaceSelector: {} }],
              sourceFilter: { ingressClasses: [internal] },
            },
        }
      - &second
        zone: public
        spec:
          {
            domain: lab.example,
            connectorName: other,
            sources: [Ingress],
            access: *all,
            sourceFilter: { ingressClasses: [external] },
          }
    plan: lab
    expect: { lines: [web.lab.example. 300 IN A 192.0.2.80] }

  - name: lets another zone of the domain choose the other class, also by the older annotation
    given:
      - { zone: lab, spec: { sources: [Ingress], access: *all, sourceFilter: { ingressClasses: [internal] } } }
      - *second
    plan: public
    expect: { lines: [web.lab.example. 300 IN A 192.0.2.81] }

  - name: takes an empty list of classes for no filter
    given: [{ zone: lab, spec: { sources: [Ingress], access: *all, sourceFilter: { ingressClasses: [] } } }]
    plan: lab
    expect: { lines: [web.lab.example. 300 IN A 192.0.2.80, web.lab.example. 300 IN A 192.0.2.81] }

  - name: chooses by labels
    given:
      [
        {
          zone: lab,
          spec: { sources: [Ingress], access: *all, sourceFilter: { labelSelector: { matchLabels: { dns: inner } } } },
        },
      ]
    plan: lab
    expect: { lines: [web.lab.example. 300 IN A 192.0.2.80] }

  - name: leaves out another controller's object once the filter names one
    given:
      - { zone: lab, spec: { sources: [Ingress], access: *all, sourceFilter: { controller: dns-controller } } }
      - kind: Ingress
        metadata:
          {
            namespace: shop,
            name: outer,
            annotations:
              { external-dns.alpha.kubernetes.io/controller: none, external-dns.kubernetes.io/target: 192.0.2.81 },
          }
        spec: { rules: [{ host: web.lab.example }] }
    plan: lab
    expect: { lines: [web.lab.example. 300 IN A 192.0.2.80] }

  - name: points every name at the target's cluster addresses, ahead of status and annotations
    given:
      - &aimed
        zone: lab
        spec:
          {
            sources: [Ingress],
            access: *all,
            sourceTarget: &target { service: { namespace: ingress, name: controller } },
          }
      - { kind: Ingress, metadata: { name: pending }, spec: { rules: [{ host: new.lab.example }] } }
      - &controller
        kind: Service
        metadata: { namespace: ingress, name: controller }
        spec: { type: LoadBalancer, clusterIPs: [10.96.0.9, 'fd00::9'] }
    plan: lab
    expect:
      lines:
        - new.lab.example. 300 IN A 10.96.0.9
        - new.lab.example. 300 IN AAAA fd00::9
        - web.lab.example. 300 IN A 10.96.0.9
        - web.lab.example. 300 IN AAAA fd00::9

  - name: skips the hosts when the target goes
    given: [*controller, *aimed]
    removed: [*controller]
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'Ingress inner: DNSZone "kube-system/lab": web.lab.example. is skipped: Service "ingress/controller", the zone''s spec.sourceTarget, does not exist'
        - 'Ingress outer: DNSZone "kube-system/lab": web.lab.example. is skipped: Service "ingress/controller", the zone''s spec.sourceTarget, does not exist'

  - name: skips the hosts when the target is headless
    given: [*aimed, { kind: Service, metadata: { namespace: ingress, name: controller }, spec: { clusterIP: None } }]
    plan: lab
    expect:
      lines: []
      skippedHosts:
        - 'Ingress inner: DNSZone "kube-system/lab": web.lab.example. is skipped: Service "ingress/controller", the zone''s spec.sourceTarget, has no cluster IP'
        - 'Ingress outer: DNSZone "kube-system/lab": web.lab.example. is skipped: Service "ingress/controller", the zone''s spec.sourceTarget, has no cluster IP'

  - name: admits a filter and a target
    apply:
      {
        zone: lab,
        spec: { sources: [Ingress], access: *all, sourceTarget: *target, sourceFilter: { ingressClasses: [a] } },
      }
    expect: {}

  - name: refuses a selector and a target that cannot match
    apply:
      zone: lab
      spec:
        sources: [Ingress]
        access: *all
        sourceFilter: { labelSelector: { matchExpressions: [{ key: dns, operator: In }] } }
        sourceTarget: { service: { namespace: ingress, name: ingress/controller } }
    expect:
      problems:
        - 'spec.sourceFilter.labelSelector.matchExpressions[0].values: In needs at least one value'
        - 'spec.sourceTarget.service.name: "ingress/controller" cannot be the name of a Service. Use up to 253 lower-case letters, digits, "-" and "."'

  - name: warns of sources with no access
    apply: { zone: lab, spec: { sources: [Ingress] } }
    expect:
      warnings:
        - "spec.sources: takes names only from the zone's own namespace, because spec.access grants none to others. To take them from all, add access: [{ namespaceSelector: {} }]"

  - name: needs no access for Nodes
    apply: { zone: lab, spec: { sources: [Node] } }
    expect: {}

  - name: warns of a target with no sources
    apply: { zone: lab, spec: { sourceTarget: *target } }
    expect: { warnings: ['spec.sourceTarget: does nothing without spec.sources'] }

  - name: warns of classes that no listed kind has
    apply: { zone: lab, spec: { sources: [Ingress], access: *all, sourceFilter: { gatewayClasses: [a] } } }
    expect:
      {
        warnings:
          ['spec.sourceFilter.gatewayClasses: does nothing, because spec.sources has no kind of the Gateway API'],
      }
