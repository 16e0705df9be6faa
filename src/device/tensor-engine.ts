// The engine of a network that TF.js computes. On wasm every worker thread has a back end of its own. Any other back
// end may only be loaded by the main thread, so there the workers run the trees and send it their positions.

import { MessageChannel } from 'node:worker_threads';
import { STATE_WORDS } from '../env/packed.ts';
import type { Snapshot } from '../model/settings.ts';
import type { Pool } from '../node/pool.ts';
import type { Backend } from './backend.ts';
import type { Engine, LearnerSettings } from './engine.ts';
import { type Evaluate, InferenceServer } from './inference-server.ts';
import { TensorStepper } from './stepper.ts';
import { evaluateWhole } from './tf/evaluator.ts';

export interface BatchPolicy {
  readonly evaluate: Evaluate;
  readonly leastBatch: number;
  /** With two inference servers, the trees of one batch run while the back end computes the other. */
  readonly servers: number;
}

/** TF.js keeps a buffer of every size that it has met, so a batch is padded to a power of 2, or to 3/4 of one. */
async function evaluatePadded(snapshot: Snapshot, states: Int32Array): Promise<Float32Array> {
  const count = states.length / STATE_WORDS;
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(count)) - 2);
  const padded = new Int32Array(Math.ceil(count / step) * step * STATE_WORDS);
  padded.set(states);
  padded.copyWithin(states.length, 0);
  const rows = await evaluateWhole(snapshot, padded);
  return rows.subarray(0, (rows.length * states.length) / padded.length);
}

/** A call to these back ends is slow, however few positions it has. */
export const BATCH_POLICIES: Readonly<Record<'native' | 'webgpu', BatchPolicy>> = {
  native: { evaluate: evaluateWhole, leastBatch: 256, servers: 1 },
  webgpu: { evaluate: evaluatePadded, leastBatch: 8192, servers: 2 },
};

export function servedBy({ evaluate, servers: count }: BatchPolicy, pool: Pool): Engine['run'] {
  const servers = Array.from({ length: count }, () => new InferenceServer(evaluate));
  return async (task, input) => {
    const channels = servers.map(() => new MessageChannel());
    for (const [index, { port1 }] of channels.entries()) servers[index].serve(port1, input.snapshot);
    const ports = channels.map(({ port2 }) => port2);
    try {
      return await pool.run(task, { ...input, ports }, ports);
    } finally {
      for (const { port1 } of channels) port1.close();
    }
  };
}

export function tensorEngine(settings: LearnerSettings, backend: Backend, pool: Pool): Engine {
  const policy = backend.name === 'wasm' ? undefined : BATCH_POLICIES[backend.name];
  return {
    backend,
    description: 'TF.js with stock operations',
    leastBatch: policy?.leastBatch ?? 1,
    leastGames: Number.POSITIVE_INFINITY,
    run: policy ? servedBy(policy, pool) : (task, input) => pool.run(task, input),
    stepper: (state) => new TensorStepper(settings, state, pool, policy !== undefined),
  };
}

/** On wasm the fused operations take a few positions at a time, so small jobs cost them little. */
const FUSED_LEAST_GAMES = 16;

export function fusedEngine(settings: LearnerSettings, backend: Backend, pool: Pool): Engine {
  const engine = tensorEngine(settings, backend, pool);
  // The native binding has no fused operations.
  if (backend.name === 'native') return engine;
  const leastGames = backend.name === 'wasm' ? FUSED_LEAST_GAMES : engine.leastGames;
  return { ...engine, description: 'TF.js with fused operations', leastGames };
}
