// Evaluators that compute on the calling thread.

import { InputError } from '../base/errors.ts';
import { requireUnfinished } from '../env/notation.ts';
import { type Position, requirePosition } from '../env/position.ts';
import type { Evaluator } from '../mcts/evaluator.ts';
import type { Prediction } from '../mcts/prediction.ts';
import { kernelEvaluator, needsTensors } from '../model/kernels.ts';
import { type Model, requireModel, snapshotOf } from '../model/model.ts';
import { engineNameOf } from '../model/network.ts';
import type { Snapshot } from '../model/settings.ts';
import { predictWith } from '../players/search.ts';

/** TF.js is loaded only when it is needed, since that takes longer than most commands do. */
async function loadTensorEvaluator(snapshot: Snapshot): Promise<Evaluator<Float32Array>> {
  return (await import('./tf/evaluator.ts')).tensorEvaluator(snapshot);
}

/** A player asks about one position at a time, which a kernel does fastest. */
export async function createEvaluator(model: Model): Promise<Evaluator<Float32Array>> {
  return (needsTensors(model.info.network) ? loadTensorEvaluator : kernelEvaluator)(snapshotOf(model));
}

/** Training evaluates batches, with the engine that also learns. */
export async function batchEvaluator(snapshot: Snapshot): Promise<Evaluator<Float32Array>> {
  return (engineNameOf(snapshot.network) === 'simd' ? kernelEvaluator : loadTensorEvaluator)(snapshot);
}

/** What a model thinks of a position, without search. */
export async function predict(model: Model, position: Position): Promise<Prediction> {
  if (requireModel(model).info.rules !== requirePosition(position).rules) {
    throw new InputError(`this model was trained for the ${model.info.rules} rules, not the ${position.rules} ones`);
  }
  return predictWith(await createEvaluator(model), requireUnfinished(position));
}
