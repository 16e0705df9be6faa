// Keys as paths such as "training.learningRate", in data that has not been checked yet.
import { closest } from 'fastest-levenshtein';
import { InputError, quote } from '../base/errors.ts';
import { CONFIG_KEYS, CONFIG_SCHEMA, valueAt } from './schema.ts';
import type { YamlFile } from './yaml.ts';

export const KEY_PATHS = CONFIG_KEYS.map(({ path }) => path);
const SECTIONS = Object.keys(CONFIG_SCHEMA.shape).filter((name) => !KEY_PATHS.includes(name));

export const PARAMS = 'network.params';

/** One of the keys that a user's module defines. */
export function isParam(path: string): boolean {
  return /^network\.params\.[^.]+$/.test(path);
}

export function unknownKey(path: string): string {
  // A right name in the wrong section is as likely as a wrong letter.
  const misplaced = KEY_PATHS.find(
    (known) => known.split('.').at(-1)?.toLowerCase() === path.split('.').at(-1)?.toLowerCase(),
  );
  const nearest = closest(path.slice(0, 100), [...KEY_PATHS, ...SECTIONS, 'extends', 'methods']);
  const sameSection = nearest.split('.')[0] === path.split('.')[0] && Math.abs(nearest.length - path.length) <= 1;
  return `unknown key ${quote(path)}. Did you mean "${sameSection ? nearest : (misplaced ?? nearest)}"?`;
}

export function isSection(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function assign(data: Record<string, unknown>, path: string, value: unknown): void {
  const [first, ...rest] = path.split('.');
  if (rest.length === 0) data[first] = value;
  else if (data[first] === undefined || isSection(data[first])) {
    const section = { ...data[first] };
    assign(section, rest.join('.'), value);
    data[first] = section;
  }
}

/** Moves the keys that are written with a dot, as the docs write them, into their sections. */
export function nestDottedKeys(data: Record<string, unknown>, placeOf: YamlFile['placeOf']): void {
  // A section whose keys are all commented out reads as null.
  for (const name of SECTIONS) data[name] ??= undefined;
  for (const path of Object.keys(data).filter(
    (each) => isParam(each) || (each.includes('.') && KEY_PATHS.includes(each)),
  )) {
    if (valueAt(data, path) !== undefined) throw new InputError(`${placeOf([path])}: "${path}" is set twice`);
    assign(data, path, data[path]);
    delete data[path];
  }
}

/** The keys of some configs, with each of a module's params apart. */
export function pathsIn(...configs: readonly unknown[]): string[] {
  const names = configs.flatMap((config) =>
    isSection(valueAt(config, PARAMS)) ? Object.keys(valueAt(config, PARAMS) as object) : [],
  );
  return KEY_PATHS.flatMap((path) => (path === PARAMS ? [...new Set(names)].map((name) => `${PARAMS}.${name}`) : path));
}
