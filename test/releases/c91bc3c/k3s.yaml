corefile: |
  .:53 {
      errors
      health
      ready
      kubernetes cluster.local in-addr.arpa ip6.arpa {
         pods insecure
         fallthrough in-addr.arpa ip6.arpa
         ttl 30
      }
      prometheus :9153
      cache 30
      reload 2s 1s
      loadbalance
      hosts /etc/coredns/NodeHosts {
        ttl 60
        reload 15s
        fallthrough
      }
      import /etc/coredns/custom/*.override
  }
  import /etc/coredns/custom/*.server
objects:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: web
      namespace: kube-system
    spec:
      rules:
        - host: web.lab.example
    status:
      loadBalancer:
        ingress:
          - ip: 192.0.2.80
  - apiVersion: monkale.monkale.io/v1alpha1
    kind: DNSConnector
    metadata:
      name: coredns
      namespace: kube-system
      finalizers:
        - zonewarden/restore-corefile
    spec:
      corednsZoneEnaledPlugins:
        - errors
        - cache 60
      waitForUpdateTimeout: 120
    status:
      attachment:
        blocksConfigMap: coredns-custom
        blocksKey: zonewarden.server
        configMap: coredns
        key: Corefile
        kind: Deployment
        workload: coredns
      conditions:
        - lastTransitionTime: 2026-12-25T19:16:34Z
          message: CoreDNS Ready
          observedGeneration: 1
          reason: Active
          status: "True"
          type: Ready
      corefile:
        live:
          plugins:
            - errors
            - cache 60
          revision: zonewarden-c1fd0a7004df0041
          zones:
            - domain: 2.0.192.in-addr.arpa.
            - domain: lab.example.
              transferTo:
                - 192.0.2.54
        mountDir: /opt/coredns
        revision: zonewarden-c1fd0a7004df0041
      currentReplicas: 2
      observedGeneration: 1
      provisionedZones:
        - domain: lab.example
          name: lab
          serialNumber: "1798226191"
        - domain: 2.0.192.in-addr.arpa
          name: reverse
          serialNumber: "1798226192"
      readyReplicas: 2
      replicaSummary: 2/2
      replicas:
        - pod: coredns-86c6c65b59-kntts
          revision: zonewarden-c1fd0a7004df0041
          state: Current
        - pod: coredns-86c6c65b59-wbwtk
          revision: zonewarden-c1fd0a7004df0041
          state: Current
  - apiVersion: monkale.monkale.io/v1alpha1
    kind: DNSZone
    metadata:
      name: lab
      namespace: kube-system
    spec:
      cmPrefix: coredns-zone-
      connectorName: coredns
      domain: lab.example
      expireTime: 1209600
      minimumTTL: 60
      primaryNS:
        hostname: ns1
        ipAddress: 192.0.2.53
      refreshRate: 7200
      respPersonEmail: hostmaster@lab.example
      retryInterval: 3600
      sources:
        - Ingress
      transferTo:
        - 192.0.2.54
      ttl: 300
    status:
      checkpoint: true
      conditions:
        - lastTransitionTime: 2026-12-25T19:16:34Z
          message: Every ready CoreDNS replica serves the current serial
          observedGeneration: 1
          reason: Active
          status: "True"
          type: Ready
      currentZoneSerial: "1798226191"
      observedGeneration: 1
      recordCount: 4
      validationPassed: true
      zoneConfigmap: coredns-zone-lab
  - apiVersion: monkale.monkale.io/v1alpha1
    kind: DNSZone
    metadata:
      name: reverse
      namespace: kube-system
    spec:
      cmPrefix: coredns-zone-
      connectorName: coredns
      domain: 2.0.192.in-addr.arpa
      expireTime: 1209600
      minimumTTL: 60
      primaryNS:
        hostname: ns1.lab.example.
      refreshRate: 7200
      respPersonEmail: hostmaster@lab.example
      retryInterval: 3600
      reverseFrom:
        - lab
      ttl: 300
    status:
      checkpoint: true
      conditions:
        - lastTransitionTime: 2026-12-25T19:16:34Z
          message: Every ready CoreDNS replica serves the current serial
          observedGeneration: 1
          reason: Active
          status: "True"
          type: Ready
      currentZoneSerial: "1798226192"
      observedGeneration: 1
      recordCount: 3
      validationPassed: true
      zoneConfigmap: coredns-zone-reverse
  - apiVersion: monkale.monkale.io/v1alpha1
    kind: DNSRecord
    metadata:
      name: www
      namespace: kube-system
    spec:
      dnsZoneRef:
        name: lab
      record:
        name: www
        type: A
        value: 192.0.2.10
    status:
      conditions:
        - lastTransitionTime: 2026-12-25T19:16:34Z
          message: Every ready CoreDNS replica serves it
          observedGeneration: 1
          reason: Ready
          status: "True"
          type: Ready
      generatedRecord: www.lab.example. 60 IN A 192.0.2.10
      observedGeneration: 1
      validationPassed: true
  - apiVersion: monkale.monkale.io/v1alpha1
    kind: DNSRecord
    metadata:
      name: docs
      namespace: kube-system
    spec:
      dnsZoneRef:
        name: lab
      record:
        name: docs
        ttl: "30"
        type: CNAME
        value: www
    status:
      conditions:
        - lastTransitionTime: 2026-12-25T19:16:34Z
          message: Every ready CoreDNS replica serves it
          observedGeneration: 1
          reason: Ready
          status: "True"
          type: Ready
      generatedRecord: docs.lab.example. 30 IN CNAME www.lab.example.
      observedGeneration: 1
      validationPassed: true
  - apiVersion: monkale.monkale.io/v1alpha1
    kind: DNSRecord
    metadata:
      name: spf
      namespace: kube-system
    spec:
      dnsZoneRef:
        name: lab
      record:
        name: "@"
        type: TXT
        value: v=spf1 -all
    status:
      conditions:
        - lastTransitionTime: 2026-12-25T19:16:34Z
          message: Every ready CoreDNS replica serves it
          observedGeneration: 1
          reason: Ready
          status: "True"
          type: Ready
      generatedRecord: lab.example. 60 IN TXT "v=spf1 -all"
      observedGeneration: 1
      validationPassed: true
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: coredns
      namespace: kube-system
    data:
      Corefile: |
        .:53 {
            errors
            health
            ready
            kubernetes cluster.local in-addr.arpa ip6.arpa {
               pods insecure
               fallthrough in-addr.arpa ip6.arpa
               ttl 30
            }
            prometheus :9153
            cache 30
            reload 2s 1s
            loadbalance
            hosts /etc/coredns/NodeHosts {
              ttl 60
              reload 15s
              fallthrough
            }
            import /etc/coredns/custom/*.override
        }
        import /etc/coredns/custom/*.server
      NodeHosts: |
        192.0.2.1 node-1
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: coredns-custom
      namespace: kube-system
      labels:
        app.kubernetes.io/managed-by: zonewarden
        zonewarden/role: import
    data:
      zonewarden.server: |
        # BEGIN Zonewarden: these blocks are managed, and edits to them are overwritten
        2.0.192.in-addr.arpa:53 {
            file /opt/coredns/2.0.192.in-addr.arpa.zone {
                reload 100ms
            }
            nsid zonewarden-c1fd0a7004df0041
            errors
            # cache: the zone is answered from memory, and the zone file has the TTL caps
        }
        lab.example:53 {
            file /opt/coredns/lab.example.zone {
                reload 100ms
            }
            transfer {
                to 192.0.2.54
            }
            nsid zonewarden-c1fd0a7004df0041
            errors
            # cache: the zone is answered from memory, and the zone file has the TTL caps
        }
        zonewarden.invalid:53 {
            template ANY ANY {
                rcode NXDOMAIN
            }
            reload 2s 1s
            nsid zonewarden-c1fd0a7004df0041
        }
        # END Zonewarden
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: coredns-zone-lab
      namespace: kube-system
      labels:
        app.kubernetes.io/managed-by: zonewarden
        zonewarden/role: zone
      annotations:
        DNSZoneRef: lab
        DomainName: lab.example
        SerialNumber: "1798226191"
      ownerReferences:
        - apiVersion: monkale.monkale.io/v1alpha1
          kind: DNSZone
          name: lab
          uid: b9259378-9bcd-4643-9f9e-777fdf0642ca
          controller: true
    data:
      lab.example.zone: |
        lab.example. 60 IN SOA ns1.lab.example. hostmaster.lab.example. 1798226191 7200 3600 1209600 60
        lab.example. 60 IN NS ns1.lab.example.
        ns1.lab.example. 60 IN A 192.0.2.53
        docs.lab.example. 30 IN CNAME www.lab.example.
        lab.example. 60 IN TXT "v=spf1 -all"
        web.lab.example. 60 IN A 192.0.2.80
        www.lab.example. 60 IN A 192.0.2.10
        ; zonewarden format 1 sha256 02b25c85d08bcfd2c4b754923eb4a6f2
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: coredns-zone-reverse
      namespace: kube-system
      labels:
        app.kubernetes.io/managed-by: zonewarden
        zonewarden/role: zone
      annotations:
        DNSZoneRef: reverse
        DomainName: 2.0.192.in-addr.arpa
        SerialNumber: "1798226192"
      ownerReferences:
        - apiVersion: monkale.monkale.io/v1alpha1
          kind: DNSZone
          name: reverse
          uid: 10839d3b-16f2-4f15-a956-b68c6350355a
          controller: true
    data:
      2.0.192.in-addr.arpa.zone: |
        2.0.192.in-addr.arpa. 60 IN SOA ns1.lab.example. hostmaster.lab.example. 1798226192 7200 3600 1209600 60
        2.0.192.in-addr.arpa. 60 IN NS ns1.lab.example.
        10.2.0.192.in-addr.arpa. 60 IN PTR www.lab.example.
        53.2.0.192.in-addr.arpa. 60 IN PTR ns1.lab.example.
        80.2.0.192.in-addr.arpa. 60 IN PTR web.lab.example.
        ; zonewarden format 1 sha256 e57a3f3ce7596cb95687b9d9ba5bd8bb
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: zonewarden-deployment-coredns-0
      namespace: kube-system
      labels:
        app.kubernetes.io/managed-by: zonewarden
        zonewarden/role: slot
    data:
      2.0.192.in-addr.arpa.zone: |
        2.0.192.in-addr.arpa. 60 IN SOA ns1.lab.example. hostmaster.lab.example. 1798226192 7200 3600 1209600 60
        2.0.192.in-addr.arpa. 60 IN NS ns1.lab.example.
        10.2.0.192.in-addr.arpa. 60 IN PTR www.lab.example.
        53.2.0.192.in-addr.arpa. 60 IN PTR ns1.lab.example.
        80.2.0.192.in-addr.arpa. 60 IN PTR web.lab.example.
        ; zonewarden format 1 sha256 e57a3f3ce7596cb95687b9d9ba5bd8bb
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: zonewarden-deployment-coredns-1
      namespace: kube-system
      labels:
        app.kubernetes.io/managed-by: zonewarden
        zonewarden/role: slot
    data:
      lab.example.zone: |
        lab.example. 60 IN SOA ns1.lab.example. hostmaster.lab.example. 1798226191 7200 3600 1209600 60
        lab.example. 60 IN NS ns1.lab.example.
        ns1.lab.example. 60 IN A 192.0.2.53
        docs.lab.example. 30 IN CNAME www.lab.example.
        lab.example. 60 IN TXT "v=spf1 -all"
        web.lab.example. 60 IN A 192.0.2.80
        www.lab.example. 60 IN A 192.0.2.10
        ; zonewarden format 1 sha256 02b25c85d08bcfd2c4b754923eb4a6f2
volume:
  name: zonewarden-zones
  projected:
    sources:
      - configMap:
          name: zonewarden-deployment-coredns-0
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-1
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-2
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-3
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-4
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-5
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-6
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-7
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-8
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-9
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-10
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-11
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-12
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-13
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-14
          optional: true
      - configMap:
          name: zonewarden-deployment-coredns-15
          optional: true
    defaultMode: 420
volumeMount:
  name: zonewarden-zones
  readOnly: true
  mountPath: /opt/coredns
