// The models, records and games that a release stored still open, and mean the same.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as ort from 'onnxruntime-web';
import { expect, test, vi } from 'vitest';
import { createEvaluator } from '../../src/device/evaluators.ts';
import {
  arena,
  encode,
  exportModel,
  formatRecord,
  loadModel,
  parsePosition,
  parseRecord,
  predict,
} from '../../src/index.ts';
import { LEVELS } from '../../src/play/levels.ts';
import { Memory } from '../../src/web/play/memory.ts';
import { runCli, scratch } from '../support/cli.ts';
import { untrainedModel } from '../support/models.ts';
import { V0_1, V0_2, V0_3 } from '../support/releases.ts';
import { evaluateAll, largestDifference } from '../support/samples.ts';

const predictions = V0_1.json('predictions.json');

test.each(predictions)('$model ($rules) gives its released outputs in $position', async (pinned) => {
  const { model: name, rules, position, outputs } = pinned;
  const model = name === 'export' ? loadModel(V0_1.path('export')) : untrainedModel(rules, name);
  // Without `predict`, which has since learned to overrule a network that misses what the rules show.
  const raw = [...evaluateAll(await createEvaluator(model), [parsePosition(position, rules)])];
  const odds = raw.slice(0, 32).map(Math.exp);
  const policy = odds.map((each) => each / odds.reduce((sum, other) => sum + other));
  expect(largestDifference([...policy, ...raw.slice(32)], outputs)).toBeLessThan(1e-5);
});

test("a released ONNX export reads today's state tensor", async () => {
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(readFileSync(V0_1.path('export/model.onnx')));
  for (const { position, outputs } of predictions.filter(({ model }) => model === 'export')) {
    const { value } = await session.run({ state: new ort.Tensor(encode(parsePosition(position)), [1, 8, 4, 4]) });
    expect(largestDifference([...value.data], outputs.slice(32))).toBeLessThan(1e-4);
  }
});

const later = [V0_2, V0_3].flatMap((release) =>
  release.json('predictions.json').map((pinned) => ({ ...pinned, ...release })),
);

test.each(later)('$model of $version predicts as it did in $position', async (pinned) => {
  const numbersOf = ({ policy, win, draw, loss }) => [...policy, win, draw, loss];
  const prediction = await predict(loadModel(pinned.path(pinned.model)), parsePosition(pinned.position));
  expect(largestDifference(numbersOf(prediction), numbersOf(pinned.prediction))).toBeLessThan(1e-5);
});

test.each(['runs/checkpoints/turns', 'runs/checkpoints/own', 'export', 'export/model.onnx'])(
  '%s of 0.3.0 plays',
  async (path) => {
    const match = await arena(`net:4:${V0_3.path(path)}`, 'random', { games: 2, workers: 1 });
    expect([match.wins + match.draws + match.losses, match.records.filter(({ forfeit }) => forfeit)]).toEqual([2, []]);
  },
);

test('an export of 0.3.0 holds the model of its checkpoint', () => {
  expect(loadModel(V0_3.path('export'))).toEqual(loadModel(V0_3.path('runs/checkpoints/zero')));
});

test('a bot package of 0.3.0 is replaced by one of the same name and another version', async () => {
  // The fixture has another name, since publint would take it for a part of this package.
  const folder = scratch();
  writeFileSync(join(folder, 'package.json'), V0_3.read('bot-package.json'));
  await exportModel(loadModel(V0_3.path('export')), folder, { format: 'bot', force: true });
  const [was, now] = [V0_3.json('bot-package.json'), JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))];
  expect([now.name, now.exports]).toEqual([was.name, was.exports]);
  expect(now.version).not.toBe(was.version);
});

test('released records are read, written and reviewed as they were', async () => {
  const headed = V0_1.read('records.txt').match(/^v1 .*/gm);
  expect(headed.map((line) => formatRecord(parseRecord(line)))).toEqual(headed);
  const { stdout } = await runCli(['review', V0_1.path('records.txt')]);
  expect(stdout).toContain(V0_1.read('records-reviewed.txt'));
});

test('a game that a released page remembered is found again', () => {
  const stored = { 'quarto-zero / standard network': V0_1.read('../link-v1.txt').trim() };
  vi.stubGlobal('location', { pathname: '/index.html' });
  vi.stubGlobal('localStorage', { getItem: (key) => stored[key] ?? null });
  const site = { models: [{ rules: 'standard' }], opponents: LEVELS };
  expect(new Memory(site).game).toMatchObject(parseRecord('v1 standard 012./fe.9/..../.... - | 3 d1'));
  vi.unstubAllGlobals();
});
