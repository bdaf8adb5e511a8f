given:
  - { coredns: coredns }
  - { connector: coredns }
  - { zone: lab }
cases:
  - name: refuses an alias that a rewrite line leads back to itself
    given:
      - { connector: coredns, spec: { corednsZoneEnaledPlugins: ['rewrite cname suffix old.example. lab.example.'] } }
    apply: { record: api, is: ['api', CNAME, 'api.old.example.'] }
    expect:
      problems:
        - "spec.record.value: api.lab.example. leads into a loop through the DNSConnector's rewrite or template lines, in which CoreDNS would run out of memory. Point it elsewhere"

  - name: admits an alias that the line leads elsewhere
    given:
      - { connector: coredns, spec: { corednsZoneEnaledPlugins: ['rewrite cname suffix old.example. lab.example.'] } }
    apply: { record: api, is: ['api', CNAME, 'www.old.example.'] }
    expect: {}

  - name: refuses the alias that closes a loop over two zones
    given:
      - { connector: coredns, spec: { corednsZoneEnaledPlugins: ['rewrite cname suffix old.example. lab.example.'] } }
      - { zone: other }
      - { record: there, is: ['there', CNAME, 'api.old.example.'], in: other }
    apply: { record: api, is: ['api', CNAME, 'there.other.example.'] }
    expect:
      problems:
        - "spec.record.value: api.lab.example. leads into a loop through the DNSConnector's rewrite or template lines, in which CoreDNS would run out of memory. Point it elsewhere"

  - name: refuses a wildcard that answers for its own rewritten target
    given:
      - { connector: coredns, spec: { corednsZoneEnaledPlugins: ['rewrite cname suffix old.example. lab.example.'] } }
    apply: { record: any, is: ['*.apps', CNAME, 'x.apps.old.example.'] }
    expect:
      problems:
        - "spec.record.value: *.apps.lab.example. leads into a loop through the DNSConnector's rewrite or template lines, in which CoreDNS would run out of memory. Point it elsewhere"

  - name: leaves a stored loop out of the zone file
    given:
      - { connector: coredns, spec: { corednsZoneEnaledPlugins: ['rewrite cname suffix old.example. lab.example.'] } }
      - { record: api, is: ['api', CNAME, 'api.old.example.'] }
      - { record: www, is: ['www', A, '192.0.2.1'] }
    plan: lab
    expect:
      lines:
        - www.lab.example. 300 IN A 192.0.2.1
      unserved:
        - "kube-system/api skipped: spec.record.value: api.lab.example. leads into a loop through the DNSConnector's rewrite or template lines, in which CoreDNS would run out of memory. Point it elsewhere"

  - name: leaves out a wildcard that loops once another alias is left out
    given:
      - { connector: coredns, spec: { corednsZoneEnaledPlugins: ['rewrite cname suffix old.example. lab.example.'] } }
      - { record: api, is: ['api.apps', CNAME, 'api.apps.old.example.'] }
      - { record: any, is: ['*.apps', CNAME, 'api.apps.old.example.'] }
    plan: lab
    expect:
      lines: []
      unserved:
        - "kube-system/any skipped: spec.record.value: *.apps.lab.example. leads into a loop through the DNSConnector's rewrite or template lines, in which CoreDNS would run out of memory. Point it elsewhere"
        - "kube-system/api skipped: spec.record.value: api.apps.lab.example. leads into a loop through the DNSConnector's rewrite or template lines, in which CoreDNS would run out of memory. Point it elsewhere"

  - name: refuses a rewrite line that makes a loop of a served alias
    given:
      - { record: api, is: ['api', CNAME, 'api.old.example.'] }
    apply:
      { connector: coredns, spec: { corednsZoneEnaledPlugins: ['rewrite cname suffix old.example. lab.example.'] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins: with these lines the aliases at api.lab.example. lead into a loop, in which CoreDNS would run out of memory. Point them elsewhere first'
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "rewrite cname" needs a CoreDNS newer than 1.8.4. If yours lacks it, the change is rolled back'
        - 'spec.corednsZoneEnaledPlugins[0]: records are checked for loops through this rule, but CNAMEs from other servers cannot be. A loop makes CoreDNS recurse until it runs out of memory'

  - name: refuses a template that answers for its own target
    apply:
      {
        connector: coredns,
        spec:
          {
            corednsZoneEnaledPlugins:
              [
                "template IN A {\n match \"^.*[.]apps[.]lab[.]example[.]$\"\n answer \"{{ .Name }} 60 IN CNAME ingress.apps.lab.example.\"\n fallthrough\n}",
              ],
          },
      }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: this template also answers for its own target ingress.apps.lab.example., so CoreDNS would recurse until it ran out of memory. Make its match leave that name out'
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: the option "answer" of template is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'
        - 'spec.corednsZoneEnaledPlugins[0]: template answers before the zone file does, so a DNSRecord that it matches is not served'

  - name: admits a template whose target it does not match
    apply:
      {
        connector: coredns,
        spec:
          {
            corednsZoneEnaledPlugins:
              [
                "template IN A {\n match \"^.*[.]apps[.]lab[.]example[.]$\"\n answer \"{{ .Name }} 60 IN CNAME ingress.lab.example.\"\n fallthrough\n}",
              ],
          },
      }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: the option "answer" of template is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'
        - 'spec.corednsZoneEnaledPlugins[0]: template answers before the zone file does, so a DNSRecord that it matches is not served'

  - name: refuses an alias that leads a template's target back to the template
    given:
      - {
          connector: coredns,
          spec:
            {
              corednsZoneEnaledPlugins:
                [
                  "template IN A {\n match \"^.*[.]apps[.]lab[.]example[.]$\"\n answer \"{{ .Name }} 60 IN CNAME ingress.lab.example.\"\n fallthrough\n}",
                ],
            },
        }
    apply: { record: ingress, is: ['ingress', CNAME, 'x.apps.lab.example.'] }
    expect:
      problems:
        - "spec.record.value: ingress.lab.example. leads into a loop through the DNSConnector's rewrite or template lines, in which CoreDNS would run out of memory. Point it elsewhere"

  - name: refuses the zone with which a template begins to loop
    given:
      - {
          connector: coredns,
          spec:
            {
              corednsZoneEnaledPlugins:
                [
                  "template IN A {\n match \"[.]apps[.]new[.]example[.]$\"\n answer \"{{ .Name }} 60 IN CNAME ingress.apps.new.example.\"\n fallthrough\n}",
                ],
            },
        }
    apply: { zone: new }
    expect:
      problems:
        - 'spec.domain: with this zone, in corednsZoneEnaledPlugins[0] of the DNSConnector, this template also answers for its own target ingress.apps.new.example., so CoreDNS would recurse until it ran out of memory. Make its match leave that name out'

  - name: says that it cannot judge a target made from the query
    apply:
      {
        connector: coredns,
        spec:
          {
            corednsZoneEnaledPlugins:
              [
                "template IN A {\n match \"^.*[.]apps[.]lab[.]example[.]$\"\n answer \"{{ .Name }} 60 IN CNAME {{ .Group.x }}.lab.example.\"\n fallthrough\n}",
              ],
          },
      }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: the option "answer" of template is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'
        - 'spec.corednsZoneEnaledPlugins[0]: its CNAME target depends on the query, so it cannot be checked for loops. A loop makes CoreDNS recurse until it runs out of memory'
        - 'spec.corednsZoneEnaledPlugins[0]: template answers before the zone file does, so a DNSRecord that it matches is not served'
