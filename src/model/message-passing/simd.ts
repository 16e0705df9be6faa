// The typed interface of the SIMD code in assembly/, and a memory for it to work in.
import { bytesOf } from '../../base/bytes.ts';
import { compileWasm } from '../../base/webassembly.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

type Products = 'multiply' | 'multiplyColumns' | 'transpose';
type Steps = 'prepare' | 'runLayerSteps' | 'addToTable';
type Vectors = 'clear' | 'copy' | 'blend' | 'sumRows' | 'dot' | 'flush' | 'orthonormalise' | 'adam';
export type Simd = Record<Products | Steps | Vectors, (...addressesThenSizes: number[]) => number>;

/** The bytes in a line of the processor's cache. */
const ALIGNMENT = 64;
const PAGE = 65_536;
const MOST_BYTES = 2 ** 32;

function aligned(address: number): number {
  return Math.ceil(address / ALIGNMENT) * ALIGNMENT;
}

let compiled: WebAssembly.Module | undefined;

/** A WebAssembly memory from which room is borrowed until the next `release`. */
export class Heap {
  readonly simd: Simd;
  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  #floats = new Float32Array(this.#memory.buffer);
  #end = 0;

  constructor() {
    compiled ??= compileWasm(WASM_BASE64);
    this.simd = new WebAssembly.Instance(compiled, { env: { memory: this.#memory } }).exports as unknown as Simd;
  }

  /** Gives the aligned address of room for this many floats, which are not cleared. */
  borrow(floats: number): number {
    const address = this.#end;
    this.#end = aligned(address + 4 * floats);
    if (this.#end > this.#floats.byteLength) {
      if (this.#end > MOST_BYTES)
        throw new Error(
          'a thread needs more memory than WebAssembly has; lower "training.batchSize" or raise "training.shards"',
        );
      this.#memory.grow(Math.ceil((this.#end - this.#floats.byteLength) / PAGE));
      this.#floats = new Float32Array(this.#memory.buffer);
    }
    return address;
  }

  /** What lies before `address` stays borrowed. */
  release(address = 0): void {
    this.#end = aligned(address);
  }

  /** The view holds until more is borrowed. Without arguments, it is that of the whole memory. */
  floats(address = 0, length = this.#floats.length): Float32Array {
    return this.#floats.subarray(address / 4, address / 4 + length);
  }

  /** Borrows room for a copy of these numbers. */
  store(numbers: Float32Array | Uint32Array): number {
    const address = this.borrow(numbers.length);
    new Uint8Array(this.#floats.buffer, address).set(bytesOf(numbers));
    return address;
  }
}
