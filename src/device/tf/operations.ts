// The operations whose stock form in TF.js is several times slower than the back end can be, or has a wrong gradient.

import * as tf from './tfjs.ts';

const NATIVE_OPERATION = 'QuartoZeroNativeOperation';

type NativeType = 'TF_FLOAT' | 'TF_INT32';

interface NativeBackend {
  readonly binding: Readonly<Record<'TF_ATTR_TYPE' | 'TF_ATTR_BOOL' | NativeType, number>>;
  executeSingleOutput(name: string, attributes: object[], inputs: unknown[]): tf.Tensor;
}

tf.registerKernel({
  kernelName: NATIVE_OPERATION,
  backendName: 'tensorflow',
  kernelFunc({ inputs, attrs: { operation, ...settings } = {}, backend }): tf.Tensor {
    const native = backend as NativeBackend;
    const { binding } = native;
    const attributes = Object.entries(settings).map(([name, value]) =>
      typeof value === 'boolean'
        ? { name, type: binding.TF_ATTR_BOOL, value }
        : { name, type: binding.TF_ATTR_TYPE, value: binding[value as NativeType] },
    );
    return native.executeSingleOutput(String(operation), attributes, Object.values(inputs));
  },
});

/** Calls an operation of TensorFlow itself. */
function runNatively(operation: string, inputs: tf.NamedTensorMap, settings: tf.NamedAttrMap): tf.Tensor {
  return tf.engine().runKernel(NATIVE_OPERATION, inputs, { operation, ...settings });
}

function onNative(): boolean {
  return tf.getBackend() === 'tensorflow';
}

function onWasm(): boolean {
  return tf.getBackend() === 'wasm';
}

export function onWebGpu(): boolean {
  return tf.getBackend() === 'webgpu';
}

/** Gives `forward` the gradient that `backward` computes, from the output's gradient, the inputs and the output. */
export function withGradient(
  inputs: readonly tf.Tensor[],
  forward: () => tf.Tensor,
  backward: (dy: tf.Tensor, saved: tf.Tensor[]) => tf.Tensor[],
): tf.Tensor {
  if (!tf.engine().isTapeOn()) return forward();
  return tf.customGrad((...args) => {
    const value = forward();
    (args.at(-1) as tf.GradSaveFunc)([...inputs, value]);
    return { value, gradFunc: backward };
  })(...inputs);
}

function flip(matrices: tf.Tensor): tf.Tensor {
  const axes = [...matrices.shape.keys()];
  return tf.transpose(matrices, [...axes.slice(0, -2), ...axes.slice(-2).reverse()]);
}

/** Natively, TF.js treats two matrices as a batch. On wasm, its transpose flags cost more than transposing first. */
export function matrixProduct(a: tf.Tensor, b: tf.Tensor, flipped?: 'first' | 'second'): tf.Tensor {
  const [first, second] = [flipped === 'first', flipped === 'second'];
  if (onNative() && a.rank === 2)
    return runNatively('MatMul', { a, b }, { T: 'TF_FLOAT', transpose_a: first, transpose_b: second });
  return onWasm() ? tf.matMul(first ? flip(a) : a, second ? flip(b) : b) : tf.matMul(a, b, first, second);
}

export function matMul(left: tf.Tensor, right: tf.Tensor): tf.Tensor {
  return withGradient(
    [left, right],
    () => matrixProduct(left, right),
    (dy, [a, b]) => [matrixProduct(dy, b, 'second'), matrixProduct(a, dy, 'first')],
  );
}

/** Natively, TF.js reads the indices back to check them. Its gradient takes a pass for every row of the table. */
export function gather(table: tf.Tensor, indices: tf.Tensor, axis: number): tf.Tensor {
  const types = { Tparams: 'TF_FLOAT', Tindices: 'TF_INT32', Taxis: 'TF_INT32' };
  const { shape } = table;
  function forward(): tf.Tensor {
    const whole = tf.cast(indices, 'int32');
    if (!onNative()) return tf.gather(table, whole, axis);
    return runNatively('GatherV2', { table, whole, axis: tf.scalar(axis, 'int32') }, types);
  }
  return withGradient([table, indices], forward, (dy, [, rows]) => {
    if (axis !== 0) throw new Error('"gather" has a gradient along the first axis only');
    const places = tf.cast(tf.reshape(rows, [-1, 1]), 'int32');
    return [tf.scatterND(places, tf.reshape(dy, [-1, ...shape.slice(1)]), shape), tf.zerosLike(rows)];
  });
}

/** Gives 1 where they are equal, and otherwise 0. */
export function equalAsFloat(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  function forward(): tf.Tensor {
    // On wasm, a comparison that broadcasts costs many times what this arithmetic does.
    if (onWasm()) return tf.sub(1, tf.abs(tf.sign(tf.sub(a, b))));
    const flags = tf.cast(tf.equal(a, b), 'float32');
    // On WebGPU the cast keeps its integers, which breaks what comes next (TF.js issue 8638).
    return onWebGpu() ? tf.relu(flags) : flags;
  }
  return withGradient([a, b], forward, (_, saved) => saved.slice(0, 2).map((x) => tf.zerosLike(x)));
}

/** The stock gradient sends a whole tensor of ones to the device. */
export function sumAlong(values: tf.Tensor, axis: number): tf.Tensor {
  const repeats = values.shape.map((length, each) => (each === axis ? length : 1));
  return withGradient(
    [values],
    () => tf.sum(values, axis, true),
    (dy) => [tf.tile(dy, repeats)],
  );
}

/** Symmetric positions are full of ties. They share the gradient here, where TF.js would give each all of it. */
export function maxAlong(values: tf.Tensor, axis: number): tf.Tensor {
  return withGradient(
    [values],
    () => tf.max(values, axis, true),
    (dy, [x, top]) => {
      const reached = equalAsFloat(x, top);
      return [tf.mul(reached, tf.div(dy, tf.sum(reached, axis, true)))];
    },
  );
}

/** Gives a tensor's numbers, and disposes of it. */
export function readOnce(tensor: tf.Tensor): Promise<Float32Array> {
  return tensor.data<'float32'>().finally(() => tensor.dispose());
}

/** Registers an operation of our own with a back end, and gives a function that calls it through TF.js. */
export function ownOperation<Settings extends object>(
  backendName: string,
  kernelName: string,
  run: (inputs: tf.NamedTensorInfoMap, settings: Settings) => tf.TensorInfo[],
): (inputs: tf.NamedTensorMap, settings: Settings) => tf.Tensor[] {
  tf.registerKernel({ kernelName, backendName, kernelFunc: ({ inputs, attrs }) => run(inputs, attrs as Settings) });
  return (inputs, settings) => tf.engine().runKernel(kernelName, inputs, settings as tf.NamedAttrMap);
}
