// Reads a config, and those that it extends, into settings.

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { InputError, located, quote } from '../base/errors.ts';
import type { MethodName } from '../mcts/evaluator.ts';
import { packagePath } from '../node/package.ts';
import { readDescription } from '../store/run-log.ts';
import { isSection, type Setting, settingsIn } from './keys.ts';
import type { ConfigInput } from './schema.ts';
import { exactStart, storedConfig } from './stored.ts';
import { readYaml, type YamlFile } from './yaml.ts';

/** What a config says, not yet checked. A resume treats its two lists differently. */
export interface WrittenConfig {
  readonly name: string;
  /** From the configs that were called by a shipped name. */
  readonly shipped: readonly Setting[];
  /** From the user's files and flags. */
  readonly own: readonly Setting[];
}

interface ConfigFile extends YamlFile {
  readonly name: string;
  readonly folder: string;
}

export function shippedConfigs(): string[] {
  return readdirSync(packagePath('configs')).flatMap((file) =>
    file.endsWith('.yaml') ? [basename(file, '.yaml')] : [],
  );
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
}

export function isConfig(source: string): boolean {
  return isFile(source) || shippedConfigs().includes(source.toLowerCase());
}

/** A run's run.json holds its config under a key, beside its name. */
function readFile(file: string): ConfigFile {
  const [{ data, placeOf }, folder] = [readYaml(file), dirname(file)];
  // An empty config is the default one, but an empty run.json has lost its config.
  if (basename(file) === 'run.json' && statSync(file).size === 0)
    throw new InputError(`${file} is empty; "train --name NAME" takes the run's config from its checkpoints`);
  if (!isSection(data) || !isSection(data.config) || data.packageVersion === undefined)
    return { name: basename(file, extname(file)), folder, data, placeOf };
  const run = readDescription(folder, basename(file));
  const config = { ...storedConfig(run), from: exactStart(run, folder) };
  return { name: run.name, folder, data: config, placeOf: (keys) => placeOf(['config', ...keys]) };
}

/** `extending` lists the files that led here, so that a circle is found. */
function readSettings({ name, folder, data, placeOf }: ConfigFile, extending: readonly string[]): WrittenConfig {
  if (!isSection(data)) throw new InputError(`${placeOf([])}: a config must be a set of keys and values`);
  const { extends: base, methods, ...keys } = data;
  if (methods !== undefined) {
    throw new InputError(
      `${placeOf(['methods'])}: "methods" is gone since 0.4.0. Delete it, and train the file that it names directly`,
    );
  }
  const own = settingsIn(keys, placeOf, folder);
  const twice = own.find(({ path }, index) => own.findIndex((other) => other.path === path) < index);
  if (twice) throw new InputError(`${twice.origin}: ${quote(twice.path)} is set twice`);
  if (base === undefined) return { name, shipped: [], own };
  const inherited = located(placeOf(['extends']), () => {
    if (typeof base !== 'string') throw new InputError(`"extends" must be a config's name or path`);
    return readNamedConfig(base.trim(), folder, extending);
  });
  return { name, shipped: inherited.shipped, own: [...inherited.own, ...own] };
}

/** `source` is a path, which starts at `folder` if that is given, or else a shipped name. */
export function readNamedConfig(source: string, folder?: string, extending: readonly string[] = []): WrittenConfig {
  const path = folder === undefined ? source : resolve(folder, source);
  const isOwn = isFile(path);
  if (!isOwn && !shippedConfigs().includes(source.toLowerCase()))
    throw new InputError(`no config ${quote(source)}: it is neither a file nor one of ${shippedConfigs().join(', ')}`);
  const file = isOwn ? path : packagePath('configs', `${source.toLowerCase()}.yaml`);
  if (extending.includes(realpathSync(file))) throw new InputError(`${quote(source)} leads back to this config`);
  const written = readSettings(readFile(file), [...extending, realpathSync(file)]);
  return isOwn ? written : { ...written, shipped: [...written.shipped, ...written.own], own: [] };
}

/** Reads a file, a shipped name or an object, and puts `flags` over it. Each file is read once, so it may be a pipe. */
export function readConfig(source: string | ConfigInput, flags: readonly Setting[] = []): WrittenConfig {
  const written =
    typeof source === 'string'
      ? readNamedConfig(source)
      : readSettings({ name: 'custom', folder: '.', data: source, placeOf: () => 'config' }, []);
  const flagged = flags.flatMap(({ path, value, origin }) => settingsIn({ [path]: value }, () => origin));
  return { ...written, own: [...written.own, ...flagged] };
}

/** A run's report asks for these after every iteration, while workers wait for their jobs. */
const defaultsByMethod: Partial<Record<MethodName, readonly Setting[]>> = {};

export function methodDefaults(method: MethodName): readonly Setting[] {
  defaultsByMethod[method] ??= readNamedConfig(packagePath('configs', 'methods', `${method}.yaml`)).own;
  return defaultsByMethod[method];
}
