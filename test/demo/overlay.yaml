apiVersion: monkale.monkale.io/v1alpha1
kind: DNSZone
metadata: { name: public, namespace: kube-system }
spec: { domain: example.com, connectorName: coredns, mode: Overlay }
---
apiVersion: monkale.monkale.io/v1alpha1
kind: DNSRecord
metadata: { name: wiki, namespace: kube-system }
spec:
  dnsZoneRef: { name: public }
  record: { name: wiki, type: A, value: 192.0.2.20 }
