import fc from 'fast-check';
import jsonPatch from 'fast-json-patch';
import { expect, test } from 'vitest';
import { mountDirProblem } from '../../../src/coredns/mount-dir.ts';
import { oldOperatorVolumes } from '../../../src/coredns/old-volumes.ts';
import { hasVolume, inject, mountCollision } from '../../../src/coredns/pod-volume.ts';
import { oldVolume, target, workload } from './fixtures.ts';

const TARGET = target();
const NO_FILES = { slotFiles: new Set() };
const pod = (shape?) => workload(shape).spec.template;
const patched = (before, { patch }) => jsonPatch.applyPatch(structuredClone(before), patch, true).newDocument;
const paths = ({ spec }) => spec.containers[0].volumeMounts.map(({ mountPath }) => mountPath).slice(2);
const mountedAt = (mountPath) => ({ volumes: [{ name: 'other' }], mounts: [{ name: 'other', mountPath }] });

test('a pod with no volumes gets all slots, optional and read-only', () => {
  const before = { spec: { containers: [{ name: 'coredns' }] } };
  const sources = [0, 1].map((index) => ({
    configMap: { name: `zonewarden-deployment-coredns-${index}`, optional: true },
  }));
  expect(patched(before, inject(before, TARGET, NO_FILES)).spec).toEqual({
    volumes: [{ name: 'zonewarden-zones', projected: { sources } }],
    containers: [
      { name: 'coredns', volumeMounts: [{ name: 'zonewarden-zones', mountPath: '/opt/coredns', readOnly: true }] },
    ],
  });
});

test('fewer slots need no new pod, and more do', () => {
  const after = patched(pod(), inject(pod(), TARGET, NO_FILES));
  expect([1, 2, 3].map((slots) => hasVolume(after, target({}, { slots })))).toEqual([true, true, false]);
  expect(hasVolume(after, target({}, { mountDir: '/zones' }))).toBe(false);
});

test.each([
  ['/zones', ['/opt/coredns', '/zones']],
  ['/opt/coredns/old', ['/opt/coredns']],
  ['/etc/coredns/zones', ['/opt/coredns']],
])('the former directory %s gives the mounts %j', (formerDir, expected) => {
  expect(paths(patched(pod(), inject(pod(), TARGET, { ...NO_FILES, formerDir })))).toEqual(expected);
});

test.each(['/opt', '/opt/coredns/', 'opt/coredns', '/opt/coredns/keys'])(
  'a mount at %s leaves the pod as it is',
  (path) => {
    expect(mountCollision(target(mountedAt(path)))).toMatch(/collides with the mount of volume "other"/);
    expect(inject(pod(mountedAt(path)), TARGET, NO_FILES)).toEqual({
      patch: [],
      warning: expect.stringContaining('collides'),
    });
  },
);

test.each([
  [{ container: { name: 'renamed' } }, 'no container "coredns"'],
  [{ volumes: [{ name: 'zonewarden-zones', emptyDir: {} }] }, 'another volume named'],
  [{ container: { command: ['/opt/coredns/coredns'] } }, 'would hide "/opt/coredns/coredns"'],
  [{ container: { volumeDevices: [{ name: 'disk', devicePath: '/opt/coredns' }] } }, 'collides'],
])('so does %j', (shape, warning) => {
  expect(inject(pod(shape), TARGET, NO_FILES)).toEqual({ patch: [], warning: expect.stringContaining(warning) });
});

test("the old operator's mounts are replaced only once the slots hold their files", () => {
  const before = pod(oldVolume('old.example.'));
  expect(mountCollision(target(oldVolume('old.example.')))).toBeUndefined();
  expect(inject(before, TARGET, { slotFiles: new Set(['old.example.zone']) })).toEqual({
    patch: [],
    warning: expect.stringContaining('"/opt/coredns/old.example..zone"'),
  });
  const after = patched(before, inject(before, TARGET, { slotFiles: new Set(['old.example..zone']) }));
  expect(after).toEqual(patched(pod(), inject(pod(), TARGET, NO_FILES)));
});

test("a user's volume is not taken for the old operator's by its name", () => {
  const { volumes, mounts } = oldVolume('old.example');
  expect(oldOperatorVolumes(pod({ volumes, mounts }).spec)).toEqual(['dnszone-old-example']);
  expect(oldOperatorVolumes(pod({ volumes, mounts: [{ name: volumes[0].name, mountPath: '/zones' }] }).spec)).toEqual(
    [],
  );
});

test('every patch applies, leaves a valid pod, and is made once', () => {
  const dirs = fc.constantFrom('/opt/coredns', '/zones', '/opt/coredns2', '/opt/coredns/a');
  const shapes = fc.subarray([oldVolume('a.example'), oldVolume('b.example'), mountedAt('/zones/keys')]);
  const step = fc.record({
    mountDir: dirs,
    formerDir: fc.option(dirs, { nil: undefined }),
    slots: fc.integer({ min: 1, max: 3 }),
    files: fc.subarray(['a.example.zone', 'b.example.zone']),
  });
  fc.assert(
    fc.property(shapes, fc.array(step, { minLength: 1, maxLength: 3 }), (parts, steps) => {
      const mounts = parts.flatMap((part) => part.mounts);
      let current = pod({ volumes: parts.flatMap((part) => part.volumes), mounts });
      current.spec.containers.unshift({ name: 'sidecar', volumeMounts: [...mounts] });
      for (const { mountDir, slots, formerDir, files } of steps) {
        const [wanted, options] = [target({}, { mountDir, slots }), { formerDir, slotFiles: new Set(files) }];
        const result = inject(current, wanted, options);
        current = patched(current, result);
        if (!result.warning) expect(hasVolume(current, wanted)).toBe(true);
        expect(inject(current, wanted, options).patch).toEqual([]);

        const names = current.spec.volumes.map(({ name }) => name);
        expect(new Set(names).size).toBe(names.length);
        for (const { volumeMounts } of current.spec.containers) {
          expect(volumeMounts.filter(({ name }) => !names.includes(name))).toEqual([]);
          for (const ours of volumeMounts.filter(({ name }) => name === 'zonewarden-zones')) {
            const nested = ({ mountPath }) =>
              `${mountPath}/`.startsWith(`${ours.mountPath}/`) || ours.mountPath.startsWith(`${mountPath}/`);
            expect(volumeMounts.filter(nested)).toEqual([ours]);
          }
        }
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});

test.each([
  ['zones', 'not an absolute path'],
  ['/zones/', 'has a trailing slash. Write "/zones"'],
  ['/opt/../etc', 'shortest form'],
  ['/my zones', 'may hold only'],
  ['/{$HOME}', 'may hold only'],
  ['/', 'would hide all'],
  ['/etc', 'overlaps /etc/ssl'],
  ['/proc/zones', 'overlaps /proc'],
  ['/var/run', 'overlaps /var/run/secrets'],
  ['/coredns/zones', 'overlaps /coredns'],
  ['/usr', 'overlaps /usr/bin'],
])('the directory %s is refused', (dir, message) => expect(mountDirProblem(dir)).toContain(message));

test.each(['/opt/coredns', '/zones', '/etc/zones', '/var/lib/zones', '/usr/share/zones', '/coredns-zones'])(
  '%s is admitted',
  (dir) => expect(mountDirProblem(dir)).toBeUndefined(),
);
