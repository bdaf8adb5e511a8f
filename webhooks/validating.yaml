# Made by `npm run generate` from deploy/chart/templates/validating.yaml.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: zonewarden
  labels:
    app.kubernetes.io/name: zonewarden
  annotations:
    # Without this, AKS keeps the webhook out of kube-system.
    admissions.enforcer/disabled: 'true'
# Creates and updates have an entry each, because evaluating a match condition would slow every create.
webhooks:
  - name: create.zonewarden.monkale.io
    # No caBundle: the webhook writes it, and applying this file again leaves it alone.
    clientConfig:
      service: { name: zonewarden-webhook, namespace: kube-system, path: /validate, port: 443 }
    # Every namespace, so that an object in one that is not watched is refused instead of ignored.
    rules:
      - apiGroups: [monkale.monkale.io]
        apiVersions: [v1alpha1]
        resources: [dnsconnectors, dnszones, dnsrecords]
        operations: [CREATE]
        scope: Namespaced
    failurePolicy: Fail
    timeoutSeconds: 10
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: update.zonewarden.monkale.io
    # No caBundle: the webhook writes it, and applying this file again leaves it alone.
    clientConfig:
      service: { name: zonewarden-webhook, namespace: kube-system, path: /validate, port: 443 }
    # Every namespace, so that an object in one that is not watched is refused instead of ignored.
    rules:
      - apiGroups: [monkale.monkale.io]
        apiVersions: [v1alpha1]
        resources: [dnsconnectors, dnszones, dnsrecords]
        operations: [UPDATE]
        scope: Namespaced
    # Finalizers and labels can be changed while the webhook is down. An error here would refuse the request.
    matchConditions:
      - name: spec-changed
        expression: object.?spec.orValue({}) != oldObject.?spec.orValue({})
    failurePolicy: Fail
    timeoutSeconds: 10
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: delete.zonewarden.monkale.io
    clientConfig:
      service: { name: zonewarden-webhook, namespace: kube-system, path: /validate, port: 443 }
    rules:
      - apiGroups: [monkale.monkale.io]
        apiVersions: [v1alpha1]
        resources: [dnsconnectors, dnszones]
        operations: [DELETE]
        scope: Namespaced
    matchConditions:
      - name: protection
        expression: oldObject.metadata.?annotations[?'zonewarden/protect'].orValue('') != 'true'
    # Only for a warning, so deleting works while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: 2
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: protect.zonewarden.monkale.io
    clientConfig:
      service: { name: zonewarden-webhook, namespace: kube-system, path: /validate, port: 443 }
    rules:
      - apiGroups: [monkale.monkale.io]
        apiVersions: [v1alpha1]
        resources: [dnsconnectors, dnszones]
        operations: [DELETE]
        scope: Namespaced
    matchConditions:
      - name: protection
        expression: oldObject.metadata.?annotations[?'zonewarden/protect'].orValue('') == 'true'
    failurePolicy: Fail
    timeoutSeconds: 2
    sideEffects: None
    admissionReviewVersions: [v1]
