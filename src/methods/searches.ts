// Which search a player runs, given its evaluator's method and the `method` that its settings ask for.

import { InputError } from '../base/errors.ts';
import { CONTROLS, type Evaluator, type MethodName } from '../mcts/evaluator.ts';
import { METHODS } from './index.ts';
import type { SearchSettings } from './method.ts';
import { PUCT_KEYS } from './search-keys.ts';

type Asked = Pick<SearchSettings, 'method'>;

/** The method of the model that `net:N` plays. */
export const SHIPPED_METHOD: MethodName = 'turns';

/** The method whose rules the search follows. Every method gives a policy and a value, so PUCT suits them all. */
export function searchingMethod(own: MethodName, { method }: Asked = {}): MethodName {
  return method === 'puct' ? method : own;
}

/** An evaluator that has learned nothing, in place of one of the method `own`. Without that, the settings choose. */
export function untrainedEvaluator(settings: Asked = {}, own?: MethodName): Evaluator {
  const { method = 'auto' } = settings;
  return CONTROLS[searchingMethod(own ?? (method === 'auto' ? SHIPPED_METHOD : method), settings)];
}

/** Refuses a search that this method cannot run, and a setting that the search would not read. */
export function requireSearch(own: MethodName, settings: Asked): void {
  const { searches } = METHODS[searchingMethod(own, settings)];
  if (settings.method === 'questions' && !searches.includes(settings.method))
    throw new InputError(
      "the search by questions needs each action's chances, and this network gives a policy and a value only",
    );
  const unread = searches[0] !== 'puct' && PUCT_KEYS.find((key) => key in settings);
  if (unread)
    throw new InputError(`the search by questions does not read "${unread}"; add ",method=puct" to search with PUCT`);
}
