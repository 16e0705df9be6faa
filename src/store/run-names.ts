// Resolves the paths that name a checkpoint: RUN, RUN/best, RUN/latest, RUN/N, and any model's folder or model.json.
// RUN is a run's name, its folder of checkpoints or its log folder.

import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { InputError } from '../base/errors.ts';
import { firstIntact, MANIFEST, readManifest, runIterations } from './checkpoint-files.ts';
import { counterpart, logsBeside } from './run-log.ts';

type Alias = 'best' | 'latest';

/** One checkpoint or export, or a choice among a run's checkpoints. */
export type RunName = { readonly folder: string } | { readonly run: string; readonly alias: Alias };

function parsePath(path: string, usual: Alias): RunName | undefined {
  const iterations = runIterations(path);
  // A run stays a run, even if a model has been put beside its checkpoints.
  const isRun = iterations.some((iteration) => existsSync(join(path, String(iteration), MANIFEST)));
  if (!isRun && [MANIFEST, 'model.json'].some((name) => existsSync(join(path, name)))) return { folder: path };
  if (iterations.length > 0) return { run: path, alias: usual };
  const [parent, last] = [dirname(path), basename(path).toLowerCase()];
  if (existsSync(path)) return last === 'model.json' ? { folder: parent } : undefined;
  const isAlias = last === 'best' || last === 'latest';
  return isAlias && runIterations(parent).length > 0 ? { run: parent, alias: last } : undefined;
}

/** Whether the text could start with a run's name, rather than with a place such as "./" or "/". */
function mayBeName(text: string): boolean {
  return !isAbsolute(text) && !/^\.{0,2}([\\/]|$)/.test(text);
}

/** The path of the run, checkpoint or export that `text` names. A path starts at `folder`, and a name at `out`. */
export function locateRun(text: string, folder = '.', out = folder): string | undefined {
  const path = isAbsolute(text) || folder === '.' ? text : join(folder, text);
  const parent = counterpart(dirname(path), 'logs', 'checkpoints');
  const places = [
    path,
    counterpart(path, 'logs', 'checkpoints'),
    parent && join(parent, basename(path)),
    ...(mayBeName(text) ? [join(out, 'checkpoints', text), join('checkpoints', text)] : []),
  ];
  return places.find((place) => place !== undefined && parsePath(place, 'best'));
}

/** A bare RUN means `usual`. The result is `undefined` if the text names no run, checkpoint or export. */
export function parseRunName(text: string, usual: Alias): RunName | undefined {
  const path = locateRun(text);
  return path === undefined ? undefined : parsePath(path, usual);
}

/** The folder of checkpoints of the whole run that `text` names. */
export function findRun(text: string, out?: string): string | undefined {
  const path = locateRun(text, '.', out);
  return path !== undefined && runIterations(path).length > 0 ? path : undefined;
}

/** The log folder of the run that `text` names. A run has one before its first checkpoint. */
export function findLogs(text: string, out = '.'): string | undefined {
  const run = findRun(text, out) ?? text;
  const places = [text, logsBeside(run), mayBeName(text) ? join(out, 'logs', text) : undefined];
  return places.find((place) => place !== undefined && existsSync(join(place, 'run.json')));
}

/** What `read` makes of the named folder. In a run, a damaged checkpoint gives way to the nearest earlier one. */
export function readNamed<T>(name: RunName, read: (folder: string) => T, warn: (message: string) => void): T {
  if ('folder' in name) return read(name.folder);
  const { run, alias } = name;
  const newestFirst = runIterations(run).reverse();
  const told = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!told.has(message)) warn(message);
    told.add(message);
  };
  const bestOf = (folder: string): number => readManifest<{ best: number }>(folder).details.best;
  const wanted = (alias === 'best' && firstIntact(run, newestFirst, bestOf, warnOnce)) || newestFirst[0];
  const order = [...newestFirst.filter((each) => each <= wanted), ...newestFirst.filter((each) => each > wanted)];
  const found = firstIntact(run, order, read, warnOnce);
  if (found === undefined) throw new InputError(`${run} holds no intact quarto-zero checkpoint`);
  return found;
}
