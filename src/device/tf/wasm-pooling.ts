// Mends the gradient of max pooling on wasm. TF.js's kernel finds no maximum in a window without a positive number.

import '@tensorflow/tfjs-backend-wasm';
import * as tf from './tfjs.ts';

const stock = tf.getKernel(tf.MaxPoolGrad, 'wasm');
tf.unregisterKernel(tf.MaxPoolGrad, 'wasm');
tf.registerKernel({
  ...stock,
  kernelFunc({ inputs, ...rest }): tf.TensorInfo | tf.TensorInfo[] {
    // Raising all numbers alike leaves each maximum in its place.
    const given = inputs.input as tf.Tensor;
    const input = tf.tidy(() => tf.add(tf.sub(given, tf.min(given)), 1));
    const gradient = stock.kernelFunc({ ...rest, inputs: { ...inputs, input } });
    input.dispose();
    return gradient;
  },
});
