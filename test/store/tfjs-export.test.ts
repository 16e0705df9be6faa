import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { backendReady } from '../../src/device/tf/backend.ts';
import { encode, exportModel, legalMask, loadModel, parsePosition, predict } from '../../src/index.ts';
import { decodeExport } from '../../src/model/formats/tfjs-file.ts';
import { NETWORKS } from '../../src/model/networks/index.ts';
import { serveFolder } from '../support/browser.ts';
import { ROOT, scratch } from '../support/cli.ts';
import { untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';
import { largestDifference } from '../support/samples.ts';

const FIXTURE = join(ROOT, 'test/fixtures/tfjs-export-v1');

beforeAll(backendReady);

async function openInTfjs(folder) {
  const graph = await tf.loadGraphModel(`${await serveFolder(folder)}model.json`);
  onTestFinished(() => graph.dispose());
  return graph;
}

async function expectToMatch(graph, model, positions, illegal = -60_000) {
  const state = tf.tensor(
    positions.flatMap((position) => [...encode(position)]),
    [positions.length, 8, 4, 4],
  );
  const [logits, value] = graph.execute({ state }, ['policy', 'value']);
  const rows = tf.concat([tf.softmax(logits), value], 1).arraySync();
  for (const [index, position] of positions.entries()) {
    const { policy, win, draw, loss } = await predict(model, position);
    expect(largestDifference(rows[index], [...policy, win, draw, loss])).toBeLessThan(1e-4);
    expect(logits.arraySync()[index].map((logit) => Number(logit !== illegal))).toEqual([...legalMask(position)]);
  }
}

test.each(Object.keys(NETWORKS))('stock TF.js runs an export of %s as `predict` does', async (type) => {
  const [folder, model] = [scratch(), untrainedModel('advanced', type, { depth: 1 })];
  await exportModel(model, folder);
  const graph = await openInTfjs(folder);
  expect([graph.inputNodes, graph.outputNodes]).toEqual([
    ['state'],
    ['policy', 'value', ...({ questions: ['actions'], gnn: ['actions', 'turns'] }[NETWORKS[type].method] ?? [])],
  ]);
  const winAtOnce = parsePosition('135./..../..../.... 7', 'advanced');
  await expectToMatch(graph, model, [safePosition('advanced', 14, 1), safePosition('advanced', 19, 2), winAtOnce]);
  expect(loadModel(folder)).toEqual(model);
});

test('a tfjs export over a site is a graph model too, and the site alone has no graph', async () => {
  const [folder, model] = [scratch(), untrainedModel()];
  await exportModel(model, folder, { format: 'web' });
  expect(readFileSync(join(folder, 'model.json'), 'utf8')).not.toContain('Placeholder');
  await exportModel(model, folder, { force: true });
  await expectToMatch(await openInTfjs(folder), model, [safePosition('standard', 9, 1)]);
});

test('an export of version 1 opens here, in a page and in TF.js', async () => {
  const model = loadModel(FIXTURE);
  const [json, weights] = ['model.json', 'weights.bin'].map((name) => readFileSync(join(FIXTURE, name)));
  expect(decodeExport(String(json), weights)).toEqual(model);
  await expectToMatch(await openInTfjs(FIXTURE), model, [safePosition('standard', 12, 1)], -1e9);
});

test.each([
  ['weights.bin', (bytes) => bytes.subarray(0, -4), 'weights.bin is damaged'],
  ['model.json', (bytes) => bytes.subarray(0, 1000), 'model.json is damaged'],
  ['model.json', (bytes) => String(bytes).replace('"formatVersion":1', '"formatVersion":2'), 'a newer quarto-zero'],
])('an export with a changed %s is refused', (name, change, cause) => {
  const folder = scratch();
  cpSync(FIXTURE, folder, { recursive: true });
  writeFileSync(join(folder, name), change(readFileSync(join(folder, name))));
  expect(() => loadModel(folder)).toThrow(cause);
});

test('an export that was copied without its weights says that they are missing', () => {
  const folder = scratch();
  cpSync(FIXTURE, folder, { recursive: true });
  rmSync(join(folder, 'weights.bin'));
  expect(() => loadModel(folder)).toThrow(`${join(folder, 'weights.bin')} is missing`);
});
