given:
  - { coredns: coredns }
cases:
  - name: admits an empty spec
    apply: { connector: it }
    expect: {}

  - name: warns that there is no CoreDNS
    alone: true
    apply: { connector: it }
    expect:
      warnings:
        - 'spec.corednsDeployment: no workload in this namespace runs CoreDNS'

  - name: warns of several candidates
    given:
      - { coredns: lan }
    apply: { connector: it }
    expect:
      warnings:
        - 'spec.corednsDeployment: several workloads could be meant: Deployment "coredns", Deployment "lan". Set spec.corednsDeployment.type and .name to one of them'

  - name: admits a connector that stays with its workload when a second appears
    given:
      - { connector: it, status: { attachment: { kind: Deployment, workload: coredns } } }
      - { coredns: lan }
    stored: { connector: it }
    expect: {}

  - name: warns of a workload that does not exist
    apply: { connector: it, spec: { corednsDeployment: { name: later } } }
    expect:
      warnings:
        - 'spec.corednsDeployment: workload "later" was not found in this namespace. Set spec.corednsDeployment.type and .name to one of: Deployment "coredns"'

  - name: warns of a ConfigMap that does not exist
    apply: { connector: it, spec: { corednsCM: { name: later } } }
    expect:
      warnings:
        - 'spec.corednsCM: ConfigMap "later" was not found. Set spec.corednsCM.name to that of the Corefile'

  - name: warns of a key that does not exist
    apply: { connector: it, spec: { corednsCM: { corefileKey: Other } } }
    expect:
      warnings:
        - 'spec.corednsCM: ConfigMap "coredns" has no key "Other". Set spec.corednsCM.corefileKey to one of: "Corefile"'

  - name: warns of a Corefile that does not parse
    given:
      - { coredns: coredns, corefile: '. {' }
      - { connector: it }
    stored: { connector: it }
    expect:
      warnings:
        - 'spec.corednsCM: the Corefile of ConfigMap "coredns" cannot be used: /etc/coredns/Corefile, line 1: the block "." is never closed. Add a "}"'

  - name: refuses names that nothing can have
    apply: { connector: it, spec: { corednsCM: { name: Core_DNS, corefileKey: a/b }, corednsDeployment: { name: -x } } }
    expect:
      problems:
        - 'spec.corednsCM.name: "Core_DNS" cannot be the name of a ConfigMap. Use up to 253 lower-case letters, digits, "-" and "."'
        - 'spec.corednsCM.corefileKey: "a/b" cannot be a key of a ConfigMap. Use up to 253 letters, digits, "-", "_" and "."'
        - 'spec.corednsDeployment.name: "-x" cannot be the name of a workload. Use up to 253 lower-case letters, digits, "-" and "."'

  - name: refuses numbers out of range
    apply: { connector: it, spec: { slots: 65, waitForUpdateTimeout: 0 } }
    expect:
      problems:
        - 'spec.waitForUpdateTimeout: must be from 1 to 86,400, not 0'
        - 'spec.slots: must be from 1 to 64, not 65'

  - name: refuses a second connector for a workload
    given:
      - { connector: first }
    apply: { connector: it, spec: { corednsDeployment: { name: coredns } } }
    expect:
      problems:
        - 'spec.corednsDeployment: DNSConnector "first" is already attached to Deployment "coredns". Name that connector in your zones'

  - name: refuses a second connector for a Corefile
    given:
      - { coredns: lan, reads: coredns }
      - { connector: first, spec: { corednsDeployment: { name: coredns } } }
    apply: { connector: it, spec: { corednsDeployment: { name: lan } } }
    expect:
      problems:
        - 'spec.corednsCM: DNSConnector "first" is already attached to the Corefile in "coredns/Corefile". Name that connector in your zones'

  - name: refuses a second connector for a workload that does not exist yet
    given:
      - { connector: first, spec: { corednsDeployment: { name: later } } }
    apply: { connector: it, spec: { corednsDeployment: { name: later } } }
    expect:
      problems:
        - 'spec.corednsDeployment: DNSConnector "first" is already attached to workload "later". Name that connector in your zones'
      warnings:
        - 'spec.corednsDeployment: workload "later" was not found in this namespace. Set spec.corednsDeployment.type and .name to one of: Deployment "coredns"'

  - name: admits a connector for another CoreDNS
    given:
      - { coredns: lan }
      - { connector: first, spec: { corednsDeployment: { name: coredns } } }
    apply: { connector: it, spec: { corednsDeployment: { name: lan } } }
    expect: {}

  - name: admits a connector while the first is being deleted
    given:
      - { connector: first, deleting: true }
    apply: { connector: it }
    expect: {}

  - name: refuses the older connector when it is pointed at a taken workload
    given:
      - { coredns: lan }
      - { connector: it, spec: { corednsDeployment: { name: coredns } } }
      - { connector: second, spec: { corednsDeployment: { name: lan } } }
    apply: { connector: it, spec: { corednsDeployment: { name: lan } } }
    expect:
      problems:
        - 'spec.corednsDeployment: DNSConnector "second" is already attached to Deployment "lan". Name that connector in your zones'

  - name: admits an edit of the older of two stored connectors
    given:
      - { connector: it }
      - { connector: second }
    apply: { connector: it, spec: { slots: 8 } }
    expect: {}

  - name: refuses the younger of two stored connectors
    given:
      - { connector: first }
      - { connector: it }
    stored: { connector: it }
    expect:
      problems:
        - 'spec.corednsDeployment: DNSConnector "first" is already attached to Deployment "coredns". Name that connector in your zones'

  - name: warns of zones that this CoreDNS cannot serve
    given:
      - { zone: own, spec: { connectorName: it } }
      - { coredns: coredns, corefile: ". {

            \ kubernetes cluster.local

            }

            own.example {

            \ whoami

            }

            side.example:5353 {

            \ whoami

            }\n" }
    apply: { connector: it }
    expect:
      warnings:
        - 'spec: this CoreDNS cannot serve DNSZone "own": the Corefile already serves "own.example" on port 53. Remove it there, or choose another domain'

  - name: refuses to plan such a zone
    given:
      - { zone: own, spec: { connectorName: it } }
      - { coredns: coredns, corefile: ". {

            \ kubernetes cluster.local

            }

            own.example {

            \ whoami

            }

            side.example:5353 {

            \ whoami

            }\n" }
      - { connector: it }
    plan: own
    expect:
      problems:
        - 'spec.domain: the Corefile already serves "own.example" on port 53. Remove it there, or choose another domain'

  - name: refuses a relative mount directory
    apply: { connector: it, spec: { corednsDeployment: { zonefilesMountDir: zones } } }
    expect:
      problems:
        - 'spec.corednsDeployment.zonefilesMountDir: "zones" is not an absolute path. Use a directory of its own, such as "/opt/coredns"'

  - name: refuses a trailing slash
    apply: { connector: it, spec: { corednsDeployment: { zonefilesMountDir: /opt/zones/ } } }
    expect:
      problems:
        - 'spec.corednsDeployment.zonefilesMountDir: "/opt/zones/" has a trailing slash. Write "/opt/zones"'

  - name: refuses a directory that the container needs
    apply: { connector: it, spec: { corednsDeployment: { zonefilesMountDir: /etc } } }
    expect:
      problems:
        - 'spec.corednsDeployment.zonefilesMountDir: "/etc" overlaps /etc/ssl, which the container needs. Use a directory of its own, such as "/opt/coredns"'

  - name: refuses a directory under one of the workload's mounts
    apply: { connector: it, spec: { corednsDeployment: { zonefilesMountDir: /etc/coredns/zones } } }
    expect:
      problems:
        - 'spec.corednsDeployment.zonefilesMountDir: "/etc/coredns/zones" collides with the mount of volume "config" at "/etc/coredns" in container "coredns". Choose a directory outside it'

  - name: admits a directory beside the workload's mounts
    apply: { connector: it, spec: { corednsDeployment: { zonefilesMountDir: /etc/coredns-zones } } }
    expect: {}

  - name: admits common plugins
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [errors, log, loadbalance, 'prometheus :9153'] } }
    expect: {}

  - name: refuses an unknown plugin
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [log, erors] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[1]: "erors" is not a CoreDNS plugin. Did you mean "errors"? If your CoreDNS has it, add it to spec.customPlugins'

  - name: admits a custom plugin by name
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [blocklist /etc/list], customPlugins: [blocklist] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: the plugin "blocklist" is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then'

  - name: refuses a custom plugin with arguments
    apply: { connector: it, spec: { customPlugins: [blocklist /etc/list] } }
    expect:
      problems:
        - 'spec.customPlugins[0]: "blocklist /etc/list" is not the name of a plugin. Write the name alone, with no arguments'

  - name: refuses a line that escapes its block
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: ["log\n}\n. {\nwhoami"] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: a "}" closes no "{", and would end the server block. Remove it'

  - name: refuses an open brace
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: ['acl {'] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: a "{" is never closed. Put a directive and its whole body in one entry'

  - name: admits a block
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [
                "acl {

                \ allow net 10.0.0.0/8

                \ block

                }",
              ] } }
    expect: {}

  - name: refuses what we set, and what clashes between blocks
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [file /zone, nsid x, reload, health] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: "file" is set by Zonewarden. Remove it'
        - 'spec.corednsZoneEnaledPlugins[1]: "nsid" is set by Zonewarden. Remove it'
        - 'spec.corednsZoneEnaledPlugins[2]: "reload" is set by Zonewarden. Remove it'
        - 'spec.corednsZoneEnaledPlugins[3]: "health" serves the whole process, and would clash between blocks. Keep it in the Corefile''s main block'

  - name: refuses an import
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [import other] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: "import" is not allowed, since what it reads cannot be checked. List the directives themselves'

  - name: refuses a repeat that CoreDNS rejects
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [errors, errors] } }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[1]: "errors" may appear only once in a block. Merge the two lines'

  - name: admits a repeat that CoreDNS takes
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [log, log . combined] } }
    expect: {}

  - name: warns that cache becomes TTL caps
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [cache 30] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: cache is not written to the Corefile, since zones are answered from memory. Its TTL caps are applied to the zone files'

  - name: warns that forward is never reached
    apply: { connector: it, spec: { corednsZoneEnaledPlugins: [forward . 192.0.2.9] } }
    expect:
      warnings:
        - 'spec.corednsZoneEnaledPlugins[0]: "forward" has no effect, since the zone file answers every query first'

  - name: refuses bad arguments
    apply:
      {
        connector: it,
        spec:
          {
            corednsZoneEnaledPlugins: [cache -5, loadbalance fair, "acl {\n permit\n}", rewrite colour red, forward .],
          },
      }
    expect:
      problems:
        - 'spec.corednsZoneEnaledPlugins[0]: "-5" after "cache" is not a number from 1 to 2147483647'
        - 'spec.corednsZoneEnaledPlugins[1]: "fair" after "loadbalance" is not one of round_robin'
        - 'spec.corednsZoneEnaledPlugins[2]: "permit" in acl is not one of allow, block, filter, drop'
        - 'spec.corednsZoneEnaledPlugins[3]: a rewrite rule starts with one of name, edns0, type, class, ttl, cname, rcode, and not "colour"'
        - 'spec.corednsZoneEnaledPlugins[4]: "forward ." must be followed by an IP address, with an optional dns:// or tls:// and port, or /etc/resolv.conf'
