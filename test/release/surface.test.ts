// What a release offered is still offered.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shippedConfigs } from '../../src/config/files.ts';
import { CONFIG_KEYS } from '../../src/config/schema.ts';
import { ROOT, runCli, startProgram } from '../support/cli.ts';
import { installPacked } from '../support/packed.ts';
import { V0_1, V0_2 } from '../support/releases.ts';

const surfaces = [V0_1, V0_2].map((release) => release.json('surface.json'));
// Each of these has an upgrade step in the changelog.
const RENAMED = { Guide: 'CustomEvaluator' };
const inAnyRelease = (namesOf) => [...new Set(surfaces.flatMap(namesOf))];

test.each(inAnyRelease(({ commands }) => Object.keys(commands)))('%s has its released flags', async (command) => {
  const { stdout } = await runCli([command, '--help']);
  expect(stdout).toContain(`quarto-zero ${command}`);
  const flags = inAnyRelease(({ commands }) => commands[command] ?? []);
  expect(stdout.match(/--[a-z-]+/g)).toEqual(expect.arrayContaining(flags));
});

test('the released configs and their keys are there', () => {
  expect(shippedConfigs()).toEqual(expect.arrayContaining(inAnyRelease(({ configs }) => configs)));
  const keys = inAnyRelease(({ configKeys }) => configKeys);
  expect(CONFIG_KEYS.map(({ path }) => path)).toEqual(expect.arrayContaining(keys));
});

test('the packed package has the released functions, classes and types', async () => {
  const { project } = installPacked();
  const entries = surfaces.flatMap(({ exports }) => Object.entries(exports));
  const lines = entries.flatMap(([entry, { values, types }], index) => [
    `import * as entry${index} from 'quarto-zero${entry.slice(1)}';`,
    `export const values${index} = [${values.map((name) => `entry${index}.${name}`)}];`,
    `export type Types${index} = [${types.map((name) => `entry${index}.${RENAMED[name] ?? name}`)}];`,
  ]);
  writeFileSync(join(project, 'surface.ts'), lines.join('\n'));
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'surface.ts'];
  const checked = await startProgram([join(ROOT, 'node_modules/.bin/tsc'), ...flags], { cwd: project, input: '' }).done;
  expect(checked).toMatchObject({ code: 0, stdout: '' });
});
