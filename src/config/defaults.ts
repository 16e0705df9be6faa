import type { MethodName } from '../mcts/evaluator.ts';
import { METHODS } from '../methods/index.ts';
import { CONFIG_SCHEMA, valueAt } from './schema.ts';

const PLAIN = CONFIG_SCHEMA.parse({});

/** What a key is under a method, where a config leaves it open. */
export function defaultOf(method: MethodName, path: string): unknown {
  return METHODS[method].defaults[path] ?? valueAt(PLAIN, path);
}
