import type { WinCondition } from '../../env/rules.ts';
import { definitionOf } from '../../model/network.ts';
import { Layers } from '../../model/networks/layers.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { webGpuRunner } from '../webgpu/circuit-runner.ts';
import { backendReady, perBackend } from './backend.ts';
import { circuitRunner } from './circuit-runner.ts';
import { onWasm, onWebGpu } from './fast-operations.ts';
import { graphRunner } from './graph-runner.ts';
import { layersRunner } from './layers-runner.ts';
import type { Runner } from './runner.ts';

const fusedRunners = perBackend(() => new Map<string, Runner>());

export async function runnerOf(network: NetworkSettings, condition: WinCondition): Promise<Runner> {
  await backendReady();
  if (network.layers) return layersRunner(network, network.layers);
  const { circuit } = definitionOf(network);
  if (!circuit || !(onWasm() || onWebGpu())) return graphRunner(network, condition);
  const key = JSON.stringify([network, condition.rules]);
  const runner =
    fusedRunners().get(key) ??
    (onWasm() ? circuitRunner : webGpuRunner)(network, circuit(new Layers(), network), condition.rules);
  fusedRunners().set(key, runner);
  return runner;
}
