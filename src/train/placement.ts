// Chooses a run's device, and sizes its jobs for it.
import { MAX_SIMULATIONS_PER_JOB } from '../config/check.ts';
import type { Config } from '../config/schema.ts';
import type { Backend } from '../device/backend.ts';
import { startBackend } from '../device/backend.ts';
import type { Device } from '../device/device.ts';
import { mainThreadDevice } from '../device/main-thread.ts';
import { wasmDevice } from '../device/wasm.ts';
import { kernelOf } from '../model/network.ts';
import type { NetworkSettings } from '../model/settings.ts';
import type { Pool } from '../node/pool.ts';
import { requireMemory } from './memory.ts';
import { learningFault } from './own/network.ts';

async function start(
  choice: Exclude<Config['backend'], 'auto'>,
  type: string,
  network: NetworkSettings,
): Promise<Backend> {
  const backend = await startBackend(choice);
  const fault = await learningFault(type, network, backend.name);
  if (fault) throw fault;
  return backend;
}

/** `auto` leaves a network with a kernel on wasm, where TF.js could not match it, and takes the binding for any other. */
export async function chooseDevice(config: Config, network: NetworkSettings, pool: Pool): Promise<Device> {
  const on = (choice: Parameters<typeof start>[0]): Promise<Backend> => start(choice, config.network.type, network);
  let backend: Backend;
  if (config.backend !== 'auto') backend = await on(config.backend);
  else backend = await (kernelOf(network) ? on('wasm') : on('native').catch(() => on('wasm')));
  const device = backend.name === 'wasm' ? wasmDevice(backend, pool) : mainThreadDevice(backend, pool);
  await requireMemory({ ...withJobsFor(device, pool.workers, config), network }, backend.name !== 'wasm', pool.workers);
  return device;
}

/** Games do not depend on how they are cut into jobs, so a device that wants large batches gets larger jobs. */
export function withJobsFor({ leastBatch }: Device, workers: number, config: Config): Config {
  const { selfPlay, search } = config;
  const atOnce = Math.min(leastBatch, selfPlay.games, Math.floor(MAX_SIMULATIONS_PER_JOB / search.simulations));
  const gamesPerJob = Math.max(selfPlay.gamesPerJob, Math.ceil(atOnce / workers));
  return { ...config, selfPlay: { ...selfPlay, gamesPerJob } };
}
