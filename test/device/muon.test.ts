import * as tf from '@tensorflow/tfjs';
import { SingularValueDecomposition } from 'ml-matrix';
import { beforeAll, expect, test } from 'vitest';
import { backendReady } from '../../src/device/tf/backend.ts';
import { orthogonalised, orthogonalisedAtOnce } from '../../src/device/tf/muon.ts';
import { Optimizer } from '../../src/device/tf/optimizer.ts';
import { splitWeights } from '../../src/model/network.ts';
import { freshState } from '../../src/model/optimizer.ts';
import { untrainedModel } from '../support/models.ts';
import { relativeDistance } from '../support/samples.ts';

beforeAll(backendReady);

test.each([
  [16, 48],
  [112, 16],
  [20, 36],
])('a step for a %i by %i matrix has even singular values, fused or not', (rows, columns) => {
  // One direction is far stronger than the others, as in a real gradient.
  const matrix = tf.add(tf.randomNormal([rows, columns], 0, 1, 'float32', 1), 5);
  const step = orthogonalised(matrix);
  const { diagonal } = new SingularValueDecomposition(step.arraySync(), { autoTranspose: true });
  expect(Math.max(...diagonal) / Math.min(...diagonal)).toBeLessThan(2);
  expect(tf.sqrt(tf.mean(tf.square(step))).arraySync()).toBeCloseTo(0.2, 1);
  const [fused] = orthogonalisedAtOnce({ matrix }, { rows, columns });
  expect(relativeDistance(fused.dataSync(), step.dataSync())).toBeLessThan(1e-3);
});

test.each([
  ['relational', 'round1/cellTraits/matrix', ['cells/table', 'round1/lineTraits/table', 'gives/matrix', 'gives/bias']],
  ['resnet', 'block1/first/filter', ['stem/bias', 'value']],
])('in %s, Muon takes %s and leaves tables, biases and thin matrices to AdamW', async (type, taken, left) => {
  const { info, weights } = untrainedModel('standard', type);
  const gradient = tf.randomNormal([weights.length], 0, 1, 'float32', 1);
  const tensors = tf.memory().numTensors;
  const moved = {};
  for (const name of ['adamw', 'muon']) {
    const settings = { optimizer: name, weightDecay: 0, gradientClip: 1, averagingSteps: 1 };
    const optimizer = new Optimizer(info.network, settings, freshState(weights));
    await optimizer.step(gradient, 1, 1);
    moved[name] = splitWeights(info.network, (await optimizer.state()).weights);
    optimizer.dispose();
  }
  for (const name of left) expect(moved.muon.get(name), name).toEqual(moved.adamw.get(name));
  expect(moved.muon.get(taken)).not.toEqual(moved.adamw.get(taken));
  expect(tf.memory().numTensors).toBe(tensors);
});
