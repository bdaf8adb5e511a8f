// Puts a cluster into the state that a release left, with no code of that release.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { type KubeObject, pathOf, type Sandbox } from '../support/cluster.ts';
import { hasZoneVolume } from '../support/faults.ts';
import { isReady } from '../support/pods.ts';
import { pathTo } from '../support/resources.ts';
import { selfSigned } from '../support/sandbox/credentials.ts';
import type { RecordedState } from './state.ts';

export type Installer = 'kustomize' | 'helm';

/** The release's pods do nothing, so its registrations must come after the objects that they would judge. */
export async function installRelease(cluster: Sandbox, installer: Installer, manifests: KubeObject[]): Promise<void> {
  const text = manifests
    .map((object) => stringify(object, { version: '1.1' }))
    .join('---\n')
    .replace(/image: zonewarden:.*/g, `image: ${cluster.backend.images.pause}`);
  if (installer === 'kustomize') return void (await cluster.apply(text));
  const chart = join(cluster.folder, 'released-chart');
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: zonewarden\nversion: 0.0.0\n');
  writeFileSync(join(chart, 'templates/all.yaml'), text);
  await cluster.helm(['upgrade', '--install', 'zonewarden', chart, '--namespace=kube-system']);
}

export async function storeObjects(cluster: Sandbox, objects: KubeObject[]): Promise<void> {
  const uids = new Map<string, string>();
  for (const { status, ...object } of structuredClone(objects)) {
    for (const owner of object.metadata.ownerReferences ?? []) owner.uid = uids.get(`${owner.kind}/${owner.name}`);
    const { metadata } = await cluster.until(`${object.kind} is known`, () => cluster.api.apply(object));
    uids.set(`${object.kind}/${metadata.name}`, metadata.uid);
    if (status) await cluster.api.patch(`${pathTo(object)}/status`, { status });
  }
}

/** A CA in the Secret's format. It is made here, so that the repository holds no private key. */
export async function storeAuthority(cluster: Sandbox): Promise<KubeObject> {
  const { certificate, key } = selfSigned(['zonewarden-ca'], 'pkcs1');
  const data = { 'ca.crt': btoa(certificate), 'ca.key': btoa(key) };
  await cluster.api.create({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'zonewarden-ca' }, data });
  return data;
}

/** Swaps each CoreDNS pod for a copy with the recorded volume, which its ReplicaSet then adopts. */
export async function injectPods(cluster: Sandbox, { volume, volumeMount }: RecordedState): Promise<void> {
  for (const pod of await cluster.rolledOut()) {
    const { metadata, spec } = pod;
    spec.volumes.push(volume);
    spec.containers[0].volumeMounts.push(volumeMount);
    const copy = { apiVersion: 'v1', kind: 'Pod', metadata: { name: `${metadata.name}-injected` }, spec };
    await cluster.api.create(copy);
    await cluster.until('the copy is ready', async () => isReady(await cluster.api.get(pathTo(copy))));
    const annotations = { 'controller.kubernetes.io/pod-deletion-cost': '-1' };
    await cluster.api.patch(pathOf('Pod', metadata.name), { metadata: { annotations } });
    await cluster.api.patch(pathTo(copy), { metadata: { labels: metadata.labels } });
    await cluster.until('the original is gone', async () => !(await cluster.api.find(pathOf('Pod', metadata.name))));
  }
  if (!(await cluster.rolledOut()).every(hasZoneVolume)) throw new Error('A pod lacks the volume.');
}
