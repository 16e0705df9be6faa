// Chooses a run's device, and sizes its jobs for it.
import { InputError, messageOf } from '../base/errors.ts';
import { MAX_SIMULATIONS_PER_JOB } from '../config/check.ts';
import type { Config } from '../config/schema.ts';
import { requireAgreement } from '../device/agreement.ts';
import { type Backend, type Start, startBackend, stopBackend } from '../device/backend.ts';
import type { Device } from '../device/device.ts';
import { mainThreadDevice, NATIVE_FEEDING } from '../device/main-thread.ts';
import { wasmDevice } from '../device/wasm.ts';
import { WEBGPU_FEEDING } from '../device/webgpu/feeding.ts';
import { kernelOf, trainingKernelOf } from '../model/network.ts';
import type { NetworkSettings } from '../model/settings.ts';
import type { Pool } from '../node/pool.ts';
import { requireMemory } from './memory.ts';
import { learningFault } from './own/network.ts';
import { probeOf } from './probe.ts';

const CHECKED_POSITIONS = 8;

/** In the order in which they are tried. */
function candidates(choice: Config['backend'], network: NetworkSettings): Start[] {
  if (choice === 'gpu') return ['nativeCard', 'webgpuCard'];
  if (choice !== 'auto') return [choice];
  // TF.js cannot match a kernel, and the binding has no fused operations.
  if (trainingKernelOf(network)) return ['wasm'];
  return kernelOf(network) ? ['webgpuCard', 'wasm'] : ['nativeCard', 'webgpuCard', 'native', 'wasm'];
}

async function startChecked(start: Start, config: Config, network: NetworkSettings, pool: Pool): Promise<Backend> {
  const backend = await startBackend(start);
  try {
    const fault = await learningFault(config.network.type, network, backend.name);
    if (fault) throw fault;
    if (backend.name === 'webgpu')
      await requireAgreement(await probeOf({ ...config, network }, CHECKED_POSITIONS), pool);
    return backend;
  } catch (error) {
    await stopBackend(backend);
    throw error instanceof InputError ? error : new Error(`${backend.device}: ${messageOf(error)}`);
  }
}

async function firstThatWorks(config: Config, network: NetworkSettings, pool: Pool): Promise<Backend> {
  const faults: unknown[] = [];
  for (const start of candidates(config.backend, network)) {
    try {
      return await startChecked(start, config, network, pool);
    } catch (error) {
      faults.push(error);
    }
  }
  if (faults.at(-1) instanceof InputError) throw faults.at(-1);
  const causes = faults.map((fault) => `${faults.length > 1 ? '\n- ' : ' '}${messageOf(fault)}`).join('');
  throw new Error(`back end "${config.backend}":${causes}\nSee docs/gpu.md, or use --backend wasm.`);
}

/** The caller stops its back end. */
export async function chooseDevice(config: Config, network: NetworkSettings, pool: Pool): Promise<Device> {
  const backend = await firstThatWorks(config, network, pool);
  // A card does not say how much memory it has.
  if (backend.name === 'webgpu') return mainThreadDevice(backend, pool, WEBGPU_FEEDING);
  const device = backend.name === 'wasm' ? wasmDevice(backend, pool) : mainThreadDevice(backend, pool, NATIVE_FEEDING);
  await requireMemory({ ...withJobsFor(device, pool.workers, config), network }, backend.name !== 'wasm', pool.workers);
  return device;
}

/** Games do not depend on how they are cut into jobs, so a device that wants large batches gets larger jobs. */
export function withJobsFor({ leastBatch }: Device, workers: number, config: Config): Config {
  const { selfPlay, search } = config;
  const share = Math.ceil(Math.min(leastBatch, selfPlay.games) / workers);
  const gamesPerJob = Math.max(
    selfPlay.gamesPerJob,
    Math.min(share, Math.floor(MAX_SIMULATIONS_PER_JOB / search.simulations)),
  );
  return { ...config, selfPlay: { ...selfPlay, gamesPerJob } };
}
