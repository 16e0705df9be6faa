import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { messageOf } from '../base/errors.ts';
import { usableCores } from '../node/cores.ts';

export const BACKENDS = ['auto', 'wasm', 'native', 'gpu'] as const;
type BackendChoice = (typeof BACKENDS)[number];

export interface Backend {
  readonly name: 'wasm' | 'native';
  readonly device: string;
}

const BINDING = '@tensorflow/tfjs-node-gpu';
const ON_WINDOWS =
  "On Windows its installer can put tensorflow.dll in the folder for a newer N-API version than the binding's. Train under WSL";
const require = createRequire(import.meta.url);

async function startNative(): Promise<Backend> {
  if (!isMainThread) throw new Error('it is reliable on the main thread only');
  // The binding still calls these, which Node 23 removed.
  const util = require('node:util');
  util.isNullOrUndefined ??= (value: unknown): boolean => value === null || value === undefined;
  if (!('isArray' in util)) util.isArray = Array.isArray;
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  // Otherwise TensorFlow takes nearly all of a card's memory.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  // TensorFlow turns these on by itself only for some processors, but they speed up convolutions on others too.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '1';
  // Our operations are short, and a thread that must wait for a core holds up the others.
  process.env.TF_NUM_INTRAOP_THREADS ??= String(Math.max(1, usableCores() - 1));
  const tf = require(BINDING);
  const { useBackend } = await import('./tf/backend.ts');
  await useBackend('tensorflow');
  // Loading can succeed where computing does not.
  tf.tidy(() => tf.add([1], [2]).dataSync());
  return { name: 'native', device: tf.backend().isUsingGpuDevice ? 'GPU' : 'CPU' };
}

async function startWasm(): Promise<Backend> {
  const { useBackend } = await import('./tf/backend.ts');
  await useBackend('wasm');
  return { name: 'wasm', device: 'CPU with WebAssembly SIMD' };
}

/** Starts TF.js on this thread. Worker threads always use wasm. */
export async function startBackend(choice: Exclude<BackendChoice, 'auto'>): Promise<Backend> {
  if (choice === 'wasm') return startWasm();
  let backend: Backend;
  try {
    backend = await startNative();
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    const remedy = process.platform === 'win32' ? ON_WINDOWS : 'Build it with scripts/build-native.sh';
    throw new Error(
      `back end "${choice}" needs native TensorFlow, but ${BINDING} does not load: ${cause}\n` +
        `${remedy} (see docs/gpu.md), or use --backend wasm.`,
    );
  }
  if (choice === 'gpu' && backend.device !== 'GPU') {
    throw new Error(
      'back end "gpu": native TensorFlow loaded, but found no usable GPU. It needs an NVIDIA GPU and driver, and the CUDA ' +
        'and cuDNN of its libtensorflow (11.2 and 8.1 for the bundled one); see docs/gpu.md. --backend native uses the CPU.',
    );
  }
  return backend;
}
