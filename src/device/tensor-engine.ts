// The engine of a network that TF.js computes. On wasm every worker thread has a back end of its own. Any other back
// end may only be loaded by the main thread, so there the workers run the trees and send it their positions.

import { MessageChannel } from 'node:worker_threads';
import type { Pool } from '../node/pool.ts';
import type { Backend } from './backend.ts';
import type { Engine, EngineSettings, OffloadName } from './engine.ts';
import { InferenceServer } from './inference-server.ts';
import { OFFLOADS } from './offload.ts';
import { TensorStepper } from './stepper.ts';

interface BatchPolicy {
  readonly offload: OffloadName;
  /** This many games are played at once, on all threads together. */
  readonly games: number;
  /** With two inference servers, the trees of one batch run while the back end computes the other. */
  readonly servers: number;
}

/** A call to these back ends is slow, however few positions it has. */
const BATCH_POLICIES: Readonly<Record<'native' | 'webgpu', BatchPolicy>> = {
  native: { offload: 'stock', games: 256, servers: 1 },
  webgpu: { offload: 'padded', games: 8192, servers: 2 },
};

function servedEngine(settings: EngineSettings, backend: Backend, pool: Pool, policy: BatchPolicy): Engine {
  const { offload, games } = policy;
  const servers = Array.from(
    { length: policy.servers },
    () => new InferenceServer((snapshot, requests) => OFFLOADS[offload].evaluate(snapshot, requests)),
  );
  const batch = Math.ceil(Math.max(settings.selfPlay.gamesPerJob, games / pool.workers) / servers.length);
  return {
    backend,
    offload,
    description: `TF.js with ${offload === 'fused' ? 'fused' : 'stock'} operations`,
    leastBatch: games,
    leastGames: Number.POSITIVE_INFINITY,
    async run(task, input) {
      const channels = servers.map(() => new MessageChannel());
      for (const [index, { port1 }] of channels.entries()) servers[index].serve(port1, input.snapshot);
      const ports = channels.map(({ port2 }) => port2);
      try {
        return await pool.run(task, { ...input, servers: { ports, offload, batch } }, ports);
      } finally {
        for (const { port1 } of channels) port1.close();
      }
    },
    stepper: (state) => new TensorStepper(settings, state, pool, offload),
  };
}

export function tensorEngine(settings: EngineSettings, backend: Backend, pool: Pool): Engine {
  if (backend.name !== 'wasm') return servedEngine(settings, backend, pool, BATCH_POLICIES[backend.name]);
  return {
    backend,
    description: 'TF.js with stock operations',
    leastBatch: 1,
    leastGames: Number.POSITIVE_INFINITY,
    run: (task, input) => pool.run(task, input),
    stepper: (state) => new TensorStepper(settings, state, pool),
  };
}

/** On wasm the fused operations take a few positions at a time, so small jobs cost them little. */
const FUSED_LEAST_GAMES = 8;
/** A game that ends makes room for the next, so batches are full until the last games. These many turns make that end short. */
const GAMES_IN_TURN = 8;
const FUSED_LEAST_AT_ONCE = 2048;

export function fusedEngine(settings: EngineSettings, backend: Backend, pool: Pool): Engine {
  if (backend.name === 'webgpu') {
    const { games: most, servers } = BATCH_POLICIES.webgpu;
    const games = Math.min(most, Math.max(FUSED_LEAST_AT_ONCE, Math.ceil(settings.selfPlay.games / GAMES_IN_TURN)));
    return servedEngine(settings, backend, pool, { offload: 'fused', games, servers });
  }
  const engine = tensorEngine(settings, backend, pool);
  // The native binding has no fused operations.
  if (backend.name === 'native') return engine;
  return { ...engine, description: 'TF.js with fused operations', leastGames: FUSED_LEAST_GAMES };
}
