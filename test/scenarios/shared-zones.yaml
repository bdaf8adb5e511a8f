given:
  - { coredns: coredns }
  - { connector: coredns }
  - { namespace: shop, labels: { team: shop } }
  - { namespace: blog, labels: { team: blog } }
  - { namespace: ops, labels: { team: ops } }
  - zone: lab
    spec:
      access:
        - { namespaceSelector: { matchLabels: { team: shop } }, subdomains: [shop, apps] }
        - { namespaceSelector: { matchLabels: { team: blog } }, subdomains: [blog, apps], maxRecords: 2 }
        - { namespaceSelector: { matchLabels: { team: ops } } }
cases:
  - name: admits a name under a grant
    apply: { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
    expect: {}

  - name: admits the granted name itself
    apply: { record: shop/top, is: [shop, A, 192.0.2.1], in: kube-system/lab }
    expect: {}

  - name: refuses another team's subdomain, and lists its own
    apply: { record: shop/www, is: [www.blog, A, 192.0.2.1], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: www.blog.lab.example. is not granted to namespace "shop", which has the names at or under shop.lab.example., apps.lab.example.'

  - name: refuses a name that only ends like the grant
    apply: { record: shop/www, is: [workshop, A, 192.0.2.1], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: workshop.lab.example. is not granted to namespace "shop", which has the names at or under shop.lab.example., apps.lab.example.'

  - name: refuses a name that ends like the grant after an escaped dot
    apply: { record: shop/www, is: ['www\.shop', A, 192.0.2.1], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: www\.shop.lab.example. is not granted to namespace "shop", which has the names at or under shop.lab.example., apps.lab.example.'

  - name: refuses a bad value and a missing grant together
    apply: { record: shop/www, is: [www, A, 192.0.2], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.value: "192.0.2" is not an IPv4 address'
        - 'spec.record.name: www.lab.example. is not granted to namespace "shop", which has the names at or under shop.lab.example., apps.lab.example.'

  - name: refuses a namespace with no grant
    apply: { record: default/www, is: [www, A, 192.0.2.1], in: kube-system/lab }
    expect:
      problems:
        - 'spec.dnsZoneRef: DNSZone "kube-system/lab" grants no names to namespace "default". Its owner can add a grant to spec.access'

  - name: admits any name with no subdomains
    apply: { record: ops/www, is: [www, A, 192.0.2.1], in: kube-system/lab }
    expect: {}

  - name: refuses the apex with no subdomains
    apply: { record: ops/top, is: ['@', TXT, hello], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: lab.example. is not granted to namespace "ops", which has any name but the apex'

  - name: admits a wildcard within the grant
    apply: { record: shop/all, is: ['*.shop', A, 192.0.2.1], in: kube-system/lab }
    expect: {}

  - name: refuses a wildcard past the grant
    apply: { record: shop/all, is: ['*', A, 192.0.2.1], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: *.lab.example. is not granted to namespace "shop", which has the names at or under shop.lab.example., apps.lab.example.'

  - name: admits a delegation of the granted name
    apply: { record: shop/cut, is: [shop, NS, ns.example.com.], in: kube-system/lab }
    expect:
      warnings:
        - 'spec.record.name: pods will not resolve names under shop.lab.example., because they get a referral and do not follow it. Other resolvers do. For pods, add a DNSZone for that domain with forwardTo'

  - name: refuses a delegation above another namespace's name
    given:
      - { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
    apply: { record: blog/cut, is: [apps, NS, ns.example.com.], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: this NS record would hide the names under apps.lab.example. (namespace "shop"). Choose another name'

  - name: refuses a name under another namespace's delegation
    given:
      - { record: blog/cut, is: [apps, NS, ns.example.com.], in: kube-system/lab }
    apply: { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: api.apps.lab.example. is under the NS record at apps.lab.example. (namespace "blog"), where it would never be answered. Choose another name'

  - name: refuses a DNAME above another namespace's name
    given:
      - { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
    apply: { record: blog/moved, is: [apps, DNAME, example.com.], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: this DNAME record would hide the names under apps.lab.example. (namespace "shop"). Choose another name'

  - name: refuses a name that another namespace owns, and shows none of its values
    given:
      - { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
    apply: { record: blog/api, is: [api.apps, TXT, hello], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: api.apps.lab.example. belongs to namespace "shop". Choose another name'

  - name: admits a second record from the owner
    given:
      - { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
    apply: { record: shop/note, is: [api.apps, TXT, hello], in: kube-system/lab }
    expect: {}

  - name: refuses a replacement of another namespace's record
    given:
      - { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
    apply: { record: blog/new, is: [api.apps, CNAME, example.com.], in: kube-system/lab, replaces: api }
    expect:
      problems:
        - 'spec.record.name: api.apps.lab.example. belongs to namespace "shop". Choose another name'

  - name: refuses the name server's name
    apply: { record: ops/ns, is: [ns1, A, 192.0.2.66], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record.name: ns1.lab.example. belongs to namespace "kube-system". Choose another name'

  - name: warns the zone's own namespace that it takes a name
    given:
      - { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
    apply: { record: api, is: [api.apps, A, 192.0.2.9] }
    expect:
      warnings:
        - 'spec.record.name: this takes api.apps.lab.example. from namespace "shop", whose records there will no longer be served'

  - name: serves the zone's own namespace first, though it is younger
    given:
      - { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
      - { record: api, is: [api.apps, A, 192.0.2.9] }
    plan: lab
    expect:
      lines:
        - api.apps.lab.example. 300 IN A 192.0.2.9
      unserved:
        - 'shop/api skipped: spec.record.name: api.apps.lab.example. belongs to namespace "kube-system". Choose another name'

  - name: serves the oldest claim among teams
    given:
      - { record: blog/api, is: [api.apps, A, 192.0.2.2], in: kube-system/lab }
      - { record: shop/api, is: [api.apps, A, 192.0.2.1], in: kube-system/lab }
    plan: lab
    expect:
      lines:
        - api.apps.lab.example. 300 IN A 192.0.2.2
      unserved:
        - 'shop/api skipped: spec.record.name: api.apps.lab.example. belongs to namespace "blog". Choose another name'

  - name: skips records whose namespace loses its label
    given:
      - { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
      - { namespace: shop, labels: {} }
    plan: lab
    expect:
      lines:
        - one.blog.lab.example. 300 IN A 192.0.2.1
      unserved:
        - 'shop/www skipped: spec.dnsZoneRef: DNSZone "kube-system/lab" grants no names to namespace "shop". Its owner can add a grant to spec.access'

  - name: serves them again when the label returns
    given:
      - { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
      - { namespace: shop, labels: {} }
      - { namespace: shop, labels: { team: shop } }
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.1

  - name: warns of records that a withdrawn grant takes out
    given:
      - { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
    apply: { zone: lab }
    expect:
      warnings:
        - 'spec.access: DNSRecord "www" would not be served: DNSZone "kube-system/lab" grants no names to namespace "shop". Its owner can add a grant to spec.access'

  - name: skips records whose grant is withdrawn
    given:
      - { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
      - { zone: lab }
    plan: lab
    expect:
      lines: []
      unserved:
        - 'shop/www skipped: spec.dnsZoneRef: DNSZone "kube-system/lab" grants no names to namespace "shop". Its owner can add a grant to spec.access'

  - name: admits the last record that a grant allows
    given:
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
    apply: { record: blog/two, is: [two.blog, A, 192.0.2.2], in: kube-system/lab }
    expect: {}

  - name: refuses a record past the grant's limit
    given:
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
      - { record: blog/two, is: [two.blog, A, 192.0.2.2], in: kube-system/lab }
    apply: { record: blog/three, is: [three.blog, A, 192.0.2.3], in: kube-system/lab }
    expect:
      problems:
        - 'spec.record: namespace "blog" would pass its limit of 2 records in this zone. Delete some, or ask the zone''s owner to raise spec.access[1].maxRecords'

  - name: admits an edit at the limit
    given:
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
      - { record: blog/two, is: [two.blog, A, 192.0.2.2], in: kube-system/lab }
    apply: { record: blog/two, is: [longer.two.blog, A, 192.0.2.200], in: kube-system/lab }
    expect: {}

  - name: refuses a long record that counts twice
    given:
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
    apply:
      {
        record: blog/key,
        is:
          [
            key.blog,
            TXT,
            kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk,
          ],
        in: kube-system/lab,
      }
    expect:
      problems:
        - 'spec.record: namespace "blog" would pass its limit of 2 records in this zone. Delete some, or ask the zone''s owner to raise spec.access[1].maxRecords'

  - name: admits another team while one is at its limit
    given:
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
      - { record: blog/two, is: [two.blog, A, 192.0.2.2], in: kube-system/lab }
    apply: { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
    expect: {}

  - name: admits a record when only a skipped one fills the limit
    given:
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
      - { record: blog/bad, is: [one.blog, CNAME, example.com.], in: kube-system/lab }
    apply: { record: blog/two, is: [two.blog, A, 192.0.2.2], in: kube-system/lab }
    expect: {}

  - name: skips the youngest past the limit
    given:
      - { record: blog/three, is: [three.blog, A, 192.0.2.3], in: kube-system/lab }
      - { record: blog/two, is: [two.blog, A, 192.0.2.2], in: kube-system/lab }
      - { record: blog/one, is: [one.blog, A, 192.0.2.1], in: kube-system/lab }
    plan: lab
    expect:
      lines:
        - three.blog.lab.example. 300 IN A 192.0.2.3
        - two.blog.lab.example. 300 IN A 192.0.2.2
      unserved:
        - 'blog/one skipped: spec.record: namespace "blog" would pass its limit of 2 records in this zone. Delete some, or ask the zone''s owner to raise spec.access[1].maxRecords'

  - name: leaves a record to a zone of that name in its own namespace
    given:
      - { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
      - { zone: shop/lab }
    plan: lab
    expect:
      lines: []

  - name: serves it again when that zone goes
    given:
      - { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
      - { zone: shop/lab }
    removed: [{ zone: shop/lab }]
    plan: lab
    expect:
      lines:
        - www.shop.lab.example. 300 IN A 192.0.2.1

  - name: admits a namespace that is selected by name
    given:
      - {
          zone: lab,
          spec:
            {
              access:
                [
                  {
                    namespaceSelector:
                      { matchExpressions: [{ key: kubernetes.io/metadata.name, operator: In, values: [new] }] },
                  },
                ],
            },
        }
    apply: { record: new/www, is: [www, A, 192.0.2.1], in: kube-system/lab }
    expect: {}

  - name: warns offline of a namespace with no manifest
    scope: {}
    apply: { record: new/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
    expect:
      warnings:
        - 'metadata.namespace: there is no manifest of Namespace "new", so its labels are taken to fit the zone''s grant'

  - name: refuses bad subdomains
    apply:
      {
        zone: lab,
        spec:
          {
            access:
              [
                {
                  namespaceSelector: {},
                  subdomains: ['@', '*.shop', shop.lab.example, shop.other.example., a..b, shop.lab.example.],
                },
              ],
          },
      }
    expect:
      problems:
        - 'spec.access[0].subdomains[0]: "@" is not under lab.example. Write a name relative to the zone, such as "team-a"'
        - 'spec.access[0].subdomains[1]: "*.shop" has a wildcard. A grant covers every name under it, so leave out the "*"'
        - 'spec.access[0].subdomains[2]: "shop.lab.example" is relative to the zone, so it means shop.lab.example.lab.example. Leave out the zone''s domain'
        - 'spec.access[0].subdomains[3]: "shop.other.example." is not under lab.example. Write a name relative to the zone, such as "team-a"'
        - 'spec.access[0].subdomains[4]: "a..b" has an empty label. Remove the extra dot'

  - name: refuses a bad selector
    apply:
      {
        zone: lab,
        spec:
          {
            access:
              [
                { subdomains: [shop] },
                {
                  namespaceSelector:
                    {
                      matchLabels: { team: 1 },
                      matchExpressions:
                        [{ key: a, operator: In }, { key: b, operator: Exists, values: [x] }, { key: c, operator: Is }],
                    },
                },
              ],
          },
      }
    expect:
      problems:
        - 'spec.access[0].namespaceSelector: is required. The namespaces that get this grant, by their labels. {} selects all.'
        - 'spec.access[1].namespaceSelector.matchLabels.team: must be text, not 1. Put it in quotes'
        - 'spec.access[1].namespaceSelector.matchExpressions[2].operator: must be one of In, NotIn, Exists, DoesNotExist, not "Is"'
        - 'spec.access[1].namespaceSelector.matchExpressions[0].values: In needs at least one value'
        - 'spec.access[1].namespaceSelector.matchExpressions[1].values: Exists takes no values'

  - name: refuses a record under a stored grant that is malformed
    given:
      - { zone: lab, spec: { access: [{ namespaceSelector: {}, subdomains: shop }] } }
    apply: { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
    expect:
      problems:
        - 'spec.dnsZoneRef: DNSZone "kube-system/lab" grants no names to namespace "shop". Its owner can add a grant to spec.access'

  - name: warns that access and sources need the cluster-wide install
    scope: { namespaces: [kube-system] }
    apply: { zone: lab, spec: { access: [{ namespaceSelector: {} }], sources: [Service] } }
    expect:
      warnings:
        - 'spec.access: does nothing until Zonewarden watches all namespaces. Apply deploy/cluster-wide'
        - 'spec.sources: does nothing until Zonewarden watches all namespaces. Apply deploy/cluster-wide'

  - name: skips a guest without the cluster-wide install
    given:
      - { record: shop/www, is: [www.shop, A, 192.0.2.1], in: kube-system/lab }
    scope: { namespaces: [kube-system, shop] }
    plan: lab
    expect:
      lines: []
      unserved:
        - 'shop/www skipped: spec.dnsZoneRef: DNSZone "kube-system/lab" grants no names to namespace "shop". Its owner can add a grant to spec.access'
