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
import { predictAll } from '../players/search.ts';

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

/** Refuses what is no position, a finished game, and other rules than the model's. */
export function requirePlayable(model: Model, position: Position): Position {
  const { info } = requireModel(model);
  if (info.rules === requirePosition(position).rules) return requireUnfinished(position);
  throw new InputError(`this model was trained for the ${info.rules} rules, not the ${position.rules} ones`);
}

/** What a model thinks of a position, or of each of several, without search. */
export function predict(model: Model, position: Position): Promise<Prediction>;
export function predict(model: Model, positions: readonly Position[]): Promise<Prediction[]>;
export async function predict(model: Model, given: Position | readonly Position[]): Promise<Prediction | Prediction[]> {
  const positions = (Array.isArray(given) ? given : [given]).map((position) => requirePlayable(model, position));
  const predictions = await predictAll(await createEvaluator(requireModel(model)), positions);
  return Array.isArray(given) ? predictions : predictions[0];
}
