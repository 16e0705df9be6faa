import type { WinCondition } from '../../env/rules.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { backendReady } from './backend.ts';
import { graphRunner } from './graph-runner.ts';
import { layersRunner } from './layers-runner.ts';
import type { Runner } from './runner.ts';
export async function runnerOf(network: NetworkSettings, condition: WinCondition): Promise<Runner> {
  await backendReady();
  return network.layers ? layersRunner(network, network.layers) : graphRunner(network, condition);
}
