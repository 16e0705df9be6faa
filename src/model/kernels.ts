// Evaluation by a network's own WebAssembly kernel, without TF.js. `quarto-zero/browser` has only this, as TF.js would
// multiply the download.

import { InputError, quote } from '../base/errors.ts';
import type { Evaluator } from '../mcts/evaluator.ts';
import { definitionOf } from './network.ts';
import type { NetworkSettings, Snapshot } from './settings.ts';

/** Whether a page or a bot must bring TF.js along to play this network. */
export function needsTensors(network: NetworkSettings): boolean {
  return !definitionOf(network).kernel;
}

export function kernelEvaluator(snapshot: Snapshot): Evaluator<Float32Array> {
  const { kernel } = definitionOf(snapshot.network);
  if (kernel) return kernel(snapshot);
  throw new InputError(
    `the ${quote(snapshot.network.type)} network has no fused kernel, so it cannot be loaded by its URL. Export it with --format bot, which brings TF.js along`,
  );
}
