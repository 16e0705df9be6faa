import { InputError } from '../base/errors.ts';
import { requireUnfinished } from '../env/notation.ts';
import { type Position, requirePosition } from '../env/position.ts';
import type { Evaluator } from '../mcts/evaluator.ts';
import type { Prediction } from '../mcts/prediction.ts';
import { type Model, snapshotOf } from '../model/model.ts';
import { kernelOf } from '../model/network.ts';
import type { Snapshot } from '../model/settings.ts';
import { predictWith } from '../players/search.ts';

/** On this thread: the network's kernel if it has one; otherwise TF.js, which is loaded only then. */
export async function evaluatorOf(snapshot: Snapshot): Promise<Evaluator<Float32Array>> {
  const kernel = kernelOf(snapshot.network);
  if (kernel) return kernel.evaluator(snapshot);
  const { tensorEvaluator } = await import('./tf/evaluator.ts');
  return tensorEvaluator(snapshot);
}

export function createEvaluator(model: Model): Promise<Evaluator<Float32Array>> {
  return evaluatorOf(snapshotOf(model));
}

/** What a model thinks of a position, without search. */
export async function predict(model: Model, position: Position): Promise<Prediction> {
  if (model.info.rules !== requirePosition(position).rules) {
    throw new InputError(`this model was trained for the ${model.info.rules} rules, not the ${position.rules} ones`);
  }
  return predictWith(await createEvaluator(model), requireUnfinished(position));
}
