// Registers an operation of our own with one of TF.js's back ends.

import * as tf from './tfjs.ts';

/** Gives a function that calls it through TF.js. */
export function ownOperation<Settings extends object>(
  backendName: string,
  kernelName: string,
  run: (inputs: tf.NamedTensorInfoMap, settings: Settings) => tf.TensorInfo[],
): (inputs: tf.NamedTensorMap, settings: Settings) => tf.Tensor[] {
  tf.registerKernel({ kernelName, backendName, kernelFunc: ({ inputs, attrs }) => run(inputs, attrs as Settings) });
  return (inputs, settings) => tf.engine().runKernel(kernelName, inputs, settings as tf.NamedAttrMap);
}
