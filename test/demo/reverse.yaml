apiVersion: monkale.monkale.io/v1alpha1
kind: DNSZone
metadata: { name: reverse, namespace: kube-system }
spec:
  domain: 2.0.192.in-addr.arpa
  connectorName: coredns
  ttl: 300
  minimumTTL: 60
  reverseFrom: [lab]
