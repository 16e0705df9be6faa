// Starts TF.js on a WebGPU adapter, through Dawn. Both packages are optional, and are loaded only here.

import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { messageOf } from '../../base/errors.ts';
import { useBackend } from '../tf/backend.ts';
import * as tf from '../tf/tfjs.ts';

const INSTALL = 'npm install webgpu @tensorflow/tfjs-backend-webgpu';
const SCOPES: readonly GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];
const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeWorkgroupSizeX',
  'maxComputeInvocationsPerWorkgroup',
] as const;

async function loadPackages(): Promise<[typeof import('webgpu'), typeof WebGPUBackend]> {
  try {
    return [await import('webgpu'), (await import('@tensorflow/tfjs-backend-webgpu')).WebGPUBackend];
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND';
    throw new Error(isMissing ? `its packages are missing: ${INSTALL}` : `Dawn does not load: ${messageOf(error)}`);
  }
}

/** A shader that fails gives zeros and throws nothing, so every read asks the device for its errors. */
function checkingReads(backend: WebGPUBackend): WebGPUBackend {
  const { device } = backend;
  const read = backend.getBufferData.bind(backend);
  let fault: string | undefined;
  const watch = (): void => SCOPES.forEach((scope) => void device.pushErrorScope(scope));
  watch();
  void device.lost.then(({ message }) => {
    fault ??= `was lost: ${message}`;
  });
  backend.getBufferData = async (buffer) => {
    const reading = read(buffer);
    const errors = Promise.all(SCOPES.map(() => device.popErrorScope()));
    watch();
    const [data, found] = await Promise.allSettled([reading, errors]);
    // A lack of memory comes before the errors that follow from it.
    const [internal, memory, validation] = found.status === 'fulfilled' ? found.value : [];
    const error = memory ?? internal ?? validation;
    if (error) fault ??= `${memory ? 'is out of memory' : 'failed'}: ${error.message.split('\n')[0]}`;
    if (data.status === 'fulfilled' && !fault) return data.value;
    throw new Error(
      `the WebGPU device ${fault ?? `failed: ${messageOf((data as PromiseRejectedResult).reason)}`}\n` +
        'A run resumes from its last iteration, on any back end. A smaller training.batchSize or network needs less memory.',
    );
  };
  return backend;
}

/** Dawn keeps Node alive for as long as its instance is held, and frees the device with it. */
let open: { readonly gpu: GPU; readonly device: GPUDevice; readonly name: string; users: number } | undefined;

async function openDevice(allowsSoftware: boolean): Promise<NonNullable<typeof open>> {
  const [{ create, globals }, Backend] = await loadPackages();
  Object.assign(globalThis, globals);
  const gpu = create([]);
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('it found no adapter. It needs a driver for Vulkan, Metal or Direct3D 12');
  const { info, limits } = adapter;
  const name = `${(info.device || info.vendor).replaceAll('-', ' ').trim()} (${info.description})`;
  if (info.isFallbackAdapter && !allowsSoftware) throw new Error(`its only adapter, ${name}, is software`);
  const device = await adapter.requestDevice({
    requiredLimits: Object.fromEntries(LIMITS.map((limit) => [limit, limits[limit]])),
  });
  // TF.js looks for a browser's, though only here.
  const navigator = Object.getOwnPropertyDescriptor(globalThis, 'navigator');
  Object.defineProperty(globalThis, 'navigator', { value: { gpu }, configurable: true });
  const backend = checkingReads(new Backend(device, info));
  if (navigator) Object.defineProperty(globalThis, 'navigator', navigator);
  else Reflect.deleteProperty(globalThis, 'navigator');
  if (tf.findBackendFactory('webgpu')) tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', () => backend);
  return { gpu, device, name: info.isFallbackAdapter ? `${name}, which is software and no GPU` : name, users: 0 };
}

/** Gives the adapter's name. */
export async function startWebGpu(allowsSoftware: boolean): Promise<string> {
  open ??= await openDevice(allowsSoftware);
  open.users++;
  await useBackend('webgpu');
  return open.name;
}

/** Once for each start. */
export async function stopWebGpu(): Promise<void> {
  if (!open || --open.users > 0) return;
  const { device } = open;
  open = undefined;
  await useBackend('wasm');
  tf.removeBackend('webgpu');
  device.destroy();
}
