import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert } from '../../../src/cli/import/convert.ts';
import { decodeZoneFile } from '../../../src/cli/import/octets.ts';
import { includerFor, readSource } from '../../../src/cli/import/files.ts';
import { toYaml } from '../../../src/cli/import/manifests.ts';
import { ok } from '../../../src/dns/parsed.ts';
import { run, runOrThrow } from '../../support/program.ts';
import { scratch } from '../dns/programs.ts';
import { FIXTURE, HEAD, imported, ROOT } from './importing.ts';

describe('$INCLUDE', () => {
  async function including(line: string, prepare: (folder: string) => void = () => {}) {
    const folder = join(scratch({ outside: 'leak A 192.0.2.1\n' }), 'zones');
    mkdirSync(folder);
    const path = join(folder, 'main');
    writeFileSync(path, `${HEAD}$INCLUDE ${line.replace('FOLDER', folder)}\n`);
    writeFileSync(join(folder, '..inside'), 'a A 192.0.2.1\n');
    prepare(folder);
    const { objects, report } = convert(await readSource(path), includerFor(path), {});
    return [objects.length - 1, ...report.lines().map((remark) => remark.replaceAll(folder, 'FOLDER'))];
  }
  const link = (target: string) => (folder: string) => symlinkSync(target, join(folder, 'link'));

  test.each([
    ['../outside'],
    ['../missing'],
    ['FOLDER/../outside'],
    ['link', link('../outside')],
    ['link/outside', link('..')],
  ])('does not reach %s, outside the folder', async (path, prepare) =>
    expect(await including(path, prepare)).toEqual([
      0,
      expect.stringContaining('it is outside the folder of the zone file'),
    ]),
  );

  test.each([['..inside'], ['FOLDER/..inside'], ['link', link('..inside')]])('reads %s', async (path, prepare) =>
    expect(await including(path, prepare)).toEqual([1]),
  );

  test('does not loop', async () =>
    expect(await including('link', link('main'))).toEqual([0, 'FOLDER/main:6: error: "link" includes itself']));

  test('nests 10 deep', () => {
    const deeper = (file: string) => ok({ file, text: `${file} A 192.0.2.1\n$INCLUDE ${file}a\n` });
    const { records, remarks } = imported(`${HEAD}$INCLUDE a\n`, {}, deeper);
    expect([records.length, ...remarks]).toEqual([10, 'aaaaaaaaaa:2: error: $INCLUDE is nested past the limit of 10']);
  });
});

describe('encodings', () => {
  const text = 'a TXT "é"\nb TXT x\n';
  const utf16 = (content: string) => Buffer.from(content, 'utf16le');
  test.each([
    ['UTF-8 with a BOM and CRLF', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`), text],
    ['CR line ends', Buffer.from(text.replaceAll('\n', '\r')), text],
    ['UTF-16LE', utf16(`\ufeff${text}`), text],
    ['UTF-16BE', utf16(`\ufeff${text}`).swap16(), text],
    ['Latin-1', Buffer.from(text, 'latin1'), text.replace('é', '\\233')],
  ])('%s', (_, bytes, expected) => expect(decodeZoneFile(bytes)).toEqual(ok(expected)));

  test('binary data is refused', () =>
    expect(decodeZoneFile(Buffer.of(0, 0, 0, 2)).problems[0]).toMatch(/^line 1 is not text.*named-compilezone/));

  test.each([
    ['UTF-16 with no BOM', utf16(text), 1],
    ['Latin-1 in an owner name', Buffer.from('a TXT x\ncafé TXT x\n', 'latin1'), 2],
  ])('%s gets the advice to save it as UTF-8', (_, bytes, line) =>
    expect(decodeZoneFile(bytes).problems[0]).toContain(`line ${line} is not text. Save the file as UTF-8`),
  );
});

test('the command prints manifests, lists losses, and shows them in its exit status', async () => {
  const folder = scratch({ large: Buffer.alloc(16 * 2 ** 20 + 1, ' ') });
  await runOrThrow(process.execPath, ['deploy/build.mjs', join(folder, 'dist')], { cwd: ROOT });
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  const command = (args: string[], input?: string) =>
    run(process.execPath, ['dist/main.js', 'import', ...args], { input, cwd: folder });

  const good = await command([FIXTURE, '--connector', 'coredns', '-n', 'dns']);
  expect(good.code).toBe(0);
  expect(good.stdout).toBe(
    toYaml(imported(readFileSync(FIXTURE, 'utf8'), { connector: 'coredns', namespace: 'dns' }).objects),
  );

  const lossy = await command(['-', '--origin', 'lab.example'], `${HEAD.slice(21)}$INCLUDE package.json\n`);
  expect(lossy).toEqual({
    code: 1,
    stdout: toYaml(imported(HEAD).objects),
    stderr:
      '<stdin>:5: error: cannot include "package.json": standard input has no folder to include from. Pass the zone file by its path\n' +
      'Wrote 1 DNSZone and 0 DNSRecords, with 1 error and 0 warnings. What the errors name is left out.\n',
  });
  expect(lossy.stdout).not.toContain('namespace');

  for (const [file, reason] of [
    ['missing', 'no such file or directory'],
    ['large', 'it is larger than the limit of 16 MiB'],
  ])
    expect(await command([file])).toEqual({
      code: 2,
      stdout: '',
      stderr: `zonewarden: cannot read ${file}: ${reason}\n`,
    });
}, 120_000);
