// Holds settings to the schema, and says where and how they fail.

import { closest } from 'fastest-levenshtein';
import { InputError, quote } from '../base/errors.ts';
import type { Method } from '../methods/method.ts';
import { isSection, KEY_PATHS, SECTIONS, type Setting, schemaOf } from './keys.ts';
import type { Config } from './schema.ts';

const MOST_COMPLAINTS = 10;

function unknownKey(path: string): string {
  // A right name in the wrong section is as likely as a wrong letter.
  const misplaced = KEY_PATHS.find(
    (known) => known.split('.').at(-1)?.toLowerCase() === path.split('.').at(-1)?.toLowerCase(),
  );
  const nearest = closest(path.slice(0, 100), [...KEY_PATHS, ...SECTIONS, 'extends']);
  const sameSection = nearest.split('.')[0] === path.split('.')[0] && Math.abs(nearest.length - path.length) <= 1;
  return `unknown key ${quote(path)}. Did you mean "${sameSection ? nearest : (misplaced ?? nearest)}"?`;
}

function describeValue(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  return isSection(value)
    ? 'a section'
    : Array.isArray(value)
      ? `the list ${quote(value.join(', '))}`
      : String(value ?? 'empty');
}

function complaintOf({ path, value }: Setting): string {
  if (SECTIONS.includes(path)) return `"${path}" must be a section of keys, not ${describeValue(value)}`;
  const issue = schemaOf(path)?.safeParse(value).error?.issues[0];
  if (!issue) return unknownKey(path);
  const isQuoted =
    issue.code === 'invalid_type' && typeof value === 'string' && /^(true|false|-?\.?\d[\d.e+-]*)$/.test(value);
  return `"${path}" ${issue.message}, not ${describeValue(value)}${isQuoted ? '; leave out the quotation marks' : ''}`;
}

export function requireValid(settings: readonly Setting[]): void {
  const faulty = settings.filter(({ path, value }) => !schemaOf(path)?.safeParse(value).success);
  const lines = faulty.slice(0, MOST_COMPLAINTS).map((setting) => `${setting.origin}: ${complaintOf(setting)}`);
  if (lines.length > 0) throw new InputError(lines.join('\n'));
}

/** These limit the trees that a self-play job holds, and the samples that an iteration holds. */
export const MAX_SIMULATIONS_PER_JOB = 500_000;
const MAX_SIMULATIONS_PER_ITERATION = 100_000_000;

/** Why values that are each allowed cannot go together, if they cannot. */
export function conflictOf(
  { from, keep, selfPlay, training, search, replay }: Config,
  { searches }: Method,
): string | undefined {
  if (search.method !== 'auto' && !searches.includes(search.method))
    return `"search.method": the self-play of this network cannot search by "${search.method}"; leave the key out`;
  if (keep.length > 0 && from === '') return '"keep" needs "from", the checkpoint to keep it from';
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
