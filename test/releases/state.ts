// What a release leaves in a cluster: its installed manifests, and the state that its agent wrote.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import type { KubeObject } from '../support/api.ts';
import { SHAPES } from '../support/distributions.ts';

/** The blocks are in the Corefile on one, and in an imported file on the other. */
export const RECORDED_SHAPES = { kubeadm: SHAPES.kubeadm.coredns, k3s: { ...SHAPES.k3s.coredns, replicas: 2 } };

export interface RecordedState {
  /** The user's text, before the connector. */
  corefile: string;
  /** Owners come before what they own. */
  objects: KubeObject[];
  /** What injection added to each CoreDNS pod. */
  volume: KubeObject;
  volumeMount: KubeObject;
}

export const releaseFile = (release: string, name: string): string =>
  join(import.meta.dirname, release, `${name}.yaml`);

export const RELEASES = readdirSync(import.meta.dirname).filter((name) => existsSync(releaseFile(name, 'install')));

export const stateOf = (release: string, shape: string): RecordedState =>
  parse(readFileSync(releaseFile(release, shape), 'utf8'));

export const manifestsOf = (release: string): KubeObject[] =>
  parseAllDocuments(readFileSync(releaseFile(release, 'install'), 'utf8')).map((document) => document.toJS());
