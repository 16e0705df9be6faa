import * as tf from '@tensorflow/tfjs';
import * as ort from 'onnxruntime-web';
import { beforeAll, describe, expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { createEvaluator } from '../../src/device/evaluators.ts';
import { backendReady, useBackend } from '../../src/device/tf/backend.ts';
import { evaluateWhole, tensorEvaluator } from '../../src/device/tf/evaluator.ts';
import { graphGradients } from '../../src/device/tf/gradients.ts';
import { encode } from '../../src/env/encoding.ts';
import {
  isOver,
  legalActions,
  legalMask,
  piecesPlaced,
  play,
  safeActions,
  sensibleActions,
  winningActions,
} from '../../src/env/position.ts';
import { mapAction, mapPosition, randomSymmetry } from '../../src/env/symmetry.ts';
import { encodeOnnx } from '../../src/model/formats/onnx.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { splitWeights } from '../../src/model/network.ts';
import { NETWORKS } from '../../src/model/networks/index.ts';
import { predictWith } from '../../src/players/search.ts';
import { Solver } from '../../src/solver/solver.ts';
import { untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';
import {
  evaluateAll,
  largestDifference,
  mixedPositions,
  packAll,
  randomSamples,
  relativeDistance,
} from '../support/samples.ts';

const LOSS_WEIGHTS = { value: 1, actionValues: 0.5 };
const positions = mixedPositions('advanced', 30);
const latePositions = [1, 2, 3, 4].map((seed) => safePosition('advanced', 20 + (seed % 2), seed));

const lastTurns = [1, 2, 3, 4, 5, 6]
  .map((seed) => safePosition('advanced', 27, seed))
  .flatMap((position) => legalActions(position).map((action) => play(position, action)))
  .flatMap((position) => legalActions(position).map((action) => play(position, action)))
  .flatMap((position) => legalActions(position).map((action) => play(position, action)));
const isDecided = (position) =>
  winningActions(position).length > 0 || safeActions(position).length === 0 || piecesPlaced(position) === 15;
const decided = [...mixedPositions('advanced', 100), ...lastTurns].filter(
  (position) => !isOver(position) && isDecided(position),
);

beforeAll(backendReady);

describe.each(Object.keys(NETWORKS))('the %s network', (type) => {
  const model = untrainedModel('advanced', type);
  const snapshot = snapshotOf(model);

  test('masks illegal actions, and its chances sum to 1', async () => {
    const out = evaluateAll(await createEvaluator(model), positions);
    for (const [index, position] of positions.entries()) {
      const row = [...out.subarray(35 * index, 35 * index + 35)];
      expect(row.slice(0, 32).map((logit) => Number(logit !== -1e9))).toEqual([...legalMask(position)]);
      expect(row[32] + row[33] + row[34]).toBeCloseTo(1, 5);
    }
  });

  test('takes a win at once, favours a safe action, and knows the value of a decided position', async () => {
    const evaluator = await createEvaluator(model);
    const solver = new Solver({ memoryMb: 1 });
    const values = new Set();
    for (const position of [...positions, ...decided]) {
      const { policy, win, draw, loss } = await predictWith(evaluator, position);
      expect(sensibleActions(position)).toContain(policy.indexOf(Math.max(...policy)));
      if (!isDecided(position)) continue;
      values.add(solver.value(position));
      expect([win, draw, loss]).toEqual([...'WDL'].map((mark) => Number(mark === solver.value(position))));
    }
    expect(values.size).toBe(3);
  });

  test('gives a position the same bits alone as in a batch', async () => {
    const evaluator = await createEvaluator(model);
    expect(positions.flatMap((position) => [...evaluateAll(evaluator, [position])])).toEqual([
      ...evaluateAll(evaluator, positions),
    ]);
  });

  test('is symmetric exactly if it says so', async () => {
    const evaluator = await createEvaluator(model);
    const random = createRandom('symmetry');
    const gaps = positions.map((position) => {
      const symmetry = randomSymmetry(position.rules, random);
      const [plain, mapped] = [position, mapPosition(symmetry, position)].map((each) => evaluateAll(evaluator, [each]));
      const logits = legalActions(position).map((action) =>
        Math.abs(plain[action] - mapped[mapAction(symmetry, action)]),
      );
      return Math.max(...logits, largestDifference(plain.subarray(32), mapped.subarray(32)));
    });
    expect(Math.max(...gaps) < 1e-4).toBe(NETWORKS[type].symmetric);
  });

  test('has the gradients of the cpu back end, and leaks no tensor', async () => {
    const samples = randomSamples(latePositions);
    await graphGradients(snapshot, samples, LOSS_WEIGHTS);
    const tensors = tf.memory().numTensors;
    const onWasm = await graphGradients(snapshot, samples, LOSS_WEIGHTS);
    expect(tf.memory().numTensors).toBe(tensors);
    await useBackend('cpu');
    const onCpu = (await graphGradients(snapshot, samples, LOSS_WEIGHTS)).gradients;
    await useBackend('wasm');
    expect(relativeDistance(onWasm.gradients, onCpu)).toBeLessThan(1e-3);
  });

  test('has the same gradients and evaluations in one padded batch as in several', async () => {
    const mixed = [18, 21, 22, 25].map((actions) => safePosition('advanced', actions, actions));
    const samples = randomSamples(mixed);
    const [whole, split] = await Promise.all(
      ['whole', 'split'].map(async (batching) => ({
        ...(await graphGradients(snapshot, samples, LOSS_WEIGHTS, batching)),
        out:
          batching === 'whole'
            ? await evaluateWhole(snapshot, packAll(mixed))
            : (await tensorEvaluator(snapshot)).evaluate(packAll(mixed)),
      })),
    );
    expect(relativeDistance(whole.gradients, split.gradients)).toBeLessThan(1e-4);
    expect(largestDifference(whole.out, split.out)).toBeLessThan(1e-4);
  });

  test('runs in ONNX Runtime as `predict` does, at any batch size', async () => {
    const evaluator = await createEvaluator(model);
    ort.env.wasm.numThreads = 1;
    const session = await ort.InferenceSession.create(encodeOnnx(model));
    expect([session.inputNames, session.outputNames]).toEqual([
      ['state'],
      ['policy', 'value', ...({ questions: ['actions'], gnn: ['actions', 'turns'] }[NETWORKS[type].method] ?? [])],
    ]);
    for (const batch of [positions, positions.slice(0, 1), decided]) {
      const planes = Float32Array.from(batch.flatMap((position) => [...encode(position)]));
      const { policy, value } = await session.run({ state: new ort.Tensor(planes, [batch.length, 8, 4, 4]) });
      for (const [at, position] of batch.entries()) {
        const logits = [...policy.data.subarray(32 * at, 32 * at + 32)];
        const odds = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
        const chances = [
          ...odds.map((each) => each / odds.reduce((a, b) => a + b)),
          ...value.data.subarray(3 * at, 3 * at + 3),
        ];
        const { policy: expected, win, draw, loss } = await predictWith(evaluator, position);
        expect(largestDifference(chances, [...expected, win, draw, loss])).toBeLessThan(1e-4);
        expect(logits.map((logit) => Number(logit !== -1e9))).toEqual([...legalMask(position)]);
      }
    }
    await session.release();
  });
});

test('extreme logits on illegal actions do not move the loss', async () => {
  const snapshot = snapshotOf(untrainedModel('advanced', 'resnet'));
  const samples = randomSamples([latePositions[1], latePositions[3]]);
  const weights = snapshot.weights.slice();
  // These positions give, and the second half of the policy layer places.
  const policyLayer = splitWeights(snapshot.network, weights).get('policy');
  policyLayer.fill(1e6, policyLayer.length / 2);
  const [extreme, plain] = await Promise.all(
    [weights, snapshot.weights].map((each) => graphGradients({ ...snapshot, weights: each }, samples, LOSS_WEIGHTS)),
  );
  expect(plain.losses.policy).toBeGreaterThan(0);
  expect(extreme.losses).toEqual(plain.losses);
});
