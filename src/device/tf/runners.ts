// Chooses the runner for a network on this thread's back end. For the default network that is fused-runner.ts.

import type { WinCondition } from '../../env/rules.ts';
import { type EngineName, engineNameOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { backendReady, perBackend } from './backend.ts';
import { fusedRunner } from './fused-runner.ts';
import { graphRunner } from './graph-runner.ts';
import { layersRunner } from './layers-runner.ts';
import type { Runner } from './runner.ts';
import * as tf from './tfjs.ts';

const fusedRunners = perBackend(() => new Map<string, Runner>());

/** WebGPU has its fused operations in webgpu/fused-runner.ts. Here, every back end but wasm runs stock ones. */
function fusedOrStock(network: NetworkSettings, condition: WinCondition): Runner {
  if (tf.getBackend() !== 'wasm') return graphRunner(network, condition);
  const key = JSON.stringify([network, condition]);
  const runner = fusedRunners().get(key) ?? fusedRunner(network, condition);
  fusedRunners().set(key, runner);
  return runner;
}

type CreateRunner = (network: NetworkSettings, condition: WinCondition) => Runner | Promise<Runner>;

const RUNNERS: Readonly<Record<EngineName, CreateRunner>> = {
  simd: graphRunner,
  fused: fusedOrStock,
  graph: graphRunner,
  layers: layersRunner,
};

export async function runnerOf(network: NetworkSettings, condition: WinCondition): Promise<Runner> {
  await backendReady();
  return RUNNERS[engineNameOf(network)](network, condition);
}
