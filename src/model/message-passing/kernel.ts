// Evaluates a message-passing network without TF.js: for players, who ask about one position at a time, and for browsers.

import { type Evaluator, singleEvaluator } from '../../mcts/evaluator.ts';
import type { Network } from '../networks/definition.ts';
import { Layers } from '../networks/layers.ts';
import { maskIllegal } from '../sample-rows.ts';
import type { Snapshot } from '../settings.ts';
import { FusedNetwork } from './fused.ts';
import { rowSizeOf } from './outputs.ts';

type Define = NonNullable<Network['messagePassing']>;

// There is one of each for a shape of network, since a WebAssembly memory is freed late and a run has many weights.
const instances = new Map<string, FusedNetwork>();

export function messagePassingEvaluator(
  define: Define,
  { network, condition, weights }: Snapshot,
): Evaluator<Float32Array> {
  const key = JSON.stringify([network, condition]);
  const fused = instances.get(key) ?? new FusedNetwork(define(new Layers(), network), condition);
  instances.set(key, fused);
  const row = new Float32Array(rowSizeOf(fused.network));
  return singleEvaluator(fused.network.scoresTurns ? 'gnn' : 'questions', (state) => {
    fused.load(weights);
    return maskIllegal(fused.evaluate(state, row), state);
  });
}
