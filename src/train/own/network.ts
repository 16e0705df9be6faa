// Which layers a run with a network of a user's own has: those of its module, of its checkpoints or of its start.
import { join } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { createRandom } from '../../base/random.ts';
import type { Reader } from '../../config/idle-keys.ts';
import { type Backend, startBackend } from '../../device/backend.ts';
import { backendReady } from '../../device/tf/backend.ts';
import { requireGradients } from '../../device/tf/layer-checks.ts';
import { rebuiltModel } from '../../device/tf/layers-runner.ts';
import type { Model } from '../../model/model.ts';
import { initialWeights } from '../../model/network.ts';
import { haveSameLayers, isModulePath, OWN_TYPE, storedType } from '../../model/networks/own.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import type { Pool } from '../../node/pool.ts';
import { defineTask } from '../../node/task.ts';
import { type RunConfig, trainedNetwork } from '../run-config.ts';
import { networkOfModule } from './module.ts';

/** A thread of the pool has never seen the module, so it knows no class that the module registered. */
const REBUILD = defineTask(import.meta.url, async (topology: object): Promise<void> => {
  await backendReady();
  await rebuiltModel(topology);
});

export interface ChosenNetwork extends Reader {
  /** For a run that has none to go on from. */
  firstWeights(): Float32Array;
}

function placed(type: string, error: unknown): unknown {
  return error instanceof InputError ? new InputError(`network.type ${type}: ${error.message}`) : error;
}

function noLayers({ config, folders }: RunConfig): InputError {
  const { type } = config.network;
  return new InputError(
    type === OWN_TYPE
      ? `network.type "${OWN_TYPE}" stands for the layers of a --from model, and there is none; give a module, such as ./my-network.js`
      : `the run has no checkpoint to go on from, and its stored config runs the module ${type}. ` +
          `If you trust it, give ${join(folders.logs, 'run.json')} as the config`,
  );
}

/** `start` is the model that a new run starts from. */
export async function chooseNetwork(run: RunConfig, start: Model | undefined, pool: Pool): Promise<ChosenNetwork> {
  const { seed } = run.config;
  const { params, ...network } = run.config.network;
  if (storedType(network.type) !== OWN_TYPE)
    return { network, firstWeights: () => initialWeights(network, createRandom(seed, 'weights')) };
  const earlier = start?.info.network ?? trainedNetwork(run.folders);
  if (!isModulePath(network.type) || run.hasStoredNetwork) {
    const refuse = (): never => {
      throw noLayers(run);
    };
    // If the earlier one is built in, the resume is refused later, with all that differs.
    return { network: earlier ?? refuse(), firstWeights: refuse };
  }
  await startBackend('wasm');
  try {
    const built = await networkOfModule(network.type, seed, params);
    await pool.run(REBUILD, built.network.layers.topology);
    const firstWeights = (): Float32Array => built.weights;
    if (!earlier?.layers) return { ...built, firstWeights };
    if (haveSameLayers(earlier.layers, built.network.layers)) return { ...built, network: earlier, firstWeights };
    throw new InputError(
      start
        ? `its layers are not those of --from ${run.from}. Leave the key out to take the model's`
        : `its layers have changed since ${run.folders.checkpoints} was trained. Give --name alone to resume it as it was, or use another --name`,
    );
  } catch (error) {
    throw placed(network.type, error);
  }
}

/** Why the network cannot learn on this thread's back end, if it cannot. `type` is the config's. */
export async function learningFault(
  type: string,
  { layers }: NetworkSettings,
  backend: Backend['name'],
): Promise<unknown> {
  try {
    if (layers) requireGradients(await rebuiltModel(layers.topology), backend);
    return undefined;
  } catch (error) {
    if (error instanceof InputError && backend === 'wasm')
      error.message += '. Try --backend webgpu or native (see docs/gpu.md)';
    return placed(type, error);
  }
}
