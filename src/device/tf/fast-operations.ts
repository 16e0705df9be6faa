// Operations for which TF.js's own way is several times slower than the back end can be.

import { softmaxOfThree } from '../webgpu/chances.ts';
import * as tf from './tfjs.ts';
import { wasmOperation } from './wasm-operation.ts';

const NATIVE_OPERATION = 'QuartoZeroNativeOperation';

type Type = 'TF_FLOAT' | 'TF_INT32';

interface NativeBackend {
  readonly binding: Readonly<Record<'TF_ATTR_TYPE' | 'TF_ATTR_BOOL' | Type, number>>;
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
        : { name, type: binding.TF_ATTR_TYPE, value: binding[value as Type] },
    );
    return native.executeSingleOutput(String(operation), attributes, Object.values(inputs));
  },
});

const OF_FLOATS = { T: 'TF_FLOAT' } as const;

/** An operation of TensorFlow's. TF.js cannot differentiate it. */
function runNatively(
  operation: string,
  inputs: tf.NamedTensorMap,
  settings: Record<string, boolean | Type> = OF_FLOATS,
): tf.Tensor {
  return tf.engine().runKernel(NATIVE_OPERATION, inputs, { operation, ...settings });
}

function isNative(): boolean {
  return tf.getBackend() === 'tensorflow' && !tf.engine().isTapeOn();
}

export function onWasm(): boolean {
  return tf.getBackend() === 'wasm';
}

export function onWebGpu(): boolean {
  return tf.getBackend() === 'webgpu';
}

export function flip(matrices: tf.Tensor): tf.Tensor {
  const axes = [...matrices.shape.keys()];
  return tf.transpose(matrices, [...axes.slice(0, -2), ...axes.slice(-2).reverse()]);
}

/** Natively, TF.js treats two matrices as a batch. On wasm, its transpose flags cost more than transposing first. */
export function matrixProduct(a: tf.Tensor, b: tf.Tensor, flipped?: 'first' | 'second'): tf.Tensor {
  const [first, second] = [flipped === 'first', flipped === 'second'];
  if (isNative() && a.rank === 2)
    return runNatively('MatMul', { a, b }, { ...OF_FLOATS, transpose_a: first, transpose_b: second });
  return onWasm() ? tf.matMul(first ? flip(a) : a, second ? flip(b) : b) : tf.matMul(a, b, first, second);
}

export function add(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  const [x, bias] = a.rank < b.rank ? [b, a] : [a, b];
  const isBias = bias.rank === 1 && x.rank > 1 && bias.size === x.shape.at(-1);
  return isBias && isNative() ? runNatively('BiasAdd', { x, bias }) : tf.add(a, b);
}

/** Natively, TF.js reads the indices back to check them. */
export function gather(x: tf.Tensor, indices: tf.Tensor, axis: number): tf.Tensor {
  if (!isNative()) return tf.gather(x, indices, axis);
  const types = { Tparams: 'TF_FLOAT', Tindices: 'TF_INT32', Taxis: 'TF_INT32' } as const;
  return runNatively('GatherV2', { x, indices, axis: tf.scalar(axis, 'int32') }, types);
}

/** Over the last axis. TF.js cannot differentiate it. */
export function softmax(logits: tf.Tensor): tf.Tensor {
  return onWebGpu() && logits.shape.at(-1) === 3 ? softmaxOfThree({ logits }, {})[0] : tf.softmax(logits);
}

export function reluGradient(dy: tf.Tensor, y: tf.Tensor): tf.Tensor {
  return isNative() ? runNatively('ReluGrad', { dy, y }) : tf.mul(dy, tf.sign(y));
}

const splitAtOnce = wasmOperation('QuartoZeroSplit', (bench, { vector }, { sizes }: { sizes: readonly number[] }) => {
  let from = bench.addressOf(vector);
  return sizes.map((size) => {
    const part = bench.output([size]);
    bench.parts.copy(bench.addressOf(part), from, size);
    from += 4 * size;
    return part;
  });
});

/** On wasm, TF.js copies the whole vector for each part. */
export function splitVector(vector: tf.Tensor, sizes: number[]): tf.Tensor[] {
  return onWasm() ? splitAtOnce({ vector }, { sizes }) : tf.split(vector, sizes);
}
