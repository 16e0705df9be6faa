// Which search a player runs, given its evaluator's method and the `method` that its settings ask for.

import { InputError } from '../base/errors.ts';
import { type Evaluator, type MethodName, UNTRAINED_EVALUATORS } from '../mcts/evaluator.ts';
import { METHODS } from './index.ts';
import { PUCT_KEYS, type SearchName, type SearchSettings } from './method.ts';

type Asked = Pick<SearchSettings, 'method'>;

/** The method of the model that `net:N` plays. */
export const SHIPPED_METHOD: MethodName = 'turns';

/** The search that a run's settings choose. A method with a `selfPlaySearch` runs that at the roots of self-play. */
export function searchNameOf(own: MethodName, { method = 'auto' }: Asked): SearchName {
  return method === 'auto' ? METHODS[own].searches[0] : method;
}

/** The method whose rules the search follows. Every method gives a policy and a value, so PUCT suits them all. */
export function searchingMethod(own: MethodName, { method }: Asked = {}): MethodName {
  return method === 'puct' ? method : own;
}

/** An evaluator that has learned nothing, in place of one of the method `own`. Without that, the settings choose. */
export function untrainedEvaluator(settings: Asked = {}, own?: MethodName): Evaluator {
  const { method = 'auto' } = settings;
  return UNTRAINED_EVALUATORS[searchingMethod(own ?? (method === 'auto' ? SHIPPED_METHOD : method), settings)];
}

/** Refuses a search that this method cannot run, and a setting that the search would not read. */
export function requireSearch(own: MethodName, settings: Partial<SearchSettings>): void {
  const { searches } = METHODS[searchingMethod(own, settings)];
  if (settings.method === 'questions' && !searches.includes(settings.method))
    throw new InputError(
      "the search by questions needs each action's chances, and this network gives a policy and a value only",
    );
  const unread = searches[0] !== 'puct' && PUCT_KEYS.find((key) => key in settings);
  if (unread)
    throw new InputError(`the search by questions does not read "${unread}"; add ",method=puct" to search with PUCT`);
  if (settings.pruneUnsafe === false && METHODS[own].searches[0] !== 'puct')
    throw new InputError(
      '"pruneUnsafe" cannot be turned off for this network, which has not learned the unsafe actions',
    );
}
