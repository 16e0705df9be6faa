// The typed interface of the SIMD code in assembly/.
import { compileWasm } from '../../base/webassembly.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

export type Simd = Record<
  | 'multiply'
  | 'multiplyColumns'
  | 'transpose'
  | 'scatterAdd'
  | 'scatterMax'
  | 'scatterMaxBack'
  | 'clear'
  | 'copy'
  | 'add'
  | 'repeat'
  | 'sumRows'
  | 'relu'
  | 'scale'
  | 'reluBack',
  (...addressesThenSizes: number[]) => void
>;

/** A line of the processor's cache. */
export const ALIGNMENT = 64;

export function aligned(address: number): number {
  return Math.ceil(address / ALIGNMENT) * ALIGNMENT;
}

let compiled: WebAssembly.Module | undefined;

export function simdIn(memory: WebAssembly.Memory): Simd {
  compiled ??= compileWasm(WASM_BASE64);
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Simd;
}
