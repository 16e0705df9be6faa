// A config gives every key of `schema.ts` a value. Files and flags are first read into lists of settings, once. When
// the network is known, `resolveConfig` lays those over the defaults of the network's method, and checks the result.

import { InputError } from '../base/errors.ts';
import type { MethodName } from '../mcts/evaluator.ts';
import { METHODS } from '../methods/index.ts';
import { definitionOf } from '../model/network.ts';
import { conflictOf, requireValid } from './check.ts';
import { methodDefaults, readConfig } from './files.ts';
import type { Setting } from './keys.ts';
import { CONFIG_SCHEMA, type Config, type ConfigInput } from './schema.ts';

/** Each key has the value of its last setting, or else the schema's default. Each is checked on its own. */
export function valuesOf(settings: readonly Setting[]): Config {
  const winners = [...new Map(settings.map((setting) => [setting.path, setting])).values()];
  requireValid(winners);
  const data: Record<string, unknown> = {};
  for (const { path, value } of winners) {
    const keys = path.split('.');
    let section = data;
    for (const key of keys.slice(0, -1)) {
      section[key] ??= {};
      section = section[key] as Record<string, unknown>;
    }
    section[keys[keys.length - 1]] = value;
  }
  return CONFIG_SCHEMA.parse(data);
}

/** The config for a network of this method. */
export function resolveConfig(settings: readonly Setting[], method: MethodName): Config {
  const all = [...methodDefaults(method), ...settings];
  const config = valuesOf(all);
  const conflict = conflictOf(config, METHODS[method]);
  if (!conflict) return config;
  const blamed = all.findLast(({ path }) => conflict.includes(`"${path}"`));
  throw new InputError(`${blamed?.origin}: ${conflict}`);
}

/** The config of a new run with a built-in network. `train/run-config.ts` also knows modules, --from and resumes. */
export function loadConfig(
  source: string | ConfigInput,
  flags: readonly Setting[] = [],
): { name: string; config: Config } {
  const { name, shipped, own } = readConfig(source, flags);
  const settings = [...shipped, ...own];
  return { name, config: resolveConfig(settings, definitionOf(valuesOf(settings).network).method) };
}
