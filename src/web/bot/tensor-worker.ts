// For a network that has no kernel. Only the `bot` exports of such networks carry it.
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { tensorEvaluator } from '../../device/tf/evaluator.ts';
import * as tf from '../../device/tf/tfjs.ts';
import { snapshotOf } from '../../model/model.ts';
import { serveNetwork } from './network-service.ts';

/** The build fills it in, as a data URL. */
declare const TFJS_WASM: string;

// TF.js knows browsers and Node, and this worker is neither when Node runs it.
tf.env().setPlatform('worker', {
  fetch: (url: string) => fetch(url),
  now: () => performance.now(),
  encode: (text: string) => new TextEncoder().encode(text),
  decode: (bytes: Uint8Array) => new TextDecoder().decode(bytes),
  isTypedArray: (value: unknown): value is Float32Array => ArrayBuffer.isView(value),
});
tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
const binaries = ['', '-simd', '-threaded-simd'].map((kind) => [`tfjs-backend-wasm${kind}.wasm`, TFJS_WASM]);
setWasmPaths(Object.fromEntries(binaries), true);

serveNetwork((model) => tensorEvaluator(snapshotOf(model)));
