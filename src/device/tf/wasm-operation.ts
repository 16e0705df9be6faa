// Registers an operation with TF.js's wasm back end. Its SIMD code works in that back end's own memory.

import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import type { Simd } from '../../model/message-passing/simd.ts';
import { ALIGNMENT, aligned, simdIn } from '../../model/message-passing/simd.ts';
import { perBackend } from './backend.ts';
import { ownOperation } from './operations.ts';
import * as tf from './tfjs.ts';

export class WasmHeap {
  readonly simd: Simd;
  readonly #memory: WebAssembly.Memory;
  readonly #borrowed: tf.TensorInfo[] = [];

  constructor(private readonly backend: BackendWasm) {
    this.#memory = (backend.wasm as unknown as { asm: { memory: WebAssembly.Memory } }).asm.memory;
    this.simd = simdIn(this.#memory);
  }

  addressOf(tensor: tf.TensorInfo | undefined): number {
    const address = this.backend.getMemoryOffset((tensor as tf.TensorInfo).dataId);
    // TF.js does not look whether it got its memory.
    if (address === 0) throw new Error('the wasm back end is out of memory; use a smaller batch');
    return address;
  }

  output(shape: number[]): tf.TensorInfo {
    return this.backend.makeOutput(shape, 'float32');
  }

  /** Room for the rest of the operation, at the start of a line of the cache. */
  scratch(floats: number): number {
    this.#borrowed.push(this.output([floats + ALIGNMENT]));
    return aligned(this.addressOf(this.#borrowed.at(-1)));
  }

  /** It holds until more memory is taken. */
  floatsAt(address: number, length: number): Float32Array {
    return new Float32Array(this.#memory.buffer, address, length);
  }

  clear(): void {
    for (const { dataId } of this.#borrowed.splice(0)) this.backend.disposeData(dataId);
  }
}

const heapOfBackend = perBackend(() => new WasmHeap(tf.backend() as BackendWasm));

/** Gives a function that calls it through TF.js. */
export function wasmOperation<Settings extends object>(
  kernelName: string,
  run: (heap: WasmHeap, inputs: tf.NamedTensorInfoMap, settings: Settings) => tf.TensorInfo[],
): (inputs: tf.NamedTensorMap, settings: Settings) => tf.Tensor[] {
  return ownOperation('wasm', kernelName, (inputs, settings: Settings) => {
    const heap = heapOfBackend();
    try {
      return run(heap, inputs, settings);
    } finally {
      heap.clear();
    }
  });
}
