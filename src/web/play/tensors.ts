// TF.js, for a network that has no kernel. It is a script of its own, which only the sites of such networks have.

import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { tensorEvaluator } from '../../device/tf/evaluator.ts';
import * as tf from '../../device/tf/tfjs.ts';

export interface TensorScope {
  tensorEvaluator?: typeof tensorEvaluator;
  importScripts(url: string): void;
}

// Its threads would need a second binary, and headers that a plain file server does not send.
tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
setWasmPaths(new URL('tensors/', location.href).href, true);
(globalThis as unknown as TensorScope).tensorEvaluator = tensorEvaluator;
