// The checks on a network of a user's own, before a run begins.
import { InputError, locatedAsync } from '../../base/errors.ts';
import type { Config } from '../../config/schema.ts';
import { startBackend } from '../../device/backend.ts';
import { requireAgreementWithCpu } from '../../device/tf/layer-agreement.ts';
import { haveSameLayers } from '../../model/networks/own.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import type { Pool } from '../../node/pool.ts';
import { defineTask } from '../../node/task.ts';
import { networkOfModule } from './module.ts';

/** A thread of the pool has never seen the module, so it knows no class that the module registered. */
const REBUILD = defineTask(import.meta.url, requireAgreementWithCpu);

/** Refuses a user's network that cannot be rebuilt from its topology alone, or that wasm would miscompute. */
export async function requireRebuildable(type: string, { layers }: NetworkSettings, pool: Pool): Promise<void> {
  if (layers) await locatedAsync(`network.type ${type}`, () => pool.run(REBUILD, layers.topology));
}

/** Runs the config's module. Its layers must be the `earlier` ones, which the run or the model `from` has stored. */
export function buildOwnNetwork(
  { type, params }: Config['network'],
  seed: number,
  earlier: NetworkSettings | undefined,
  from: string | undefined,
): Promise<{ network: NetworkSettings; weights: Float32Array; paramsRead: string[] }> {
  return locatedAsync(`network.type ${type}`, async () => {
    await startBackend('wasm');
    const built = await networkOfModule(type, seed, params);
    if (!earlier?.layers) return built;
    if (haveSameLayers(earlier.layers, built.network.layers)) {
      // The stored names fit the stored topology, but the module says what is frozen from now on.
      const { topology, parameters: stored } = earlier.layers;
      const parameters = built.network.layers.parameters.map((each, index) => ({ ...each, name: stored[index].name }));
      return { ...built, network: { ...earlier, layers: { topology, parameters } } };
    }
    throw new InputError(
      from === undefined
        ? 'its layers have changed since the run was trained. Give --name alone to resume it as it was, or use another --name'
        : `its layers are not those of --from ${from}. Leave the key out to take the model's`,
    );
  });
}
