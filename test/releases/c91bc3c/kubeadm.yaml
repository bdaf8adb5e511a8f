corefile: |
  .:53 {
      errors
      health {
         lameduck 1s
      }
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
  }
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
        blocksConfigMap: coredns
        blocksKey: Corefile
        configMap: coredns
        key: Corefile
        kind: Deployment
        workload: coredns
      conditions:
        - lastTransitionTime: 2026-12-25T19:16:22Z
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
          revision: zonewarden-157361d9f022371a
          zones:
            - domain: 2.0.192.in-addr.arpa.
            - domain: lab.example.
              transferTo:
                - 192.0.2.54
        mountDir: /opt/coredns
        revision: zonewarden-157361d9f022371a
      currentReplicas: 2
      observedGeneration: 1
      provisionedZones:
        - domain: lab.example
          name: lab
          serialNumber: "1798226179"
        - domain: 2.0.192.in-addr.arpa
          name: reverse
          serialNumber: "1798226180"
      readyReplicas: 2
      replicaSummary: 2/2
      replicas:
        - pod: coredns-7f6f85467-gzqhq
          revision: zonewarden-157361d9f022371a
          state: Current
        - pod: coredns-7f6f85467-p8w2f
          revision: zonewarden-157361d9f022371a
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
        - lastTransitionTime: 2026-12-25T19:16:22Z
          message: Every ready CoreDNS replica serves the current serial
          observedGeneration: 1
          reason: Active
          status: "True"
          type: Ready
      currentZoneSerial: "1798226179"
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
        - lastTransitionTime: 2026-12-25T19:16:22Z
          message: Every ready CoreDNS replica serves the current serial
          observedGeneration: 1
          reason: Active
          status: "True"
          type: Ready
      currentZoneSerial: "1798226180"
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
        - lastTransitionTime: 2026-12-25T19:16:22Z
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
        - lastTransitionTime: 2026-12-25T19:16:22Z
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
        - lastTransitionTime: 2026-12-25T19:16:22Z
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
            health {
               lameduck 1s
            }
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
        }
        # BEGIN Zonewarden: these blocks are managed, and edits to them are overwritten
        2.0.192.in-addr.arpa:53 {
            file /opt/coredns/2.0.192.in-addr.arpa.zone {
                reload 100ms
            }
            nsid zonewarden-157361d9f022371a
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
            nsid zonewarden-157361d9f022371a
            errors
            # cache: the zone is answered from memory, and the zone file has the TTL caps
        }
        zonewarden.invalid:53 {
            template ANY ANY {
                rcode NXDOMAIN
            }
            reload 2s 1s
            nsid zonewarden-157361d9f022371a
        }
        # END Zonewarden
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: coredns-original-configmap
      namespace: kube-system
      labels:
        app.kubernetes.io/managed-by: zonewarden
        zonewarden/role: backup
    data:
      Corefile: |
        .:53 {
            errors
            health {
               lameduck 1s
            }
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
        }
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
        SerialNumber: "1798226179"
      ownerReferences:
        - apiVersion: monkale.monkale.io/v1alpha1
          kind: DNSZone
          name: lab
          uid: c6c04313-cd59-4d4e-8337-25d0a90dec86
          controller: true
    data:
      lab.example.zone: |
        lab.example. 60 IN SOA ns1.lab.example. hostmaster.lab.example. 1798226179 7200 3600 1209600 60
        lab.example. 60 IN NS ns1.lab.example.
        ns1.lab.example. 60 IN A 192.0.2.53
        docs.lab.example. 30 IN CNAME www.lab.example.
        lab.example. 60 IN TXT "v=spf1 -all"
        web.lab.example. 60 IN A 192.0.2.80
        www.lab.example. 60 IN A 192.0.2.10
        ; zonewarden format 1 sha256 656eeabf178cbc8f478bc61d2ed2a02d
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
        SerialNumber: "1798226180"
      ownerReferences:
        - apiVersion: monkale.monkale.io/v1alpha1
          kind: DNSZone
          name: reverse
          uid: 83b32557-c7ee-4514-9198-05dbd31c9d89
          controller: true
    data:
      2.0.192.in-addr.arpa.zone: |
        2.0.192.in-addr.arpa. 60 IN SOA ns1.lab.example. hostmaster.lab.example. 1798226180 7200 3600 1209600 60
        2.0.192.in-addr.arpa. 60 IN NS ns1.lab.example.
        10.2.0.192.in-addr.arpa. 60 IN PTR www.lab.example.
        53.2.0.192.in-addr.arpa. 60 IN PTR ns1.lab.example.
        80.2.0.192.in-addr.arpa. 60 IN PTR web.lab.example.
        ; zonewarden format 1 sha256 c5eebb0902e2bb410f4b42186f15cdef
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
        2.0.192.in-addr.arpa. 60 IN SOA ns1.lab.example. hostmaster.lab.example. 1798226180 7200 3600 1209600 60
        2.0.192.in-addr.arpa. 60 IN NS ns1.lab.example.
        10.2.0.192.in-addr.arpa. 60 IN PTR www.lab.example.
        53.2.0.192.in-addr.arpa. 60 IN PTR ns1.lab.example.
        80.2.0.192.in-addr.arpa. 60 IN PTR web.lab.example.
        ; zonewarden format 1 sha256 c5eebb0902e2bb410f4b42186f15cdef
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
        lab.example. 60 IN SOA ns1.lab.example. hostmaster.lab.example. 1798226179 7200 3600 1209600 60
        lab.example. 60 IN NS ns1.lab.example.
        ns1.lab.example. 60 IN A 192.0.2.53
        docs.lab.example. 30 IN CNAME www.lab.example.
        lab.example. 60 IN TXT "v=spf1 -all"
        web.lab.example. 60 IN A 192.0.2.80
        www.lab.example. 60 IN A 192.0.2.10
        ; zonewarden format 1 sha256 656eeabf178cbc8f478bc61d2ed2a02d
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
