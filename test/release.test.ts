// The two promises: what a release offered is still offered, and what it stored still opens.
// Every file in fixtures/release-0.1.0 was written by that release; never make one again.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as ort from 'onnxruntime-web';
import { expect, test, vi } from 'vitest';
import { learningDifferences } from '../src/config/differences.ts';
import { loadConfig, shippedConfigs } from '../src/config/load.ts';
import { CONFIG_KEYS } from '../src/config/schema.ts';
import { createEvaluator } from '../src/device/evaluators.ts';
import { encode, formatRecord, loadModel, parsePosition, parseRecord } from '../src/index.ts';
import { LEVELS } from '../src/play/levels.ts';
import { readRunLog } from '../src/store/run-log.ts';
import { Memory } from '../src/web/play/memory.ts';
import { ROOT, runCli, scratch, startProgram } from './support/cli.ts';
import { untrainedModel } from './support/models.ts';
import { installPacked } from './support/packed.ts';
import { evaluateAll, largestDifference } from './support/samples.ts';

const RELEASE = join(ROOT, 'test/fixtures/release-0.1.0');
const read = (...parts) => readFileSync(join(RELEASE, ...parts), 'utf8');
const surface = JSON.parse(read('surface.json'));
const predictions = JSON.parse(read('predictions.json'));

function copyOf(name) {
  const folder = scratch();
  cpSync(join(RELEASE, name), folder, { recursive: true });
  return folder;
}

test.each(Object.entries(surface.commands))('the command %s has its released flags', async (command, flags) => {
  const { stdout } = await runCli([command, '--help']);
  expect(stdout).toContain(`quarto-zero ${command}`);
  expect(stdout.match(/--[a-z-]+/g)).toEqual(expect.arrayContaining(flags));
});

test('the released configs and their keys are there', () => {
  expect(shippedConfigs()).toEqual(expect.arrayContaining(surface.configs));
  expect(CONFIG_KEYS.map(({ path }) => path)).toEqual(expect.arrayContaining(surface.configKeys));
});

test.each(Object.entries(JSON.parse(read('configs.json'))))(
  'a released run of %s keeps its settings',
  (name, stored) => {
    const { config } = loadConfig(name, [], () => stored.network.type);
    expect([learningDifferences(stored, config), config.iterations]).toEqual([[], stored.iterations]);
  },
);

test('the packed package has the released functions, classes and types', async () => {
  const { project } = installPacked();
  const lines = Object.entries(surface.exports).flatMap(([entry, { values, types }], index) => [
    `import * as entry${index} from 'quarto-zero${entry.slice(1)}';`,
    `export const values${index} = [${values.map((name) => `entry${index}.${name}`)}];`,
    `export type Types${index} = [${types.map((name) => `entry${index}.${name}`)}];`,
  ]);
  writeFileSync(join(project, 'surface.ts'), lines.join('\n'));
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'surface.ts'];
  const checked = await startProgram([join(ROOT, 'node_modules/.bin/tsc'), ...flags], { cwd: project, input: '' }).done;
  expect(checked).toMatchObject({ code: 0, stdout: '' });
});

test.each(predictions)('$model ($rules) gives its released outputs in $position', async (pinned) => {
  const { model: name, rules, position, outputs } = pinned;
  const model = name === 'export' ? loadModel(join(RELEASE, 'export')) : untrainedModel(rules, name);
  // Without `predict`, which has since learned to overrule a network that misses what the rules show.
  const raw = [...evaluateAll(await createEvaluator(model), [parsePosition(position, rules)])];
  const odds = raw.slice(0, 32).map(Math.exp);
  const policy = odds.map((each) => each / odds.reduce((sum, other) => sum + other));
  expect(largestDifference([...policy, ...raw.slice(32)], outputs)).toBeLessThan(1e-5);
});

test("a released ONNX export reads today's state tensor", async () => {
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(readFileSync(join(RELEASE, 'export/model.onnx')));
  for (const { position, outputs } of predictions.filter(({ model }) => model === 'export')) {
    const { value } = await session.run({ state: new ort.Tensor(encode(parsePosition(position)), [1, 8, 4, 4]) });
    expect(largestDifference([...value.data], outputs.slice(32))).toBeLessThan(1e-4);
  }
});

test('a released run resumes with the command that began it, and its log keeps its row', async () => {
  const cwd = copyOf('run');
  const [first] = readRunLog(join(cwd, 'logs/smoke')).rows;
  const resumed = await runCli(['train', 'smoke', '--iterations', '2', '--set', 'selfPlay.games=20'], { cwd });
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming after iteration 1') });
  expect(readRunLog(join(cwd, 'logs/smoke')).rows).toEqual([first, expect.objectContaining({ games: 40 })]);
  expect(loadModel(join(cwd, 'checkpoints/smoke/1'))).toEqual(loadModel(join(RELEASE, 'export')));
});

test('a released log makes a report', async () => {
  const out = join(scratch(), 'report.html');
  expect((await runCli(['report', join(RELEASE, 'run/logs/smoke'), '--out', out])).code).toBe(0);
  const { value_loss } = readRunLog(join(RELEASE, 'run/logs/smoke')).rows[0];
  expect(readFileSync(out, 'utf8')).toContain(`"value_loss":${value_loss}`);
});

test('a released sweep is found finished, with the same results', async () => {
  const cwd = copyOf('sweep');
  const again = await runCli(['sweep', 'widths.yaml', '--out', 'results'], { cwd });
  expect(again).toMatchObject({ code: 0, stderr: expect.stringContaining('0 to train, 4 finished before') });
  for (const name of ['results.csv', 'trials.csv']) {
    expect(readFileSync(join(cwd, 'results', name), 'utf8')).toBe(read('sweep/results', name));
  }
});

test('released records are read, written and reviewed as they were', async () => {
  const headed = read('records.txt').match(/^v1 .*/gm);
  expect(headed.map((line) => formatRecord(parseRecord(line)))).toEqual(headed);
  const { stdout } = await runCli(['review', join(RELEASE, 'records.txt')]);
  expect(stdout).toContain(read('records-reviewed.txt'));
});

test('a game that a released page remembered is found again', () => {
  const stored = { 'quarto-zero / standard network': read('../link-v1.txt').trim() };
  vi.stubGlobal('location', { pathname: '/index.html' });
  vi.stubGlobal('localStorage', { getItem: (key) => stored[key] ?? null });
  const site = { models: [{ rules: 'standard' }], opponents: LEVELS };
  expect(new Memory(site).game).toMatchObject(parseRecord('v1 standard 012./fe.9/..../.... - | 3 d1'));
  vi.unstubAllGlobals();
});
