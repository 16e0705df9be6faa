import { base64Bytes } from './bytes.ts';

/** Compiles a module that `npm run build:wasm` embedded. Browsers allow this in workers only. */
export function compileWasm(base64: string): WebAssembly.Module {
  return new WebAssembly.Module(base64Bytes(base64));
}
