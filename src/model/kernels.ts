// Evaluation by a kernel alone. `quarto-zero/browser` has only this, as TF.js would multiply the download.

import { InputError, quote } from '../base/errors.ts';
import type { Evaluator } from '../mcts/evaluator.ts';
import { type Model, snapshotOf } from './model.ts';
import { kernelOf } from './network.ts';
import type { Kernel } from './networks/definition.ts';
import type { NetworkSettings, Snapshot } from './settings.ts';

function requireKernel(network: NetworkSettings): Kernel {
  const kernel = kernelOf(network);
  if (kernel) return kernel;
  throw new InputError(
    `the ${quote(network.type)} network has no fused kernel, so it cannot be loaded by its URL. Export it with --format bot, which brings TF.js along`,
  );
}

export function kernelEvaluator(snapshot: Snapshot): Evaluator<Float32Array> {
  return requireKernel(snapshot.network).evaluator(snapshot);
}

export function fusedEvaluator(model: Model): Evaluator<Float32Array> {
  return kernelEvaluator(snapshotOf(model));
}
