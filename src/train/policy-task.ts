import { createEvaluator } from '../device/evaluators.ts';
import type { Position } from '../env/position.ts';
import type { Model } from '../model/model.ts';
import { defineTask } from '../node/task.ts';

import { favouriteActions } from '../players/search.ts';

interface Questions {
  readonly model: Model;
  readonly positions: readonly Position[];
}

async function policyActions({ model, positions }: Questions): Promise<number[]> {
  return favouriteActions(await createEvaluator(model), positions);
}

export const POLICY_ACTIONS = defineTask(import.meta.url, policyActions);
