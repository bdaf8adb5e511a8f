// Knowing when an install works.
import { pathOf } from './api.ts';
import type { Cluster } from './cluster.ts';

export async function waitForInstall(cluster: Cluster, namespace: string): Promise<void> {
  const deployments = (await cluster.api.list(pathOf('Deployment', undefined, namespace))).filter(
    ({ spec }) => spec.template.metadata.labels['app.kubernetes.io/name'] === 'zonewarden',
  );
  if (deployments.length === 0) throw new Error(`Namespace ${namespace} has no Deployment of Zonewarden's.`);
  for (const { metadata } of deployments) await cluster.rolledOut({ name: metadata.name, namespace });

  await cluster.until('the pod webhook has a caBundle', async () => {
    const registration = await cluster.api.find(pathOf('MutatingWebhookConfiguration', 'zonewarden'));
    return (registration?.webhooks ?? []).every(({ clientConfig }) => clientConfig.caBundle);
  });

  // Ready pods are not enough: the API server must also have taken up the caBundle.
  const invalid = {
    apiVersion: 'monkale.monkale.io/v1alpha1',
    kind: 'DNSZone',
    metadata: { name: 'install-check' },
    spec: { domain: 'not a domain' },
  };
  await cluster.until('the validating webhook refuses an invalid zone', () =>
    cluster.api.create(invalid, `${pathOf('DNSZone', undefined, namespace)}?dryRun=All`).then(
      () => false,
      (error) => error.message.includes('denied the request') || Promise.reject(error),
    ),
  );
}

/** Where many pods start at once on few cores, the webhook may need more than its 3 s, and a pod then misses it. */
export const waitLongerForInjection = (cluster: Cluster) =>
  cluster.api.patch(pathOf('MutatingWebhookConfiguration', 'zonewarden'), [
    { op: 'replace', path: '/webhooks/0/timeoutSeconds', value: 20 },
  ]);
