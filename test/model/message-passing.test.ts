import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { backendReady } from '../../src/device/tf/backend.ts';
import { tensorEvaluator } from '../../src/device/tf/evaluator.ts';
import { fusedHeads } from '../../src/device/tf/fused-runner.ts';
import { graphGradients } from '../../src/device/tf/gradients.ts';
import { encode } from '../../src/env/encoding.ts';
import { pack } from '../../src/env/packed.ts';
import { legalActions, play } from '../../src/env/position.ts';
import { boardSymmetries, mapAction, mapPosition, PIECE_SYMMETRIES } from '../../src/env/symmetry.ts';
import { actionChancesAt } from '../../src/mcts/evaluator.ts';
import { methodOf } from '../../src/methods/index.ts';
import { kernelEvaluator } from '../../src/model/kernels.ts';
import { FusedNetwork } from '../../src/model/message-passing/fused.ts';
import { snapshotOf } from '../../src/model/model.ts';
import { messagePassingOf, splitWeights } from '../../src/model/network.ts';
import { untrainedModel } from '../support/models.ts';
import { safePosition } from '../support/positions.ts';
import { largestDifference, mixedPositions, packAll, randomSamples, relativeDistance } from '../support/samples.ts';

beforeAll(backendReady);

const LOSS_WEIGHTS = { value: 0.7, actionValues: 2 };

/** Positions of every stage, and one that is followed by each of its gives, as in the samples of gnn. */
function positionsOf(rules, count) {
  const giving = safePosition(rules, 16, 3);
  return [...mixedPositions(rules, count), giving, ...legalActions(giving).map((action) => play(giving, action))];
}

describe.each([
  ['gnn', 'standard', 4, { width: 32, depth: 2 }],
  ['gnn', 'advanced', 2, { width: 96, depth: 1 }],
  ['relational', 'advanced', 4, { width: 32, depth: 2 }],
])('the fused operations of %s under the %s rules with %i attributes, %o,', (type, rules, attributes, size) => {
  const { info, weights } = untrainedModel(rules, type, size);
  const snapshot = {
    network: info.network,
    condition: { rules, attributes },
    weights,
  };
  const stock = { ...snapshot, network: { ...snapshot.network, isStock: true } };

  test('give the outputs of stock operations, and the kernel gives theirs', async () => {
    const states = packAll(positionsOf(rules, 12));
    const fused = (await tensorEvaluator(snapshot)).evaluate(states);
    expect(kernelEvaluator(snapshot).evaluate(states)).toEqual(fused);
    expect(largestDifference(fused, (await tensorEvaluator(stock)).evaluate(states))).toBeLessThan(1e-4);
  });

  test('give their losses, and their gradient for every parameter', async () => {
    const samples = randomSamples(positionsOf(rules, size.width > 32 ? 3 : 12));
    const [fused, wanted] = await Promise.all(
      [snapshot, stock].map((each) => graphGradients(each, samples, LOSS_WEIGHTS)),
    );
    expect(relativeDistance(Object.values(fused.losses), Object.values(wanted.losses))).toBeLessThan(1e-5);
    const parts = splitWeights(snapshot.network, fused.gradients);
    for (const [name, part] of splitWeights(snapshot.network, wanted.gradients)) {
      expect(relativeDistance(parts.get(name), part), name).toBeLessThan(2e-3);
    }
  });
});

test('tf.variableGrads over the state tensor, with a loss of stock operations, gives the gradient that training uses', async () => {
  const snapshot = snapshotOf(untrainedModel('standard', 'gnn'));
  const positions = positionsOf('standard', 6);
  const samples = randomSamples(positions);
  const targets = methodOf(snapshot.network).targetsOf(samples, LOSS_WEIGHTS);
  const fused = new FusedNetwork(messagePassingOf(snapshot.network), snapshot.condition);
  const state = tf.tensor(
    positions.flatMap((position) => [...encode(position)]),
    [positions.length, 8, 4, 4],
  );
  const weights = tf.variable(tf.tensor(snapshot.weights));
  const { grads } = tf.variableGrads(() =>
    tf.addN(
      Object.entries(fusedHeads(fused, state, weights)).map(([name, head]) => {
        const { weight, shares, mask } = targets[name];
        const logits = mask ? head.add(tf.tensor(mask, head.shape).sub(1).mul(1e4)) : head;
        return tf.logSoftmax(logits).mul(tf.tensor(shares, head.shape)).sum().mul(-weight);
      }),
    ),
  );
  const { gradients } = await graphGradients(snapshot, samples, LOSS_WEIGHTS);
  expect(relativeDistance(grads[weights.name].dataSync(), gradients)).toBeLessThan(1e-4);
});

// Every symmetry is one of the board followed by one of the pieces.
test.each([
  ['gnn', 'standard'],
  ['gnn', 'advanced'],
  ['relational', 'standard'],
])('%s commutes with every symmetry of the %s game', (type, rules) => {
  const evaluator = kernelEvaluator(snapshotOf(untrainedModel(rules, type)));
  const [boards, [same]] = [boardSymmetries(rules), PIECE_SYMMETRIES];
  const symmetries = [
    ...boards.map((cells) => ({ cells, pieces: same })),
    ...PIECE_SYMMETRIES.map((pieces) => ({ cells: same, pieces })),
  ];
  for (const position of [9, 12].map((actions) => safePosition(rules, actions, 1))) {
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
    expect(new Set(plain).size).toBeGreaterThan(8);
    expect(Math.max(...symmetries.map((symmetry) => largestDifference(outputsUnder(symmetry), plain)))).toBeLessThan(
      1e-4,
    );
  }
});
