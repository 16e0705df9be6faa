import { resolve } from 'node:path';
import { isScalar, parseDocument } from 'yaml';
import { InputError, quote } from '../base/errors.ts';
import { RULE_SETS, type Rules } from '../env/rules.ts';
import type { MethodName } from '../mcts/evaluator.ts';
import { METHODS } from '../methods/index.ts';
import { definitionOf } from '../model/network.ts';
import { DEFAULT_NETWORK } from '../model/networks/index.ts';
import { OWN_TYPE, storedType } from '../model/networks/own.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { checkConfig } from './check.ts';
import type { StandIn, WrittenConfig } from './files.ts';
import { configReader } from './files.ts';
import { assign, isParam, isSection, KEY_PATHS, PARAMS, unknownKey } from './keys.ts';
import { CONFIG_SCHEMA, type Config, type ConfigInput, namesFile, valueAt } from './schema.ts';

/** In the first release, a config that named no network meant this one. Its runs resume with it. */
const FORMER_DEFAULT = 'pair';
const CHOICE_KEYS = [
  'rules',
  'backend',
  'network.type',
  'search.method',
  'search.backup',
  'targets.policy',
  'training.optimizer',
];

/** A value for one key that wins over the config's, and where it came from, such as "--set". */
export interface Override {
  readonly path: string;
  readonly value: unknown;
  readonly origin: string;
}

/** Reads "key.path=value". */
export function parseOverride(assignment: string): Override {
  const [, path, written] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(assignment) ?? [];
  if (path === undefined) throw new InputError(`--set needs key.path=value, not ${quote(assignment)}`);
  const isText = typeof valueAt(CONFIG_SCHEMA.parse({}), path) === 'string';
  const document = parseDocument(written);
  const { contents } = document;
  // A module's params may be lists too.
  if (path.startsWith(PARAMS) && document.errors.length === 0) return { path, value: document.toJS(), origin: '--set' };
  return { path, value: !isText && isScalar(contents) ? contents.value : written.trim(), origin: '--set' };
}

/** Which method a config's network has, and what that changed. */
export interface MethodChoice {
  readonly name: MethodName;
  readonly about: string;
  readonly standIns: readonly StandIn[];
  /** By key: the method's own defaults that the config left open. */
  readonly defaults: Readonly<Record<string, unknown>>;
}

function withOverrides(written: WrittenConfig, overrides: readonly Override[]): WrittenConfig {
  if (!isSection(written.data)) return written;
  const data = { ...written.data };
  for (const { path, value, origin } of overrides) {
    if (!KEY_PATHS.includes(path) && !isParam(path)) throw new InputError(`${origin}: ${unknownKey(path)}`);
    assign(data, path, value);
  }
  for (const path of CHOICE_KEYS) {
    const value = valueAt(data, path);
    if (namesFile(path, value)) assign(data, path, resolve(value));
    else if (typeof value === 'string') assign(data, path, value.trim().toLowerCase());
  }
  const placeOf = (keys: readonly string[]): string =>
    overrides.findLast(({ path }) => path === keys.join('.'))?.origin ?? written.placeOf(keys);
  return { ...written, data, placeOf };
}

/** Sets the keys that are still open, and gives those. */
function fillIn(data: unknown, values: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const open = Object.entries(values).filter(([path]) => valueAt(data, path) === undefined);
  if (isSection(data)) for (const [path, value] of open) assign(data, path, value);
  return Object.fromEntries(open);
}

export interface LoadedConfig {
  readonly name: string;
  readonly config: Config;
  readonly method: MethodChoice;
  /** Only running a module tells the method of its network. Until then, its config is that of a policy and a value. */
  forMethod(method: MethodName): LoadedConfig;
}

/**
 * Checks a config from a file, a shipped name or an object, and fills in its defaults. Each key takes the first of:
 * an override, the config, those that it extends, the starting model's shape, the method's default, the schema's.
 *
 * `earlierNetwork` gives, for the config's name, the network of the work that it goes on with, and `startingNetwork`
 * that of the model that it starts from.
 */
export function loadConfig(
  source: string | ConfigInput,
  overrides: readonly Override[] = [],
  earlierNetwork: (name: string) => unknown = () => undefined,
  startingNetwork: (name: string, rules: Rules) => NetworkSettings | undefined = () => undefined,
): LoadedConfig {
  const readFor = configReader(source);
  const { name, data: asked } = withOverrides(readFor(), overrides);
  const start = startingNetwork(name, RULE_SETS.find((rules) => rules === valueAt(asked, 'rules')) ?? 'standard');
  const former = earlierNetwork(name) === FORMER_DEFAULT ? FORMER_DEFAULT : DEFAULT_NETWORK;
  const type = valueAt(asked, 'network.type') ?? start?.type ?? former;
  const shape =
    start?.type === type && !start.layers ? { 'network.width': start.width, 'network.depth': start.depth } : {};

  function forMethod(method: MethodName, isSure = true): LoadedConfig {
    const written = withOverrides(readFor(method), overrides);
    fillIn(written.data, { 'network.type': type, ...shape });
    const { about, defaults: own, searches } = METHODS[method];
    const defaults = fillIn(written.data, own);
    const config = checkConfig(written);
    const search = config.search.method;
    if (isSure && search !== 'auto' && !searches.includes(search)) {
      const place = written.placeOf(['search', 'method']);
      throw new InputError(
        `${place}: the self-play of this network cannot search by "${search}", only by "${searches[0]}"`,
      );
    }
    return { name, config, method: { name: method, about, standIns: written.standIns, defaults }, forMethod };
  }
  return forMethod(definitionOf({ type: String(type) }).method, storedType(String(type)) !== OWN_TYPE);
}
