import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { subset } from 'semver';
import { expect, test } from 'vitest';
import { ROOT, scratch, startProgram } from '../support/cli.ts';

const readJson = (name) => JSON.parse(readFileSync(join(ROOT, name), 'utf8'));
const claimed = readJson('package.json').engines.node;

test('every dependency runs on each Node that the package claims', () => {
  const installed = Object.entries(readJson('package-lock.json').packages).filter(([, { dev }]) => !dev);
  const narrower = installed.filter(([, { engines }]) => !subset(claimed, engines?.node ?? '*'));
  expect(narrower.map(([path, { engines }]) => `${path} needs ${engines.node}`)).toEqual([]);
});

test('on a Node that lacks what it imports, the command says which it needs', async () => {
  const copy = scratch();
  for (const name of ['bin', 'package.json']) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  mkdirSync(join(copy, 'dist/cli'), { recursive: true });
  writeFileSync(join(copy, 'dist/cli/main.js'), "import { novelty } from 'node:zlib';");
  const { code, stderr } = await startProgram([process.execPath, join(copy, 'bin/quarto-zero.js')], { input: '' }).done;
  expect([code, stderr.split('\n')]).toEqual([
    1,
    [expect.stringContaining('novelty'), expect.stringContaining(claimed), ''],
  ]);
});
