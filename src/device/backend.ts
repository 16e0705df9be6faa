import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { InputError, messageOf } from '../base/errors.ts';
import { usableCores } from '../node/cores.ts';

export const BACKENDS = ['auto', 'wasm', 'native', 'webgpu', 'gpu'] as const;

export interface Backend {
  readonly name: 'wasm' | 'native' | 'webgpu';
  readonly device: string;
}

const BINDING = '@tensorflow/tfjs-node-gpu';
const ON_WINDOWS =
  "On Windows its installer can put tensorflow.dll in the folder for a newer N-API version than the binding's. Use --backend webgpu, on Windows itself; only the binding needs WSL";
const ELSEWHERE =
  'npm 12, pnpm and --ignore-scripts do not run its installer unless you allow that. Allow it and install again, or build it with scripts/build-native.sh';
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

async function startBinding(): Promise<Backend> {
  try {
    return await startNative();
  } catch (error) {
    const remedy = process.platform === 'win32' ? ON_WINDOWS : ELSEWHERE;
    throw new Error(`${BINDING} does not load: ${messageOf(error).split('\n')[0]}. ${remedy}`);
  }
}

async function startBindingOnCard(): Promise<Backend> {
  const backend = await startBinding();
  if (backend.device === 'GPU') return backend;
  throw new Error(
    'native TensorFlow loaded, but found no usable GPU. It needs an NVIDIA GPU and driver, and the CUDA and cuDNN ' +
      'of its libtensorflow (11.2 and 8.1 for the bundled one). --backend native uses the CPU',
  );
}

async function startAdapter(allowsSoftware: boolean): Promise<Backend> {
  const { startWebGpu } = await import('./webgpu/adapter.ts');
  try {
    return { name: 'webgpu', device: await startWebGpu(allowsSoftware) };
  } catch (error) {
    throw error instanceof InputError ? error : new Error(`WebGPU does not start: ${messageOf(error)}`);
  }
}

const STARTS = {
  wasm: startWasm,
  native: startBinding,
  nativeCard: startBindingOnCard,
  webgpu: (): Promise<Backend> => startAdapter(true),
  webgpuCard: (): Promise<Backend> => startAdapter(false),
};

export type BackendChoice = keyof typeof STARTS;

/** Starts TF.js on this thread. Worker threads always use wasm. */
export function startBackend(choice: BackendChoice): Promise<Backend> {
  return STARTS[choice]();
}

export async function stopBackend({ name }: Backend): Promise<void> {
  if (name === 'webgpu') await (await import('./webgpu/adapter.ts')).stopWebGpu();
}
