// Reads and writes the tensors of TF.js's wasm back end in place, since a copy of the weights costs as much as a position.

import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import * as tf from './tfjs.ts';

/** The view holds until the back end makes another tensor. */
export function numbersOf(tensor: tf.TensorInfo | undefined): Float32Array {
  const [backend, { dataId, shape }] = [tf.backend() as BackendWasm, tensor as tf.TensorInfo];
  const address = backend.getMemoryOffset(dataId);
  // TF.js does not look whether it got its memory.
  if (address === 0) throw new Error('the wasm back end is out of memory; use a smaller batch');
  const { buffer } = (backend.wasm as unknown as { asm: { memory: WebAssembly.Memory } }).asm.memory;
  return new Float32Array(buffer, address, tf.util.sizeFromShape(shape));
}

/** Makes an operation's output, whose numbers are not cleared. */
export function outputOf(shape: number[]): tf.TensorInfo {
  return (tf.backend() as BackendWasm).makeOutput(shape, 'float32');
}
