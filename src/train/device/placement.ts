// Starts a run's back end, and says which stages go to native TensorFlow. The others go to the pool, on wasm.
import type { Config, Recipe } from '../../config/schema.ts';
import { type Backend, startBackend } from '../../device/backend.ts';
import { kernelOf, type NetworkSettings } from '../../model/network.ts';
import type { Pool } from '../../node/pool.ts';
import { learningFault } from '../own/network.ts';
import { requireMemory } from './memory.ts';
import { Trial } from './trial.ts';

export interface Placement {
  readonly backend: Backend;
  readonly playsNatively: boolean;
  readonly learnsNatively: boolean;
}

async function placeOn(choice: 'wasm' | 'native' | 'gpu', type: string, network: NetworkSettings): Promise<Placement> {
  const backend = await startBackend(choice);
  const fault = await learningFault(type, network, backend.name);
  if (fault) throw fault;
  const native = backend.name === 'native';
  return { backend, playsNatively: native && !kernelOf(network), learnsNatively: native };
}

async function placeFastest(recipe: Recipe, type: string, pool: Pool): Promise<Placement> {
  const { network } = recipe;
  // TF.js cannot match a fused kernel: a step's kernel calls alone take longer than the whole step does there.
  if (kernelOf(network)) return placeOn('wasm', type, network);
  await startBackend('wasm');
  const wasmFault = await learningFault(type, network, 'wasm');
  if (!wasmFault) await requireMemory(recipe, { playsNatively: false, learnsNatively: false }, pool.workers);
  const backend = await startBackend('native').catch(() => undefined);
  if (!backend) return placeOn('wasm', type, network);
  const nativeFault = await learningFault(type, network, 'native');
  if (nativeFault) return placeOn('wasm', type, network);
  const trial = new Trial(recipe);
  const playsNatively = (await trial.selfPlay()) > (await trial.selfPlay(pool));
  const learnsNatively = wasmFault !== undefined || (await trial.learning()) > (await trial.learning(pool));
  if (!playsNatively && !learnsNatively) return placeOn('wasm', type, network);
  const only =
    playsNatively === learnsNatively ? '' : ` (${playsNatively ? 'learning' : 'self-play'} is faster on wasm)`;
  return { backend: { ...backend, device: backend.device + only }, playsNatively, learnsNatively };
}

export async function placeStages(config: Config, network: NetworkSettings, pool: Pool): Promise<Placement> {
  const { backend, network: written } = config;
  const recipe = { ...config, network };
  if (backend === 'auto') return placeFastest(recipe, written.type, pool);
  const placement = await placeOn(backend, written.type, network);
  await requireMemory(recipe, placement, pool.workers);
  return placement;
}
