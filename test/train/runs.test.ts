import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { beforeAll, expect, test } from 'vitest';
import { PHASES } from '../../src/env/suite.ts';
import { accuracy } from '../../src/eval/library.ts';
import { readCsv } from '../../src/node/csv.ts';
import { loadModel } from '../../src/store/models.ts';
import { train } from '../../src/train/train.ts';
import { ROOT, scratch } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';
import { loggedIterations, tinyConfig, weightsOf } from '../support/training.ts';

const reference = scratch();
const runIn = (out) => join(out, 'checkpoints', 'custom');

async function trainIn(out, changes, options = {}) {
  const warnings = [];
  const onEvent = (event) => event.type === 'warning' && warnings.push(event.message);
  return { ...(await train(tinyConfig(changes), { out, workers: 1, onEvent, ...options })), warnings };
}

function copyOfReference() {
  const out = scratch();
  cpSync(reference, out, { recursive: true });
  return out;
}

beforeAll(() => trainIn(reference, { iterations: 4 }));

test('every iteration keeps its weights, and only the newest two their state', () => {
  const files = (iteration) => readdirSync(join(runIn(reference), String(iteration))).sort();
  expect(files(2)).toEqual(['checkpoint.json', 'model.json', 'weights.bin']);
  expect(files(3)).toEqual([...files(2), 'history.json', 'optimizer.bin', 'replay.bin'].sort());
  const { details } = JSON.parse(readFileSync(join(runIn(reference), '1', 'checkpoint.json'), 'utf8'));
  expect(details).toMatchObject({
    packageVersion: expect.stringMatching(/^\d/),
    config: { seed: 1, search: { simulations: 20, proofs: true } },
  });
});

test('the logged mistakes are those of the net:0 player on the validation suite', async () => {
  const suite = join(ROOT, 'data/validation-standard.tsv');
  const measured = await accuracy(`net:0:${join(runIn(reference), '4')}`, {
    suite,
    positions: tinyConfig().arena.policyPositions,
    workers: 1,
  });
  const row = readCsv(join(reference, 'logs/custom/metrics.csv'))[3];
  for (const phase of PHASES) expect(Number(row[`policy_${phase}`])).toBeCloseTo(100 * measured[phase].rate, 3);
});

test('tensors and the buffer level off', async () => {
  const out = scratch();
  const tensors = [];
  const before = tf.memory().numTensors;
  const onEvent = (event) => event.type === 'iteration' && tensors.push(tf.memory().numTensors);
  const { history } = await trainIn(out, { iterations: 6, network: { type: 'resnet' } }, { onEvent });
  expect([new Set(tensors).size, tf.memory().numTensors, history.at(-1).replay_size]).toEqual([1, before, 150]);
});

test('a run that collapses stops, `best` and `latest` are separate, and pruning keeps both', async () => {
  const out = scratch();
  // Each iteration takes one step, which is so long that a few wreck the shipped model.
  const changes = {
    iterations: 12,
    network: { type: 'turns', width: undefined, depth: undefined },
    training: { learningRate: 0.9, finalLearningRate: 0.9, weightDecay: 1, reuse: 0.01, averagingSteps: 1 },
    arena: { policyPositions: 300 },
    checkpoints: { keepWeights: 1 },
  };
  await expect(trainIn(out, changes, { from: 'shipped' })).rejects.toThrow(/the run has collapsed/);
  const goOn = { ...changes, arena: { ...changes.arena, stopOnCollapse: false } };
  const { best_iteration: best } = (await trainIn(out, goOn)).history.at(-1);
  expect(best).toBeLessThan(11);
  expect(
    readdirSync(runIn(out))
      .map(Number)
      .sort((a, b) => a - b),
  ).toEqual([best, 11, 12]);
  const iterationOf = (path) => loadModel(join(runIn(out), path)).info.run.iteration;
  expect(['', 'best', 'latest', '11'].map(iterationOf)).toEqual([best, best, 12, 11]);
});

test.each(['weights.bin', 'replay.bin', 'checkpoint.json'])(
  'a damaged %s is named, and the checkpoint before it is used',
  async (name) => {
    const out = copyOfReference();
    truncateSync(join(runIn(out), '4', name), 100);
    const told = [];
    expect(loadModel(join(runIn(out), 'latest'), (message) => told.push(message)).info.run.iteration).toBe(
      name === 'replay.bin' ? 4 : 3,
    );
    expect(told).toHaveLength(name === 'replay.bin' ? 0 : 1);
    const { warnings } = await trainIn(out, { iterations: 4 });
    expect(warnings).toEqual([
      expect.stringContaining(`${join(runIn(out), '4')} is damaged: ${name}`),
      expect.stringMatching(/goes back from iteration 4 to iteration 3, .*4\.damaged$/),
    ]);
    expect(weightsOf(out, 'custom', 4)).toBe(weightsOf(reference, 'custom', 4));
    expect(existsSync(join(runIn(out), '4.damaged', name))).toBe(true);
  },
);

test('with no intact state left, the run is refused and left as it is', async () => {
  const out = copyOfReference();
  for (const iteration of ['3', '4']) truncateSync(join(runIn(out), iteration, 'optimizer.bin'), 8);
  await expect(trainIn(out, { iterations: 5 })).rejects.toThrow(/no intact state.*--from/);
  expect(readdirSync(runIn(out)).sort()).toEqual(['1', '2', '3', '4']);
});

test.runIf(existsSync('/dev/full'))('a full disk loses only the iteration in progress', async () => {
  const out = scratch();
  await trainIn(out, { iterations: 3 });
  mkdirSync(join(runIn(out), '4.partial'));
  symlinkSync('/dev/full', join(runIn(out), '4.partial', 'replay.bin'));
  await expect(trainIn(out, { iterations: 4 })).rejects.toThrow(/the disk is full/);
  expect(readdirSync(runIn(out)).sort()).toEqual(['1', '2', '3']);
  await trainIn(out, { iterations: 4 });
  expect(weightsOf(out, 'custom', 4)).toBe(weightsOf(reference, 'custom', 4));
});

test('a cut log line is mended, and no row is doubled', async () => {
  const out = copyOfReference();
  const log = join(out, 'logs', 'custom', 'metrics.csv');
  writeFileSync(log, readFileSync(log, 'utf8').slice(0, -40));
  await trainIn(out, { iterations: 5 });
  expect(loggedIterations(out, 'custom')).toEqual([1, 2, 3, 4, 5]);
});

test('a resume with other learning settings is refused with the differences', async () => {
  const refused = trainIn(copyOfReference(), {
    seed: 2,
    rules: 'advanced',
    network: { depth: 2 },
    arena: { games: 4 },
  });
  await expect(refused).rejects.toThrow(
    /rules: was "standard", is now "advanced"\n {2}seed: was 1, is now 2\n {2}network.depth: was 1, is now 2\nGive --name alone/,
  );
});

test('--from starts a new run from the weights, which must fit the config', async () => {
  const out = scratch();
  const from = join(runIn(reference), '4');
  await expect(trainIn(out, { network: { depth: 2 } }, { from })).rejects.toThrow(
    /network.depth is 1 there and 2 here/,
  );
  await trainIn(out, { iterations: 1, training: { learningRate: 1e-8 } }, { from });
  const [start, next] = [from, runIn(out)].map((path) => loadModel(path).weights);
  expect(next.every((weight, index) => Math.abs(weight - start[index]) < 1e-5)).toBe(true);
  await expect(trainIn(copyOfReference(), {}, { from })).rejects.toThrow(/--from: was not given/);
});

// The loss of `turns` is bounded for as long as its scores are numbers.
test.each([
  ['turns', Number.POSITIVE_INFINITY],
  ['resnet', 1e30],
])('a loss that is not a number stops a run of %s before a checkpoint is written', async (type, factor) => {
  const out = scratch();
  const model = untrainedModel('standard', type, { depth: 1 });
  const from = saveModel({ ...model, weights: model.weights.map((weight) => weight * factor) }, join(out, 'start'));
  await expect(trainIn(out, {}, { from })).rejects.toThrow(/loss is not a number in iteration 1/);
  expect(readdirSync(runIn(out))).toEqual([]);
});

test('a signal ends the run after the iteration in progress', async () => {
  const stop = new AbortController();
  const onEvent = (event) => event.type === 'progress' && stop.abort();
  expect((await trainIn(scratch(), { iterations: 9 }, { onEvent, signal: stop.signal })).history).toHaveLength(1);
});

test('a signal after a checkpoint drops the games that had begun, and the resume gives the same weights', async () => {
  const [cut, whole, stop] = [scratch(), scratch(), new AbortController()];
  const onEvent = (event) => event.type === 'iteration' && stop.abort();
  expect((await trainIn(cut, { iterations: 3 }, { onEvent, signal: stop.signal })).history).toHaveLength(1);
  const runs = [await trainIn(cut, { iterations: 3 }), await trainIn(whole, { iterations: 3 })];
  const [a, b] = runs.map(({ checkpoints }) => loadModel(join(checkpoints, '3')).weights);
  expect(a).toEqual(b);
});

test('a run of format version 1 loads and resumes', async () => {
  const out = scratch();
  cpSync(join(ROOT, 'test/fixtures/checkpoint-v1'), runIn(out), { recursive: true });
  expect(loadModel(runIn(out)).info).toMatchObject({ rules: 'standard', run: { iteration: 1 } });
  const { config } = JSON.parse(readFileSync(join(runIn(out), '1', 'checkpoint.json'), 'utf8')).details;
  const warnings = [];
  const { history } = await train(
    { ...config, iterations: 2 },
    { out, workers: 1, onEvent: (event) => event.type === 'warning' && warnings.push(event) },
  );
  expect([history.map((row) => row.iteration), warnings]).toEqual([[1, 2], []]);
  expect(history[0]).toEqual(
    JSON.parse(readFileSync(join(ROOT, 'test/fixtures/checkpoint-v1/1/history.json'), 'utf8'))[0],
  );
});

test('a missing or foreign checkpoint is refused with the cause', () => {
  const folder = scratch();
  expect(() => loadModel(join(folder, 'nothing'))).toThrow(/no checkpoint or export at/);
  expect(() => loadModel(folder)).toThrow(/not a quarto-zero run/);
  expect(() => loadModel(join(runIn(reference), '9'))).toThrow(/iterations 1 to 4/);
  saveModel(untrainedModel(), folder);
  const json = readFileSync(join(folder, 'model.json'), 'utf8');
  for (const [contents, cause] of [
    ['{"format":"layers-model"}', /not a quarto-zero model/],
    [json.replace('"formatVersion": 1', '"formatVersion": 9'), /needs a newer quarto-zero/],
    [json.replace('"width": 32', '"width": 64'), /weights.bin is damaged/],
  ]) {
    writeFileSync(join(folder, 'model.json'), contents);
    expect(() => loadModel(folder)).toThrow(cause);
  }
});
