import * as tf from '@tensorflow/tfjs';
import { beforeAll, expect, test } from 'vitest';
import { backendReady } from '../../src/device/tf/backend.ts';
import { gather, matMul, maxAlong } from '../../src/device/tf/operations.ts';
import { relativeDistance } from '../support/samples.ts';

beforeAll(backendReady);

const random = (...shape) => tf.randomUniform(shape, -1, 1, 'float32', shape.length + shape[0]);
const gradientsOf = (operation, inputs) =>
  tf
    .grads((...each) => tf.sum(tf.square(operation(...each))))(inputs)
    .flatMap((gradient) => [...gradient.dataSync()]);

test.each([[[]], [[2]]])('a matrix product with the leading axes %j has the gradients of the stock one', (leading) => {
  const inputs = [random(...leading, 3, 5), random(...leading, 5, 4)];
  expect(relativeDistance(gradientsOf(matMul, inputs), gradientsOf(tf.matMul, inputs))).toBeLessThan(1e-5);
});

test("a table's row gets the gradient of every place that reads it", () => {
  const rows = tf.tensor([[2, 0, 2]]);
  expect(gradientsOf((table) => gather(table, rows, 0), [tf.tensor([[1], [2], [3]])])).toEqual([2, 0, 12]);
});

test('ties share the gradient of a maximum', () => {
  expect(gradientsOf((x) => maxAlong(x, 1), [tf.tensor([[3, 1, 3]])])).toEqual([3, 0, 3]);
});
