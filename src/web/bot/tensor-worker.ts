// For a network that has no kernel. Only the `bot` exports of such networks carry it.
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { base64Bytes } from '../../base/bytes.ts';
import { tensorEvaluator } from '../../device/tf/evaluator.ts';
import * as tf from '../../device/tf/tfjs.ts';
import { snapshotOf } from '../../model/model.ts';
import { serveNetwork } from './network-service.ts';

/** The build fills in TF.js's WebAssembly, in base 64. */
declare const TFJS_WASM: string;

// TF.js knows browsers and Node, and this worker is neither when Node runs it.
tf.env().setPlatform('worker', {
  // TF.js fetches nothing but its binary. A Content Security Policy would block a real request, even for a data URL.
  fetch: async () => new Response(base64Bytes(TFJS_WASM)),
  now: () => performance.now(),
  encode: (text: string) => new TextEncoder().encode(text),
  decode: (bytes: Uint8Array) => new TextDecoder().decode(bytes),
  isTypedArray: (value: unknown): value is Float32Array => ArrayBuffer.isView(value),
});
tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
setWasmPaths('/', true);

/** TF.js drops a failure to compile its binary, which would leave the bot waiting for ever. */
const failure = new Promise<never>((_, reject) => {
  globalThis.onunhandledrejection = (event: PromiseRejectionEvent): void => {
    event.preventDefault();
    reject(event.reason);
  };
});

serveNetwork((model) => Promise.race([tensorEvaluator(snapshotOf(model)), failure]));
