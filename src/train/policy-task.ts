import type { Position } from '../env/position.ts';
import { createEvaluator } from '../model/evaluators.ts';
import type { Model } from '../model/model.ts';
import type { Task } from '../node/pool.ts';
import { favouriteActions } from '../players/search.ts';

interface Questions {
  readonly model: Model;
  readonly positions: readonly Position[];
}

export async function policyActions({ model, positions }: Questions): Promise<number[]> {
  return favouriteActions(await createEvaluator(model), positions);
}

export const POLICY_ACTIONS: Task<Questions, number[]> = { module: import.meta.url, run: policyActions };
