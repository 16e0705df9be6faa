import { InputError } from '../env/errors.ts';
import { type Evaluator, type Prediction, predict as predictWith } from '../env/evaluator.ts';
import { requireUnfinished } from '../env/notation.ts';
import type { Position } from '../env/position.ts';
import { isFused, kernelEvaluator } from './fused.ts';
import { type Model, weightedOf } from './model.ts';
import type { Weighted } from './network.ts';

/** The fused kernel where there is one; otherwise TF.js, which is loaded only then. */
export async function evaluatorOf(weighted: Weighted): Promise<Evaluator> {
  if (isFused(weighted.network)) return kernelEvaluator(weighted);
  const { tensorEvaluator } = await import('./tf/evaluator.ts');
  return tensorEvaluator(weighted);
}

export function createEvaluator(model: Model): Promise<Evaluator> {
  return evaluatorOf(weightedOf(model));
}

/** What a model thinks of a position, without search. */
export async function predict(model: Model, position: Position): Promise<Prediction> {
  if (model.info.rules !== position.rules) {
    throw new InputError(`this model was trained for the ${model.info.rules} rules, not the ${position.rules} ones`);
  }
  return predictWith(await createEvaluator(model), requireUnfinished(position));
}
