// Plans at the edge of the rules, on real CoreDNS.
import { expect, test } from 'vitest';
import { review } from '../../../src/rules/review.ts';
import { record, Store, zone } from '../../scenarios/objects.ts';
import { hasBind, serve } from '../dns/programs.ts';

test.skipIf(!hasBind)('a zone of one name answers for it, and not for its parent', async () => {
  const domain = 'registry.example.com';
  const store = new Store([
    zone('lab', { domain, primaryNS: { hostname: 'ns1.lab.example.' } }),
    record('registry', ['@', 'A', '192.0.2.20']),
  ]);
  const dig = await serve(domain, store.plan().render(1));
  expect((await dig('+short', domain, 'A')).trim()).toBe('192.0.2.20');
  expect(await dig('example.com', 'A')).toContain('status: REFUSED');
});

test.skipIf(!hasBind)('the largest set that is admitted comes back whole', async () => {
  const store = new Store([zone('lab')]);
  let admitted = 0;
  for (const length of [5000, 100, 4]) {
    const next = () => record(`t${admitted}`, ['big', 'TXT', String(admitted).padEnd(length, 'x')]);
    for (; review(next(), store).problems.length === 0; admitted++) store.store(next());
  }
  const dig = await serve('lab.example', store.plan().render(1));
  const reply = await dig('big.lab.example', 'TXT');
  expect(reply).toContain(`ANSWER: ${admitted},`);
  expect(Number(/MSG SIZE +rcvd: (\d+)/.exec(reply)[1])).toBeGreaterThan(63_000);
});
