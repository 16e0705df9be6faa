// Holds a config to the schema, and says where and how it fails.

import type { z } from 'zod';
import { InputError, quote } from '../base/errors.ts';
import { isSection, KEY_PATHS, unknownKey } from './keys.ts';
import type { Config } from './schema.ts';
import { CONFIG_SCHEMA, valueAt } from './schema.ts';
import type { YamlFile } from './yaml.ts';

const MOST_COMPLAINTS = 10;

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

function refusal({ data, placeOf }: YamlFile, issues: readonly z.core.$ZodIssue[]): InputError {
  const lines = issues
    .flatMap((issue) => complaintsOf(issue, data))
    .map(({ keys, text }) => `${placeOf(keys)}: ${text}`);
  return new InputError([...new Set(lines)].slice(0, MOST_COMPLAINTS).join('\n'));
}

/** For a config that another builds on: its values may yet be replaced, but its keys and sections must be right. */
export function requireKnownKeys(written: YamlFile): void {
  const issues = CONFIG_SCHEMA.safeParse(written.data).error?.issues ?? [];
  const ofKeys = issues.filter(({ path }) => !KEY_PATHS.includes(path.join('.')));
  if (ofKeys.length > 0) throw refusal(written, ofKeys);
}

export function checkConfig(written: YamlFile): Config {
  const { data: config, error } = CONFIG_SCHEMA.safeParse(written.data);
  if (error) throw refusal(written, error.issues);
  const conflict = conflictOf(config);
  if (conflict) throw new InputError(`${written.placeOf([])}: ${conflict}`);
  return config;
}
