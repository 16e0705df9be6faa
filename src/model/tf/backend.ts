import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';

let chosen: Promise<void> | undefined;

/** Chooses this thread's TF.js back end. */
export function useBackend(name: 'wasm' | 'tensorflow' | 'cpu'): Promise<void> {
  chosen = tf.setBackend(name).then((started) => {
    if (!started) throw new Error(`the TF.js back end "${name}" did not start`);
  });
  return chosen;
}

/** Starts wasm, unless this thread has chosen a back end. */
export function backendReady(): Promise<void> {
  return chosen ?? useBackend('wasm');
}
