// Registers an operation with TF.js's wasm back end. Its SIMD code works in that back end's own memory.

import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import type { Parts } from '../../model/networks/relational/parts.ts';
import { ALIGNMENT, aligned, partsIn } from '../../model/networks/relational/parts.ts';
import { perBackend } from './backend.ts';
import { ownOperation } from './own-operation.ts';
import * as tf from './tfjs.ts';

export class Workbench {
  readonly parts: Parts;
  readonly #memory: WebAssembly.Memory;
  readonly #borrowed: tf.TensorInfo[] = [];

  constructor(private readonly backend: BackendWasm) {
    this.#memory = (backend.wasm as unknown as { asm: { memory: WebAssembly.Memory } }).asm.memory;
    this.parts = partsIn(this.#memory);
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

const workbench = perBackend(() => new Workbench(tf.backend() as BackendWasm));

/** Gives a function that calls it through TF.js. */
export function wasmOperation<Settings extends object>(
  kernelName: string,
  run: (bench: Workbench, inputs: tf.NamedTensorInfoMap, settings: Settings) => tf.TensorInfo[],
): (inputs: tf.NamedTensorMap, settings: Settings) => tf.Tensor[] {
  return ownOperation('wasm', kernelName, (inputs, settings: Settings) => {
    const bench = workbench();
    try {
      return run(bench, inputs, settings);
    } finally {
      bench.clear();
    }
  });
}
