import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { bytesOf, checksumOf } from '../../src/base/bytes.ts';
import { loadConfig } from '../../src/config/load.ts';
import { backendReady } from '../../src/device/tf/backend.ts';
import { tensorEvaluator } from '../../src/device/tf/evaluator.ts';
import { graphGradients } from '../../src/device/tf/gradients.ts';
import { parsePosition } from '../../src/env/notation.ts';
import { pack } from '../../src/env/packed.ts';
import { fullGame, RULE_SETS } from '../../src/env/rules.ts';
import { decodeModel, encodeModel } from '../../src/model/formats/model-file.ts';
import { kernelEvaluator } from '../../src/model/kernels.ts';
import { splitWeights } from '../../src/model/network.ts';
import { firstCodes } from '../../src/model/networks/turns/features/counting.ts';
import { featuresOf } from '../../src/model/networks/turns/features/definitions.ts';
import { ROWS, rowsByCode } from '../../src/model/networks/turns/features/vocabulary.ts';
import { codeFinder } from '../../src/model/networks/turns/kernel.ts';
import {
  CHUNK,
  createWorkspace,
  SLICES,
  vectorOf,
  WorkspaceThread,
} from '../../src/model/networks/turns/learning/shared.ts';
import { freshState, stepFactors } from '../../src/model/optimizer.ts';
import { untrainedModel } from '../support/models.ts';
import { plainOptimizer } from '../support/optimizer.ts';
import { safePosition, safePositions } from '../support/positions.ts';
import { evaluateAll, largestDifference, mixedPositions, randomSamples, relativeDistance } from '../support/samples.ts';

beforeAll(backendReady);

/** The fields of each feature that a position has, by the feature's name. */
function describePosition(text) {
  const features = featuresOf('standard');
  const firsts = firstCodes(features);
  const described = {};
  for (const code of codeFinder(fullGame('standard'))(pack(parsePosition(text)))) {
    const index = firsts.findLastIndex((first) => first <= code);
    let rest = code - firsts[index];
    const fields = {};
    for (const [field, size] of Object.entries(features[index].sizes).reverse()) {
      fields[field] = rest % size;
      rest = Math.floor(rest / size);
    }
    described[features[index].name] = [...(described[features[index].name] ?? []), fields];
  }
  return described;
}

test('features mean what their names say', () => {
  // The top row is hot for tall and for solid, so the four short hollow pieces are safe, and d1 would free all 13.
  const described = describePosition('135./..../..../.... -');
  expect(described.stage).toEqual([{ emptyCells: 13, safePieces: 4 }]);
  expect(described['safe piece']).toHaveLength(4);
  expect(described['threatened cell']).toEqual([{ safeIfBlocked: 8, heatingBlockers: 0, safeIfHeated: 4 }]);
  expect(described['empty cell'].filter(({ threatened }) => threatened)).toHaveLength(1);
  expect(described['empty cell']).toHaveLength(13);
  expect(described['pair of traits']).toEqual([
    { firstUrgency: 2, secondUrgency: 2, opposites: 0, sharedCells: 2, withNeither: 4, withFirst: 1 },
  ]);
  expect([described['warm line'], described['cool line'].length]).toEqual([undefined, 4]);
});

test.each(RULE_SETS)('the %s vocabulary was made for these features', (rules) => {
  const rows = rowsByCode(rules);
  expect(Math.max(...rows)).toBeLessThan(ROWS);
  const codesOf = codeFinder(fullGame(rules));
  const positions = fc.sample(safePositions(0, 26, fc.constant(rules)), { numRuns: 200, seed: 1 });
  const met = positions.flatMap((position) => [...codesOf(pack(position))]);
  const shared = met.filter((code) => rows[code] < featuresOf(rules).length);
  expect(shared.length / met.length).toBeLessThan(0.02);
});

// The features' version follows their names and sizes alone, so it would not notice a field that changed its meaning.
test.each([
  ['standard', 'ff1b842e'],
  ['advanced', 'fc3f48fb'],
])('positions keep the features that stored %s models were trained with', (rules, checksum) => {
  const codesOf = codeFinder(fullGame(rules));
  const positions = Array.from({ length: 700 }, (_, seed) => safePosition(rules, 2 * (seed % 14), seed));
  const codes = Uint16Array.from(positions.flatMap((position) => [...codesOf(pack(position))]));
  expect(checksumOf(bytesOf(codes))).toBe(checksum);
});

test('a model of other features is refused', () => {
  const files = encodeModel(untrainedModel('standard', 'turns'));
  const json = files['model.json'].replace(/"featuresVersion": "\w+"/, '"featuresVersion": "0"');
  expect(() => decodeModel(json, files['weights.bin'])).toThrow(/version "0" of the turns network's features/);
});

describe.each([
  ['standard', 4, { width: 64, depth: 1 }],
  ['advanced', 4, { width: 32, depth: 2 }],
  ['standard', 2, { width: 96, depth: 3 }],
])('the kernels for the %s rules, %i attributes, %o', (rules, attributes, size) => {
  const { info, weights } = untrainedModel(rules, 'turns', size);
  const snapshot = { network: info.network, condition: { rules, attributes }, weights };

  test('evaluate as TF.js does', async () => {
    const positions = mixedPositions(rules, 16);
    const reference = evaluateAll(await tensorEvaluator(snapshot), positions);
    expect(
      largestDifference(evaluateAll(kernelEvaluator(snapshot), positions, snapshot.condition), reference),
    ).toBeLessThan(1e-4);
  });

  test('find the loss, the gradients and the step that TF.js does', async () => {
    const count = CHUNK + 13;
    const samples = randomSamples(mixedPositions(rules, count));
    const training = { batchSize: count, gradientClip: 0.05, weightDecay: 0.05, averagingSteps: 100 };
    const settings = loadConfig({ network: info.network, training }).config.training;
    const workspace = createWorkspace(info.network, snapshot.condition, settings, freshState(weights), 1);
    const thread = new WorkspaceThread(workspace, snapshot.condition, 0);
    for (const [chunk, length] of [CHUNK, 13].entries()) {
      thread.samples.set(samples.subarray(12 * CHUNK * chunk, 12 * CHUNK * (chunk + 1)));
      thread.learnChunk(chunk, length, 0.7);
    }
    for (let slice = 0; slice < SLICES; slice++) thread.sumSlice(slice);
    const gradients = vectorOf(workspace, 'gradients').slice();
    const graph = await graphGradients(snapshot, samples, { value: 0.7, actionValues: 1 });
    expect(thread.loss()).toBeCloseTo(graph.losses.value, 2);
    const parts = splitWeights(info.network, gradients);
    for (const [name, part] of splitWeights(info.network, graph.gradients)) {
      expect(relativeDistance(parts.get(name), part), name).toBeLessThan(1e-3);
    }

    const factors = stepFactors(settings, 1, 0.3, { samples: count, squares: thread.squares() });
    for (let part = 0; part < SLICES; part++) thread.stepPart(part, factors);
    const optimizer = plainOptimizer(info.network, settings, weights);
    optimizer.step(gradients, count, 0.3);
    const { preconditioners: _, ...vectors } = optimizer.state;
    for (const [name, vector] of Object.entries(vectors)) {
      expect(relativeDistance(vectorOf(workspace, name), vector), name).toBeLessThan(1e-4);
    }
    expect(relativeDistance(vectors.weights, weights)).toBeGreaterThan(1e-2);
  });
});
