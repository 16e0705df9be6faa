// Starts TF.js on a WebGPU adapter, through Dawn. Both packages are optional, and are loaded only here.

import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { InputError, messageOf } from '../../base/errors.ts';
import { useBackend } from '../tf/backend.ts';
import * as tf from '../tf/tfjs.ts';
import { checkOf } from './faults.ts';

const INSTALL = 'npm install webgpu @tensorflow/tfjs-backend-webgpu';
const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeWorkgroupSizeX',
  'maxComputeInvocationsPerWorkgroup',
] as const;

/** What Dawn's binaries need, by platform. */
const DAWN_NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    'It needs glibc 2.34 and the libstdc++ of GCC 12 (GLIBCXX_3.4.30), as in Ubuntu 22.04 and Debian 12. ' +
    'RHEL 9 lacks that libstdc++: put a newer one on LD_LIBRARY_PATH, or use a container',
  darwin: 'It is built for macOS 26, and does not load on macOS 14: update macOS',
  win32: "It needs the Visual C++ runtime: install Microsoft's current Visual C++ Redistributable",
};

function whyNoCard(): string {
  if (process.platform !== 'linux') return "Update the card's driver, which must support Metal or Direct3D 12";
  return (
    "Install the card's Vulkan driver and libvulkan1, until `vulkaninfo --summary` lists the card. Even where nvidia-smi " +
    'works, a container has no Vulkan without "graphics" in NVIDIA_DRIVER_CAPABILITIES, a MIG slice has none (use a whole ' +
    'card), and nor has WSL2 (run on Windows itself)'
  );
}

async function loadPackages(): Promise<[typeof import('webgpu'), typeof WebGPUBackend]> {
  try {
    return [await import('webgpu'), (await import('@tensorflow/tfjs-backend-webgpu')).WebGPUBackend];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND')
      throw new Error(`its packages are missing: ${INSTALL}`);
    const needs = DAWN_NEEDS[process.platform] ?? 'It is built for Linux, macOS and Windows only';
    throw new Error(`Dawn does not load: ${messageOf(error).split('\n')[0]}. ${needs}`);
  }
}

/** Dawn takes the first adapter whose name holds the given text, and lists them all if none does. */
async function chooseAdapter(gpu: GPU, wanted: string | undefined): Promise<GPUAdapter> {
  try {
    const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
    if (adapter) return adapter;
  } catch (error) {
    if (wanted)
      throw new InputError(
        `QUARTO_ADAPTER is "${wanted}", but no adapter has that in its name: ${messageOf(error).trim()}`,
      );
  }
  throw new Error(`it found no adapter. ${whyNoCard()}`);
}

/** Dawn keeps Node alive for as long as its instance is held, and frees the device with it. */
let open: { readonly gpu: GPU; readonly device: GPUDevice; users: number } | undefined;

/** Gives the adapter's name. */
function admit({ device, vendor, description, isFallbackAdapter }: GPUAdapterInfo, allowsSoftware: boolean): string {
  const name = `${(device || vendor).replaceAll('-', ' ').trim()} (${description})`;
  if (!isFallbackAdapter) return name;
  if (allowsSoftware) return `${name}, which is software and no GPU`;
  throw new Error(`its adapter, ${name}, is software and no GPU. ${whyNoCard()}`);
}

async function openDevice(allowsSoftware: boolean): Promise<NonNullable<typeof open>> {
  const [{ create, globals }, Backend] = await loadPackages();
  Object.assign(globalThis, globals);
  const wanted = process.env.QUARTO_ADAPTER;
  const gpu = create(wanted ? [`adapter=${wanted}`] : []);
  const adapter = await chooseAdapter(gpu, wanted);
  const { info, limits } = adapter;
  admit(info, allowsSoftware);
  const device = await adapter.requestDevice({
    requiredLimits: Object.fromEntries(LIMITS.map((limit) => [limit, limits[limit]])),
  });
  // TF.js looks for a browser's, though only here.
  const navigator = Object.getOwnPropertyDescriptor(globalThis, 'navigator');
  Object.defineProperty(globalThis, 'navigator', { value: { gpu }, configurable: true });
  const check = checkOf(device);
  const backend = new Backend(device, info);
  const read = backend.getBufferData.bind(backend);
  backend.getBufferData = (buffer) => check(read(buffer));
  if (navigator) Object.defineProperty(globalThis, 'navigator', navigator);
  else Reflect.deleteProperty(globalThis, 'navigator');
  if (tf.findBackendFactory('webgpu')) tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', () => backend);
  return { gpu, device, users: 0 };
}

/** Gives the adapter's name. */
export async function startWebGpu(allowsSoftware: boolean): Promise<string> {
  open ??= await openDevice(allowsSoftware);
  const name = admit(open.device.adapterInfo, allowsSoftware);
  open.users++;
  await useBackend('webgpu');
  return name;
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
