import { basename } from 'node:path';
import { pathsIn } from './keys.ts';
import { CONFIG_SCHEMA, type Config, namesFile, valueAt } from './schema.ts';

/** The keys and sections that a resume may change. */
const FREE_ON_RESUME = ['iterations', 'minutes', 'backend', 'arena', 'checkpoints', 'selfPlay.saveRecords'];

export function isFreeOnResume(path: string): boolean {
  return FREE_ON_RESUME.some((free) => path === free || path.startsWith(`${free}.`));
}

export interface Difference {
  readonly path: string;
  readonly was: string;
  readonly now: string;
}

function shown(config: unknown, path: string): string {
  const value = valueAt(config, path);
  // A file may have moved, with its run or with the package.
  return JSON.stringify(namesFile(path, value) ? basename(String(value)) : value);
}

/** The learning settings in which a stored config differs from `config`. Their starts are compared by their weights. */
export function learningDifferences(stored: unknown, config: Config): Difference[] {
  // Keys that are newer than the stored config take their defaults.
  const before = CONFIG_SCHEMA.safeParse(stored).data ?? stored;
  return pathsIn(before, config)
    .filter((path) => !isFreeOnResume(path) && path !== 'from' && path !== 'keep')
    .map((path) => ({ path, was: shown(before, path), now: shown(config, path) }))
    .filter(({ was, now }) => was !== now);
}
