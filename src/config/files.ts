// Reads what a config says, with the configs that it names: `extends`, and under `methods` one to use in its place.

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { InputError, located, quote } from '../base/errors.ts';
import type { MethodName } from '../mcts/evaluator.ts';
import { METHODS } from '../methods/index.ts';
import { packagePath } from '../node/package.ts';
import { readDescription } from '../store/run-log.ts';
import { requireKnownKeys } from './check.ts';
import { assign, isSection, KEY_PATHS, nestDottedKeys, pathsIn } from './keys.ts';
import type { ConfigInput } from './schema.ts';
import { namesFile, valueAt } from './schema.ts';
import type { YamlFile } from './yaml.ts';
import { readYaml } from './yaml.ts';

export interface StandIn {
  readonly file: string;
  readonly standIn: string;
}

/** Not yet checked. */
export interface WrittenConfig extends YamlFile {
  readonly name: string;
  readonly standIns: readonly StandIn[];
}

export function shippedConfigs(): string[] {
  return readdirSync(packagePath('configs')).flatMap((file) =>
    file.endsWith('.yaml') ? [basename(file, '.yaml')] : [],
  );
}

/** A path is relative to the file `beside` that names it. */
function findConfig(source: string, beside?: string, advice = ''): string {
  const path = beside === undefined ? source : resolve(dirname(beside), source);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() === false) return path;
  const names = shippedConfigs();
  if (names.includes(source.toLowerCase())) return packagePath('configs', `${source.toLowerCase()}.yaml`);
  throw new InputError(`no config ${quote(source)}: it is neither a file nor one of ${names.join(', ')}${advice}`);
}

/** A run's run.json holds its config under a key, beside its name. */
function readFile(file: string): Omit<WrittenConfig, 'standIns'> {
  const { data, placeOf } = readYaml(file);
  // An empty config is the default one, but this is a run's that was lost.
  if (basename(file) === 'run.json' && statSync(file).size === 0)
    throw new InputError(`${file} is empty; "train --name NAME" takes the run's config from its checkpoints`);
  if (!isSection(data) || !isSection(data.config) || data.packageVersion === undefined)
    return { name: basename(file, extname(file)), data, placeOf };
  const { name, config } = readDescription(dirname(file), basename(file));
  return { name, data: config, placeOf: (keys) => placeOf(['config', ...keys]) };
}

function requireMethods(methods: unknown, place: string): Partial<Record<MethodName, unknown>> {
  if (isSection(methods) && Object.keys(methods).every((name) => Object.hasOwn(METHODS, name))) return methods;
  throw new InputError(`${place}: "methods" must name a config for any of ${Object.keys(METHODS).join(', ')}`);
}

function overlay(base: WrittenConfig, top: WrittenConfig, data: Record<string, unknown>): WrittenConfig {
  const inherited = pathsIn(base.data).filter(
    (path) => valueAt(data, path) === undefined && valueAt(base.data, path) !== undefined,
  );
  for (const path of inherited) assign(data, path, valueAt(base.data, path));
  const placeOf = (keys: readonly string[]): string => (inherited.includes(keys.join('.')) ? base : top).placeOf(keys);
  return { ...top, data, placeOf, standIns: base.standIns };
}

interface Reading {
  readonly method?: MethodName;
  /** Each is read once, since it may be a pipe. */
  readonly files: Map<string, ReturnType<typeof readFile>>;
}

function read(file: string | ConfigInput, reading: Reading, namedBy: readonly string[]): WrittenConfig {
  const { method, files } = reading;
  const beside = typeof file === 'string' ? file : undefined;
  if (beside && !files.has(beside)) files.set(beside, readFile(beside));
  const own = {
    ...(files.get(beside as string) ?? { name: 'custom', data: file, placeOf: () => 'config' }),
    standIns: [],
  };
  if (!isSection(own.data)) return own;
  const { extends: base, methods, ...data } = own.data;
  const chain = beside ? [...namedBy, realpathSync(beside)] : [];
  function readNamed(keys: readonly string[], source: unknown): WrittenConfig {
    const named = located(own.placeOf(keys), () => {
      if (typeof source !== 'string') throw new InputError(`"${keys.join('.')}" must be a config's name or path`);
      const path = findConfig(
        source.trim(),
        beside,
        keys[0] === 'methods' ? '. Without `methods`, this config serves every method' : '',
      );
      if (chain.includes(realpathSync(path))) throw new InputError(`${quote(source)} leads back to this config`);
      return path;
    });
    const written = read(named, reading, chain);
    // A fault in a key that is never inherited would otherwise pass unseen.
    requireKnownKeys(written);
    return written;
  }

  const standIn = requireMethods(methods ?? {}, own.placeOf(['methods']))[method as MethodName];
  if (standIn !== undefined) {
    const other = readNamed(['methods', String(method)], standIn);
    const handedOver = { file: basename(beside ?? 'the config'), standIn: String(standIn) };
    return { ...other, name: own.name, standIns: [handedOver, ...other.standIns] };
  }
  nestDottedKeys(data, own.placeOf);
  for (const path of beside ? KEY_PATHS : []) {
    const value = valueAt(data, path);
    if (namesFile(path, value)) assign(data, path, resolve(dirname(beside as string), value));
  }
  return base === undefined ? { ...own, data } : overlay(readNamed(['extends'], base), own, data);
}

/** Gives what the config says for a method. Without one, no config hands over to another. */
export function configReader(source: string | ConfigInput): (method?: MethodName) => WrittenConfig {
  const [file, files] = [typeof source === 'string' ? findConfig(source) : source, new Map()];
  return (method) => read(file, { method, files }, []);
}
