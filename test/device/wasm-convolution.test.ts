import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { useBackend } from '../../src/device/tf/backend.ts';
import '../../src/device/tf/wasm-convolution.ts';
import { relativeDistance } from '../support/samples.ts';

const CONVOLUTIONS = { conv2d: tf.conv2d, depthwiseConv2d: tf.depthwiseConv2d };

test.each([
  ['conv2d', [3, 3, 3, 2], 1, 'same'],
  ['conv2d', [2, 3, 3, 4], 2, 'same'],
  ['conv2d', [1, 4, 3, 2], 1, 'valid'],
  ['depthwiseConv2d', [3, 2, 3, 2], 1, 'same'],
  ['depthwiseConv2d', [2, 2, 3, 1], 2, 'valid'],
])(
  "the gradients of %s with the filter %j, stride %i and %s padding are those of TF.js's cpu",
  async (name, shape, stride, pad) => {
    async function gradientsOn(backend) {
      await useBackend(backend);
      const inputs = [[2, 5, 4, 3], shape].map((each, seed) => tf.randomUniform(each, -1, 1, 'float32', seed + 1));
      const loss = (x, filter) => tf.sum(tf.square(CONVOLUTIONS[name](x, filter, stride, pad)));
      return tf
        .grads(loss)(inputs)
        .map((gradient) => gradient.dataSync());
    }
    const [wanted, found] = [await gradientsOn('cpu'), await gradientsOn('wasm')];
    for (const index of [0, 1]) expect(relativeDistance(found[index], wanted[index])).toBeLessThan(1e-5);
  },
);
