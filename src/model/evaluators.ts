import type { Evaluator } from '../env/evaluator.ts';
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
