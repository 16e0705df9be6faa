import { InputError } from '../base/errors.ts';
import { requireUnfinished } from '../env/notation.ts';
import { type Position, requirePosition } from '../env/position.ts';
import type { Evaluator } from '../mcts/evaluator.ts';
import type { Prediction } from '../mcts/prediction.ts';
import { type Model, weightedOf } from '../model/model.ts';
import { kernelOf } from '../model/network.ts';
import type { Weighted } from '../model/settings.ts';
import { predict as predictWith } from '../players/search.ts';

/** On this thread: the network's kernel if it has one; otherwise TF.js, which is loaded only then. */
export async function evaluatorOf(weighted: Weighted): Promise<Evaluator<Float32Array>> {
  const kernel = kernelOf(weighted.network);
  if (kernel) return kernel.evaluator(weighted);
  const { tensorEvaluator } = await import('./tf/evaluator.ts');
  return tensorEvaluator(weighted);
}

export function createEvaluator(model: Model): Promise<Evaluator<Float32Array>> {
  return evaluatorOf(weightedOf(model));
}

/** What a model thinks of a position, without search. */
export async function predict(model: Model, position: Position): Promise<Prediction> {
  if (model.info.rules !== requirePosition(position).rules) {
    throw new InputError(`this model was trained for the ${model.info.rules} rules, not the ${position.rules} ones`);
  }
  return predictWith(await createEvaluator(model), requireUnfinished(position));
}
