// The library's `search`, which checks its input and never reaches the solver.

import { InputError, quote } from '../../base/errors.ts';
import type { Random } from '../../base/random.ts';
import { createEvaluator, requirePlayable } from '../../device/evaluators.ts';
import type { Position } from '../../env/position.ts';
import { runOne } from '../../mcts/coroutine.ts';
import type { Model } from '../../model/model.ts';
import type { PlayerSettings } from '../../players/search.ts';
import { type SearchResult, searchRoot } from '../../players/search-root.ts';
import { DEFAULT_SIMULATIONS } from '../defaults.ts';
import { checkSettings, requireRead } from './search-settings.ts';

export interface ModelSearchOptions extends PlayerSettings {
  /** 200 by default. A search ends sooner once it has proven its root. */
  readonly simulations?: number;
  /** The share of Dirichlet noise at the root, from 0, the default, to 1. */
  readonly noise?: number;
  /** The action is drawn by its visits to the power of 1 / temperature. At 0, the default, it is the best. */
  readonly temperature?: number;
  /** `Math.random` by default. */
  readonly random?: Random;
}

function requireWithin(name: string, value: number, most: number): void {
  if (typeof value !== 'number' || !(value >= 0 && value <= most))
    throw new InputError(`"${name}" must be a number from 0 to ${most}, not ${quote(String(value))}`);
}

/** Searches one position as the player `net:N` does with this model. */
export async function search(
  model: Model,
  position: Position,
  options: ModelSearchOptions = {},
): Promise<SearchResult> {
  if (typeof options !== 'object' || options === null)
    throw new InputError('the options of a search must be an object, such as { simulations: 200 }');
  const { noise = 0, temperature = 0, random = Math.random, ...settings } = options;
  requirePlayable(model, position);
  requireWithin('noise', noise, 1);
  requireWithin('temperature', temperature, 100);
  if (typeof random !== 'function') throw new InputError('"random" must be a function, such as createRandom(1)');
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  const choice = checkSettings(DEFAULT_SIMULATIONS, given);
  if (noise > 0 && choice.simulations === 0) throw new InputError('"noise" has no effect with 0 simulations');
  const evaluator = await createEvaluator(model);
  requireRead(choice, evaluator.method);
  return runOne(searchRoot(evaluator.method, position, { ...choice, noise }, temperature, random), evaluator);
}
