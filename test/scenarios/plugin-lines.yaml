given:
  - { coredns: coredns }
cases:
  - name: 'does not pass in silence: template IN A { rcode BOGUS }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["template IN A {\n rcode BOGUS\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: the option "rcode" of template is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'
        - 'spec.corednsZoneEnaledPlugins[0]: template answers before the zone file does, so a DNSRecord that it matches is not served'

  - name: 'does not pass in silence: template IN A { match "(" }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["template IN A {\n match \"(\"\n}"] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: "(" after "match" is not a Go regular expression of up to 1000 characters and 1000 repeats'

  - name: 'does not pass in silence: template IN A { answer "{{ .Name 60 IN A 192.0.2.1" }'
    apply:
      {
        connector: coredns,
        spec: { corednsZoneEnaledPlugins: ["template IN A {\n answer \"{{ .Name 60 IN A 192.0.2.1\"\n}"] },
      }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: the option "answer" of template is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'
        - 'spec.corednsZoneEnaledPlugins[0]: template answers before the zone file does, so a DNSRecord that it matches is not served'

  - name: 'does not pass in silence: hosts { ttl 0 }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["hosts {\n ttl 0\n fallthrough\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: the body of hosts is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'
        - 'spec.corednsZoneEnaledPlugins[0]: hosts answers before the zone file does, so a DNSRecord that it matches is not served'

  - name: 'does not pass in silence: header'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ['header'] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: "header" does not load without arguments'

  - name: 'does not pass in silence: header { response set zz }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["header {\n response set zz\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "header" needs a CoreDNS newer than 1.8.4. If yours lacks it, the change is rolled back'
        - 'spec.corednsZoneEnaledPlugins[0]: what follows "header" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'does not pass in silence: dnssec { key file /nope }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["dnssec {\n key file /nope\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: what follows "dnssec" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'does not pass in silence: geoip /nope.mmdb'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ['geoip /nope.mmdb'] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "geoip" needs a CoreDNS newer than 1.8.4. If yours lacks it, the change is rolled back'
        - 'spec.corednsZoneEnaledPlugins[0]: what follows "geoip" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'does not pass in silence: tsig { bogus }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["tsig {\n bogus\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "tsig" needs a CoreDNS newer than 1.8.4. If yours lacks it, the change is rolled back'
        - 'spec.corednsZoneEnaledPlugins[0]: what follows "tsig" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'does not pass in silence: dns64 bogus'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ['dns64 bogus'] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: what follows "dns64" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'does not pass in silence: dnstap'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ['dnstap'] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: "dnstap" does not load without arguments'

  - name: 'does not pass in silence: autopath'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ['autopath'] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: "autopath" does not load without arguments'

  - name: 'does not pass in silence: chaos { x }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["chaos {\n x\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: what follows "chaos" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'does not pass in silence: metadata { x }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["metadata {\n x\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: what follows "metadata" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'does not pass in silence: erratic { x }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["erratic {\n x\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "erratic" has no effect, since the zone file answers every query first'
        - 'spec.corednsZoneEnaledPlugins[0]: what follows "erratic" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'does not pass in silence: grpc'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ['grpc'] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: "grpc" does not load without arguments'

  - name: 'admits: forward . 192.0.2.1 { max_age 30s }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["forward . 192.0.2.1 {\n max_age 30s\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "forward" has no effect, since the zone file answers every query first'
        - 'spec.corednsZoneEnaledPlugins[0]: the option "max_age" of forward is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'admits: forward . 192.0.2.1 { read_timeout 3s }'
    apply: { connector: coredns, spec: { corednsZoneEnaledPlugins: ["forward . 192.0.2.1 {\n read_timeout 3s\n}"] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "forward" has no effect, since the zone file answers every query first'
        - 'spec.corednsZoneEnaledPlugins[0]: the option "read_timeout" of forward is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'admits: forward . 192.0.2.1 { health_check 5s domain example.org }'
    apply:
      {
        connector: coredns,
        spec: { corednsZoneEnaledPlugins: ["forward . 192.0.2.1 {\n health_check 5s domain example.org\n}"] },
      }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "forward" has no effect, since the zone file answers every query first'
        - 'spec.corednsZoneEnaledPlugins[0]: "domain" after "health_check" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: 'admits: rewrite name regex (?<x>.*)[.]a[.]lab[.]example {1}.lab.example'
    apply:
      {
        connector: coredns,
        spec: { corednsZoneEnaledPlugins: ['rewrite name regex (?<x>.*)[.]a[.]lab[.]example {1}.lab.example'] },
      }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: a group named with "(?<" needs a CoreDNS newer than 1.8.4. If yours lacks it, the change is rolled back'
