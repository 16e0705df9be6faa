// The typed face of assembly/.
import { compileWasm } from '../../../base/webassembly.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

export type Parts = Record<
  | 'multiply'
  | 'multiplyColumns'
  | 'transpose'
  | 'carry'
  | 'carryMax'
  | 'carryMaxBack'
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

export function partsIn(memory: WebAssembly.Memory): Parts {
  compiled ??= compileWasm(WASM_BASE64);
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Parts;
}
