// Resolves the paths that name a checkpoint: RUN, RUN/best, RUN/latest, RUN/N, and any model's folder or model.json.

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../base/errors.ts';
import { firstIntact, MANIFEST, readManifest, runIterations } from './checkpoint-files.ts';

type Alias = 'best' | 'latest';

/** One checkpoint or export, or a choice among a run's checkpoints. */
export type RunName = { readonly folder: string } | { readonly run: string; readonly alias: Alias };

const ALIAS = /[\\/](latest|best)$/i;

/** RUN/best and RUN/latest are there if RUN is. */
export function isThere(path: string): boolean {
  return existsSync(path.replace(ALIAS, ''));
}

/** A bare RUN means `usual`. The result is `undefined` if the path names no run, checkpoint or export. */
export function parseRunName(path: string, usual: Alias): RunName | undefined {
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
