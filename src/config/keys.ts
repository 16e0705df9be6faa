// Config keys as paths, such as "training.learningRate", and the settings that give them values.

import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { isScalar, parseDocument } from 'yaml';
import { z } from 'zod';
import { InputError, quote } from '../base/errors.ts';
import { MAX_ITERATIONS } from '../base/limits.ts';
import { locateRun } from '../store/run-names.ts';
import { CONFIG_KEYS, CONFIG_SCHEMA, namesFile, valueAt } from './schema.ts';
import type { YamlFile } from './yaml.ts';

/** A value for one key, not yet checked. In a list of settings, a later one wins over an earlier one. */
export interface Setting {
  readonly path: string;
  readonly value: unknown;
  /** For messages, such as "--set" or "my-run.yaml:7". */
  readonly origin: string;
}

/** The section whose keys a user's module defines. */
const PARAMS = 'network.params';
export const KEY_PATHS = CONFIG_KEYS.map(({ path }) => path).filter((path) => path !== PARAMS);
export const SECTIONS = [...Object.keys(CONFIG_SCHEMA.shape).filter((name) => !KEY_PATHS.includes(name)), PARAMS];

export function isParam(path: string): boolean {
  return /^network\.params\.[^.]+$/.test(path);
}

export function isSection(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function schemaOf(path: string): z.ZodType | undefined {
  return isParam(path) ? z.json() : CONFIG_KEYS.find((key) => key.path === path && path !== PARAMS)?.schema;
}

/** Every key's path, with those of the params that these configs have. */
export function pathsIn(...configs: readonly unknown[]): string[] {
  const params = configs.flatMap((config) => Object.keys(valueAt(config, PARAMS) ?? {}));
  return CONFIG_KEYS.flatMap(({ path }) =>
    path === PARAMS ? [...new Set(params)].map((name) => `${PARAMS}.${name}`) : path,
  );
}

/** A path in a config starts at the config's folder, or with "~" at the home folder. */
export function absolutePath(path: string, folder: string): string {
  return resolve(folder, path.replace(/^~(?=\/)/, homedir));
}

/** For an iteration that a run lacks, this still leads into the run, so that the error can list those that it has. */
function checkpointPath(text: string, folder: string): string {
  const found = locateRun(text, folder);
  if (found !== undefined) return resolve(found);
  const run = locateRun(dirname(text), folder);
  return run === undefined ? absolutePath(text, folder) : resolve(run, basename(text));
}

/** One spelling for each value: a path is absolute, a name is in lower case, and `keep` is a sorted list. */
function normalValue({ path, value }: Setting, folder: string): unknown {
  if (path === 'keep' && [value].flat().every((part) => typeof part === 'string')) {
    const parts = String(value).toLowerCase();
    return [...new Set(parts.match(/[^\s,]+/g))].sort();
  }
  if (typeof value !== 'string') return value;
  if (namesFile(path, value)) return path === 'from' ? checkpointPath(value, folder) : absolutePath(value, folder);
  const schema = schemaOf(path);
  const isChoice = schema instanceof z.ZodDefault && schema.unwrap() instanceof z.ZodEnum;
  return isChoice || path === 'network.type' || path === 'from' ? value.trim().toLowerCase() : value;
}

export function normalized(setting: Setting, folder: string): Setting {
  return { ...setting, value: normalValue(setting, folder) };
}

/** The settings in data whose keys are nested in sections or written with dots. Paths in it start at `folder`. */
export function settingsIn(data: object, placeOf: YamlFile['placeOf'], folder = '.', at: string[] = []): Setting[] {
  return Object.entries(data).flatMap(([key, value]) => {
    const keys = [...at, key];
    const path = keys.join('.');
    // A section whose keys are all commented out reads as null.
    if (SECTIONS.includes(path) && (value === null || isSection(value)))
      return settingsIn(value ?? {}, placeOf, folder, keys);
    return value === undefined ? [] : [normalized({ path, value, origin: placeOf(keys) }, folder)];
  });
}

/** Reads the "key.path=value" of --set. */
export function parseOverride(assignment: string): Setting {
  const [, path, written] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(assignment) ?? [];
  if (path === undefined) throw new InputError(`--set needs key.path=value, not ${quote(assignment)}`);
  const document = parseDocument(written);
  const isText = typeof valueAt(CONFIG_SCHEMA.parse({}), path) === 'string';
  const mayBeList = path === 'keep' || path.startsWith(PARAMS);
  const isYaml = document.errors.length === 0 && (mayBeList || (!isText && isScalar(document.contents)));
  return { path, value: isYaml ? document.toJS() : written.trim(), origin: '--set' };
}

/** On the command line and in a sweep, either limit replaces the config's whole stopping point. */
export function stoppingPoint({ iterations, minutes }: { iterations?: unknown; minutes?: unknown }): object {
  return (iterations ?? minutes) === undefined
    ? {}
    : { iterations: iterations ?? MAX_ITERATIONS, minutes: minutes ?? 0 };
}
