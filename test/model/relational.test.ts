import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { backendReady, useBackend } from '../../src/device/tf/backend.ts';
import { tensorEvaluator } from '../../src/device/tf/evaluator.ts';
import { gradientTensors, graphGradients } from '../../src/device/tf/gradients.ts';
import { graphRunner } from '../../src/device/tf/graph-runner.ts';
import { pack } from '../../src/env/packed.ts';
import { legalActions } from '../../src/env/position.ts';
import { boardSymmetries, mapAction, mapPosition, PIECE_SYMMETRIES } from '../../src/env/symmetry.ts';
import { actionChancesAt } from '../../src/mcts/evaluator.ts';
import { kernelEvaluator } from '../../src/model/kernels.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { splitWeights } from '../../src/model/network.ts';
import { untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';
import { largestDifference, mixedPositions, packAll, randomSamples, relativeDistance } from '../support/samples.ts';

beforeAll(backendReady);

describe.each([
  ['standard', { width: 32, depth: 3 }],
  ['advanced', { width: 96, depth: 2 }],
])('the fused operations under the %s rules, %o', (rules, size) => {
  const snapshot = snapshotOf(untrainedModel(rules, 'relational', size));

  test('give the outputs of their twin of stock operations, and the kernel gives theirs', async () => {
    const states = packAll(mixedPositions(rules, 12));
    const fused = (await tensorEvaluator(snapshot)).evaluate(states);
    expect(largestDifference(kernelEvaluator(snapshot).evaluate(states), fused)).toBeLessThan(1e-5);
    await useBackend('cpu');
    const stock = (await tensorEvaluator(snapshot)).evaluate(states);
    await useBackend('wasm');
    expect(largestDifference(fused, stock)).toBeLessThan(1e-4);
  });

  test('give its losses, and its gradient for every parameter', async () => {
    const samples = randomSamples(mixedPositions(rules, 40));
    const lossWeights = { value: 0.7, actionValues: 2 };
    const fused = await graphGradients(snapshot, samples, lossWeights);
    const twin = graphRunner(snapshot.network, snapshot.condition);
    const [gradients, losses] = tf.tidy(() =>
      Object.values(gradientTensors(twin, tf.tensor(snapshot.weights), samples, lossWeights, 'whole')).map((sum) =>
        sum.dataSync(),
      ),
    );
    expect(relativeDistance(Object.values(fused.losses), losses)).toBeLessThan(1e-5);
    const parts = splitWeights(snapshot.network, fused.gradients);
    for (const [name, part] of splitWeights(snapshot.network, gradients)) {
      expect(relativeDistance(parts.get(name), part), name).toBeLessThan(2e-3);
    }
  });
});

// Every symmetry is one of the board followed by one of the pieces.
test.each(['standard', 'advanced'])('every symmetry of the %s game commutes with it', (rules) => {
  const evaluator = kernelEvaluator(snapshotOf(untrainedModel(rules, 'relational')));
  const [boards, [same]] = [boardSymmetries(rules), PIECE_SYMMETRIES];
  const symmetries = [
    ...boards.map((cells) => ({ cells, pieces: same })),
    ...PIECE_SYMMETRIES.map((pieces) => ({ cells: same, pieces })),
  ];
  for (const position of [13, 16].map((actions) => safePosition(rules, actions, 1))) {
    function outputsUnder(symmetry) {
      const row = evaluator.evaluate(pack(mapPosition(symmetry, position)));
      const actions = legalActions(position).map((action) => mapAction(symmetry, action));
      return [
        ...row.subarray(32, 35),
        ...actions.flatMap((action) => [
          row[action],
          ...row.subarray(actionChancesAt(action), actionChancesAt(action + 1)),
        ]),
      ];
    }
    const plain = outputsUnder({ cells: same, pieces: same });
    expect(new Set(plain).size).toBeGreaterThan(20);
    expect(Math.max(...symmetries.map((symmetry) => largestDifference(outputsUnder(symmetry), plain)))).toBeLessThan(
      1e-4,
    );
  }
});
