import '@tensorflow/tfjs-backend-wasm';
import * as tf from './tfjs.ts';

const CRASHES = ['uncaughtException', 'unhandledRejection'];
const RETHROWS = /^function \((ex|reason)\) \{.*\bthrow \1;/s;

/** The part of Node's `process` that the wasm back end touches. */
interface Emitter {
  listeners(event: string): (() => void)[];
  off(event: string, listener: () => void): void;
}

/** As it starts, the wasm back end adds listeners that throw again, which would defeat a host program's own. */
async function startLeavingNoListeners(name: string): Promise<boolean> {
  const host = (globalThis as { process?: unknown }).process as Emitter | undefined;
  if (!host) return tf.setBackend(name);
  const earlier = new Set(CRASHES.flatMap((event) => host.listeners(event)));
  const starting = tf.setBackend(name);
  const removeTheirs = (): void => {
    for (const event of CRASHES) {
      for (const listener of host.listeners(event))
        if (!earlier.has(listener) && RETHROWS.test(String(listener))) host.off(event, listener);
    }
  };
  removeTheirs();
  return starting.finally(removeTheirs);
}

let chosen: Promise<void> | undefined;

/** Chooses this thread's TF.js back end. */
export function useBackend(name: 'wasm' | 'tensorflow' | 'webgpu' | 'cpu'): Promise<void> {
  async function start(): Promise<void> {
    if (!(await startLeavingNoListeners(name))) throw new Error(`the TF.js back end "${name}" did not start`);
  }
  // TF.js gives up a start that another overtakes, as when two runs begin at once, so each waits its turn.
  chosen = chosen ? chosen.then(start, start) : start();
  return chosen;
}

/** Starts wasm, unless this thread has chosen a back end. */
export function backendReady(): Promise<void> {
  return chosen ?? useBackend('wasm');
}

/** A store of tensors for each back end. TF.js would move them with a blocking read, which loses shapes and fails on WebGPU. */
export function perBackend<Store>(create: () => Store): () => Store {
  const stores = new WeakMap<object, Store>();
  return () => {
    const backend = tf.backend();
    if (!stores.has(backend)) stores.set(backend, create());
    return stores.get(backend) as Store;
  };
}
