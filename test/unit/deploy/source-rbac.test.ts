import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { apiVersionsOf, SOURCE_WATCHES } from '../../../src/sources/registry.ts';
import { read } from './manifests.ts';

const { rules } = parseAllDocuments(read('deploy/cluster-wide/rbac-cluster-wide.yaml'))
  .map((document) => document.toJS())
  .find(({ kind, metadata }) => kind === 'ClusterRole' && metadata.name === 'zonewarden-agent-cluster-wide');

const watched = SOURCE_WATCHES.flatMap((watch) => apiVersionsOf(watch).map((apiVersion) => ({ ...watch, apiVersion })));

test.each(watched)('the cluster-wide agent may list and watch $plural of $apiVersion', ({ apiVersion, plural }) => {
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  const matching = rules.filter(({ apiGroups, resources }) => apiGroups.includes(group) && resources.includes(plural));
  expect(matching.flatMap(({ verbs }) => verbs)).toEqual(['list', 'watch']);
});
