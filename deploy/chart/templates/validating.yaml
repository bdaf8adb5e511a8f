apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "zonewarden.metadata" (list "zonewarden") }}
  annotations:
    # Without this, AKS keeps the webhook out of kube-system.
    admissions.enforcer/disabled: 'true'
# Creates and updates have an entry each, because evaluating a match condition would slow every create.
webhooks:
  {{- range $name, $operation := dict "create" "CREATE" "update" "UPDATE" }}
  - name: {{ $name }}.zonewarden.monkale.io
    # No caBundle: the webhook writes it, and applying this file again leaves it alone.
    clientConfig:
      service: { name: zonewarden-webhook, namespace: {{ toYaml $.Release.Namespace }}, path: /validate, port: 443 }
    # Every namespace, so that an object in one that is not watched is refused instead of ignored.
    rules:
      - apiGroups: [monkale.monkale.io]
        apiVersions: [v1alpha1]
        resources: [dnsconnectors, dnszones, dnsrecords]
        operations: [{{ $operation }}]
        scope: Namespaced
    {{- if eq $operation "UPDATE" }}
    # Finalizers and labels can be changed while the webhook is down. An error here would refuse the request.
    matchConditions:
      - name: spec-changed
        expression: object.?spec.orValue({}) != oldObject.?spec.orValue({})
    {{- end }}
    failurePolicy: Fail
    timeoutSeconds: 10
    sideEffects: None
    admissionReviewVersions: [v1]
  {{- end }}
  {{- range $name, $protected := dict "delete" false "protect" true }}
  - name: {{ $name }}.zonewarden.monkale.io
    clientConfig:
      service: { name: zonewarden-webhook, namespace: {{ toYaml $.Release.Namespace }}, path: /validate, port: 443 }
    rules:
      - apiGroups: [monkale.monkale.io]
        apiVersions: [v1alpha1]
        resources: [dnsconnectors, dnszones]
        operations: [DELETE]
        scope: Namespaced
    matchConditions:
      - name: protection
        expression: oldObject.metadata.?annotations[?'zonewarden/protect'].orValue('') {{ ternary "==" "!=" $protected }} 'true'
    {{- if $protected }}
    failurePolicy: Fail
    {{- else }}
    # Only for a warning, so deleting works while the webhook is down.
    failurePolicy: Ignore
    {{- end }}
    timeoutSeconds: 2
    sideEffects: None
    admissionReviewVersions: [v1]
  {{- end }}
