// The settings of one player's search, as in "net:200,exploration=4".

import { closest } from 'fastest-levenshtein';
import { parse } from 'yaml';
import { InputError, quote, requireInteger } from '../../base/errors.ts';
import { MAX_SIMULATIONS } from '../../base/limits.ts';
import type { MethodName } from '../../mcts/evaluator.ts';
import { SEARCH_KEYS } from '../../methods/search-keys.ts';
import { requireSearch } from '../../methods/searches.ts';
import type { PlayerSettings } from '../../players/search.ts';

const KEYS = Object.keys(SEARCH_KEYS) as (keyof typeof SEARCH_KEYS)[];

export interface SearchChoice {
  readonly simulations: number;
  readonly settings?: PlayerSettings;
}

/** Checks key and value pairs against the schema. Keys may be in any letter case, and may include the simulations. */
export function checkSettings(simulations: number, given: readonly (readonly [string, unknown])[]): SearchChoice {
  const settings: Record<string, unknown> = {};
  for (const [typed, value] of given) {
    const key = KEYS.find((each) => each.toLowerCase() === typed.toLowerCase().replace(/^search\./, ''));
    if (!key) {
      const hint = `Did you mean "${closest(typed.slice(0, 100), KEYS)}"? The settings are ${KEYS.join(', ')}`;
      throw new InputError(`unknown setting ${quote(typed)}. ${hint}`);
    }
    if (key in settings) throw new InputError(`"${key}" is set twice`);
    const fault = key === 'simulations' ? undefined : SEARCH_KEYS[key].safeParse(value ?? null).error?.issues[0];
    if (fault) throw new InputError(`"${key}" ${fault.message}, not ${quote(String(value ?? ''))}`);
    settings[key] = value;
  }
  const { simulations: count = simulations, ...others } = settings;
  return {
    simulations: requireInteger('the number of simulations', count as number, 0, MAX_SIMULATIONS),
    ...(Object.keys(others).length > 0 && { settings: others }),
  };
}

/** Reads the "key=value" parts that follow the number of simulations in a spec. */
export function parseSettings(simulations: number, parts: readonly string[]): SearchChoice {
  return checkSettings(
    simulations,
    parts.map((part) => {
      const [, key, value] = /^\s*([\w.]+)\s*=\s*([\w.+-]*)\s*$/.exec(part) ?? [];
      if (!key) throw new InputError(`a setting is written as "exploration=4", not ${quote(part)}`);
      return [key, parse(value.toLowerCase())];
    }),
  );
}

/** Refuses a setting that would change nothing for a network of this method. */
export function requireRead({ simulations, settings = {} }: SearchChoice, method: MethodName): void {
  const [first] = Object.keys(settings);
  if (first && simulations === 0) throw new InputError(`"${first}" has no effect with 0 simulations`);
  requireSearch(method, settings);
}
