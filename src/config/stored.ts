// A config as a run stores it. People share runs, so no stored path is absolute.

import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { RunLog } from '../store/run-log.ts';
import { parseRunName } from '../store/run-names.ts';
import { absolutePath } from './keys.ts';
import { type Config, namesFile } from './schema.ts';

/** What run.json and checkpoint.json both say of how a run was made. */
export type StoredRun = Pick<RunLog, 'from' | 'start'> & { readonly config: object };

function isAtHome(path: string): boolean {
  return resolve(path).startsWith(homedir() + sep);
}

/**
 * An absolute path as seen from `folder`, or from anywhere if that is not known. A path into the home folder would spell
 * the user's name, so it starts with "~".
 */
export function portablePath(path: string, folder?: string): string {
  if (!isAbsolute(path)) return path;
  const fromFolder = folder === undefined ? path : relative(folder, path);
  const way = isAtHome(path) && !(folder && isAtHome(folder)) ? join('~', relative(homedir(), path)) : fromFolder;
  // The dot keeps it from being read as a name.
  return (/^(\.\.|~)/.test(way) || isAbsolute(way) ? way : `./${way}`).replaceAll(sep, '/');
}

/** The config for a file in `folder`, where its paths start as in any config. */
export function portableConfig<T extends object>(config: T, folder?: string, section = ''): T {
  const entries = Object.entries(config).map(([key, value]) => {
    if (namesFile(section + key, value)) return [key, portablePath(value, folder)];
    return [key, section === '' && value?.constructor === Object ? portableConfig(value, folder, `${key}.`) : value];
  });
  return Object.fromEntries(entries);
}

/** A stored run's config, with today's keys. Its paths start at the run's log folder or its folder of checkpoints. */
export function storedConfig({ config, from, start }: StoredRun): Partial<Config> {
  if ('from' in config) return config as Config;
  // Before 0.4.0 the start was stored beside the config, and a path from --set was relative to the project.
  const { demonstrations, arena } = config as Partial<Config>;
  const isRelative = demonstrations?.file && !isAbsolute(demonstrations.file);
  return {
    ...config,
    from: from ?? '',
    keep: start?.kept ?? [],
    // Such a run had no closing match, and one with its arena's large search could take longer than its training.
    ...(arena && { arena: { ...arena, closingGames: 0 } }),
    ...(isRelative && { demonstrations: { ...demonstrations, file: join('..', '..', demonstrations.file) } }),
  };
}

/** The `from` of a run in `folder`, with a path made absolute. */
export function storedStart(run: StoredRun, folder: string): string {
  const { from = '' } = storedConfig(run);
  return namesFile('from', from) ? absolutePath(from, folder) : from;
}

/** The same for another run to start from. RUN/best and RUN/latest move on, so this names the iteration that they meant. */
export function exactStart(run: StoredRun, folder: string): string {
  const path = storedStart(run, folder);
  const name = namesFile('from', path) && parseRunName(path, 'best');
  return name && 'run' in name && run.start?.model ? join(name.run, String(run.start.model.iteration)) : path;
}
