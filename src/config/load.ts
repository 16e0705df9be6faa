import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { isScalar, parseDocument } from 'yaml';
import type { z } from 'zod';
import { InputError, quote } from '../base/errors.ts';
import { RULE_SETS, type Rules } from '../env/rules.ts';
import { type NetworkSettings, scoresTurns } from '../model/network.ts';
import { OWN_TYPE, storedType } from '../model/networks/own.ts';
import { packagePath } from '../node/package.ts';
import { readDescription } from '../store/run-log.ts';
import { assign, isSection, KEY_PATHS, nestDottedKeys, unknownKey } from './keys.ts';
import { PUCT_DEFAULTS, PUCT_KEYS } from './puct-defaults.ts';
import { CONFIG_SCHEMA, type Config, type ConfigInput, namesFile, valueAt } from './schema.ts';
import { readYaml, type YamlFile } from './yaml.ts';

const MOST_COMPLAINTS = 10;
const CHOICE_KEYS = ['rules', 'backend', 'network.type', 'search.backup', 'targets.policy'];

/** A value for one key that wins over the config's, and where it came from, such as "--set". */
export interface Override {
  readonly path: string;
  readonly value: unknown;
  readonly origin: string;
}

export function shippedConfigs(): string[] {
  return readdirSync(packagePath('configs')).flatMap((file) =>
    file.endsWith('.yaml') ? [basename(file, '.yaml')] : [],
  );
}

function findConfig(source: string): string {
  if (statSync(source, { throwIfNoEntry: false })?.isDirectory() === false) return source;
  const names = shippedConfigs();
  if (names.includes(source.toLowerCase())) return packagePath('configs', `${source.toLowerCase()}.yaml`);
  throw new InputError(`no config ${quote(source)}: it is neither a file nor one of ${names.join(', ')}`);
}

/** Reads "key.path=value". */
export function parseOverride(assignment: string): Override {
  const [, path, written] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(assignment) ?? [];
  if (path === undefined) throw new InputError(`--set needs key.path=value, not ${quote(assignment)}`);
  const isText = typeof valueAt(CONFIG_SCHEMA.parse({}), path) === 'string';
  const { contents } = parseDocument(written);
  return { path, value: !isText && isScalar(contents) ? contents.value : written.trim(), origin: '--set' };
}

function tidy(data: Record<string, unknown>): void {
  for (const path of CHOICE_KEYS) {
    const value = valueAt(data, path);
    if (namesFile(path, value)) continue;
    if (typeof value === 'string') assign(data, path, value.trim().toLowerCase());
  }
}

function complaintsOf(issue: z.core.$ZodIssue, data: unknown): { keys: string[]; text: string }[] {
  const keys = issue.path.map(String);
  if (issue.code === 'unrecognized_keys') {
    return issue.keys
      .slice(0, MOST_COMPLAINTS)
      .map((key) => ({ keys: [...keys, key], text: unknownKey([...keys, key].join('.')) }));
  }
  if (keys.length === 0) return [{ keys, text: `a config ${issue.message}` }];
  const value = valueAt(data, keys.join('.'));
  const shown =
    typeof value === 'string' ? quote(value) : isSection(value) ? 'a section' : Array.isArray(value) ? 'a list' : value;
  const isQuoted =
    issue.code === 'invalid_type' && typeof value === 'string' && /^(true|false|-?\.?\d[\d.e+-]*)$/.test(value);
  const advice = isQuoted ? '; leave out the quotation marks' : '';
  return [{ keys, text: `"${keys.join('.')}" ${issue.message}, not ${shown ?? 'empty'}${advice}` }];
}

/** What a self-play job and an iteration may hold in memory. */
export const MAX_SIMULATIONS_PER_JOB = 500_000;
const MAX_SIMULATIONS_PER_ITERATION = 100_000_000;

function conflictOf({ selfPlay, training, search, replay }: Config): string | undefined {
  if (selfPlay.minOpening > selfPlay.maxOpening) return '"selfPlay.minOpening" must not be above "selfPlay.maxOpening"';
  if (training.shards > training.batchSize) return '"training.shards" must not be above "training.batchSize"';
  if (replay.capacity < training.batchSize) return '"replay.capacity" must not be below "training.batchSize"';
  if (selfPlay.gamesPerJob * search.simulations > MAX_SIMULATIONS_PER_JOB) {
    return `"selfPlay.gamesPerJob" times "search.simulations" must not be above ${MAX_SIMULATIONS_PER_JOB}`;
  }
  if (selfPlay.games * search.simulations > MAX_SIMULATIONS_PER_ITERATION) {
    return `"selfPlay.games" times "search.simulations" must not be above ${MAX_SIMULATIONS_PER_ITERATION}; use more iterations`;
  }
  return undefined;
}

/** A run's run.json holds its config under a key, beside its name. */
function readConfigFile(file: string): YamlFile & { readonly name?: string } {
  const read = readYaml(file);
  const { data, placeOf } = read;
  // An empty config is the default one, but this is a run's that was lost.
  if (basename(file) === 'run.json' && statSync(file).size === 0)
    throw new InputError(`${file} is empty; "train --name NAME" takes the run's config from its checkpoints`);
  if (!isSection(data) || !isSection(data.config) || data.packageVersion === undefined) return read;
  const { name, config } = readDescription(dirname(file), basename(file));
  return { name, data: config, placeOf: (keys) => placeOf(['config', ...keys]) };
}

function resolveFiles(data: Record<string, unknown>, folder: string, paths: readonly string[] = KEY_PATHS): void {
  for (const path of paths) {
    const value = valueAt(data, path);
    if (namesFile(path, value)) assign(data, path, resolve(folder, value));
  }
}

function readConfig(
  source: string | ConfigInput,
  file: string | undefined,
  overrides: readonly Override[],
): ReturnType<typeof readConfigFile> {
  const read = file ? readConfigFile(file) : { data: source, placeOf: (): string => 'config' };
  const written = read.data;
  if (!isSection(written)) return read;
  const data = { ...written };
  nestDottedKeys(data, read.placeOf);
  tidy(data);
  if (file) resolveFiles(data, dirname(file));
  for (const { path, value, origin } of overrides) {
    if (!KEY_PATHS.includes(path)) throw new InputError(`${origin}: ${unknownKey(path)}`);
    assign(data, path, value);
  }
  tidy(data);
  resolveFiles(data, '.', ['network.type']);
  return { ...read, data };
}

/** Some shipped configs are sized for the default network, and have a twin for the networks that search with PUCT. */
function puctTwinOf(file: string | undefined): string | undefined {
  if (file === undefined || resolve(dirname(file)) !== packagePath('configs')) return file;
  const twin = packagePath('configs', 'pair', basename(file));
  return existsSync(twin) ? twin : file;
}

function fillIn(data: unknown, defaults: Readonly<Record<string, unknown>>): void {
  for (const [path, value] of Object.entries(defaults)) {
    if (isSection(data) && valueAt(data, path) === undefined) assign(data, path, value);
  }
}

/** The keys that are set although the config's network does not read them. */
export function idleKeys(config: Config): string[] {
  if (storedType(config.network.type) === OWN_TYPE) {
    const { config: plain } = loadConfig({ network: { type: OWN_TYPE } });
    return ['network.width', 'network.depth'].filter((path) => valueAt(config, path) !== valueAt(plain, path));
  }
  const defaults = CONFIG_SCHEMA.parse({});
  return PUCT_KEYS.filter((path) => scoresTurns(config.network) && valueAt(config, path) !== valueAt(defaults, path));
}

/**
 * Checks a config from a file, a shipped name or an object, and fills in its defaults. `earlierNetwork` gives, for the
 * config's name, the network of the work that it goes on with: a config that names none used to mean `pair`.
 * `startingNetwork` gives that of the model that it starts from, which settles all that the config leaves open.
 */
export function loadConfig(
  source: string | ConfigInput,
  overrides: readonly Override[] = [],
  earlierNetwork: (name: string) => unknown = () => undefined,
  startingNetwork: (name: string, rules: Rules) => NetworkSettings | undefined = () => undefined,
): { name: string; config: Config } {
  const file = typeof source === 'string' ? findConfig(source) : undefined;
  const written = readConfig(source, file, overrides);
  const name = written.name ?? (file ? basename(file, extname(file)) : 'custom');
  const start = startingNetwork(
    name,
    RULE_SETS.find((rules) => rules === valueAt(written.data, 'rules')) ?? 'standard',
  );
  const type =
    valueAt(written.data, 'network.type') ?? start?.type ?? (earlierNetwork(name) === 'pair' ? 'pair' : 'turns');
  const { data, placeOf } =
    type === 'turns' || puctTwinOf(file) === file ? written : readConfig(source, puctTwinOf(file), overrides);
  if (start?.type === type && !start.layers)
    fillIn(data, { 'network.width': start.width, 'network.depth': start.depth });
  if (type !== 'turns') fillIn(data, { ...PUCT_DEFAULTS, 'network.type': type });
  const { data: config, error } = CONFIG_SCHEMA.safeParse(data);
  if (error) {
    const lines = error.issues
      .flatMap((issue) => complaintsOf(issue, data))
      .map(
        ({ keys, text }) =>
          `${overrides.findLast(({ path }) => path === keys.join('.'))?.origin ?? placeOf(keys)}: ${text}`,
      );
    throw new InputError([...new Set(lines)].slice(0, MOST_COMPLAINTS).join('\n'));
  }
  const conflict = conflictOf(config);
  if (conflict) throw new InputError(`${placeOf([])}: ${conflict}`);
  return { name, config };
}
