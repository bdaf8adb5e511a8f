// What a CoreDNS can do, as far as its image's tag tells.
import type { Pod } from './objects.ts';
import { containerOf, targetsOf, type Target } from './target.ts';

export const FIRST_WITH_VIEWS = '1.10.0';

/** Distributions add to the tag, as in v1.11.4-eksbuild.2. One that is not CoreDNS's own version says nothing. */
export const versionOfImage = (image = ''): string | undefined => /coredns:v?(1\.\d+\.\d+)\b/.exec(image)?.[1];

/** The oldest version among the templates and these pods. `hasViews` is undefined where an image does not tell. */
export function oldestVersion(target: Target, pods: readonly Pod[] = []): { version?: string; hasViews?: boolean } {
  const specs = [
    ...targetsOf(target).map(({ workload }) => workload.spec.template.spec),
    ...pods.map(({ spec }) => spec),
  ];
  const versions = specs.map((spec) => versionOfImage(containerOf(spec, target)?.image));
  const [version] = versions.filter((one) => one !== undefined).sort(byVersion);
  if (version !== undefined && byVersion(version, FIRST_WITH_VIEWS) < 0) return { version, hasViews: false };
  return versions.includes(undefined) ? {} : { version, hasViews: true };
}

export const imagesOf = (target: Target): string[] =>
  targetsOf(target).flatMap((one) => containerOf(one.workload.spec.template.spec, one)?.image ?? []);

const minorOf = (version: string) => Number(version.split('.')[1]);
const byVersion = (a: string, b: string) => minorOf(a) - minorOf(b);

/** Why this CoreDNS can serve no overlay, if that is known. */
export function viewsProblem({ version, hasViews }: ReturnType<typeof oldestVersion>): string | undefined {
  return hasViews === false
    ? `an overlay with records needs CoreDNS ${FIRST_WITH_VIEWS} or later, and this one is ${version ?? 'older'}. Upgrade CoreDNS`
    : undefined;
}
