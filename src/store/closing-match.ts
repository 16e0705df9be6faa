// The match that a run ends with, as its log folder keeps it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../node/files.ts';
import { type MetricsRow, readLogJson } from './run-log.ts';

const FILE = 'match.json';
const FORMAT_VERSION = 1;

const schema = z.object({
  iteration: z.number(),
  weightsChecksum: z.string(),
  baseline: z.string(),
  simulations: z.number(),
  opening: z.number(),
  games: z.number(),
  wins: z.number(),
  draws: z.number(),
  losses: z.number(),
  score: z.number(),
  /** The true score is within this of `score`, with 95% confidence. */
  margin: z.number(),
});

export type ClosingMatch = z.infer<typeof schema>;

export function saveClosingMatch(logs: string, match: ClosingMatch): void {
  writeAtomically(join(logs, FILE), `${JSON.stringify({ version: FORMAT_VERSION, ...match }, null, 2)}\n`);
}

export function readClosingMatch(logs: string): ClosingMatch | undefined {
  const path = join(logs, FILE);
  return existsSync(path) ? readLogJson(path, FORMAT_VERSION, schema) : undefined;
}

/** A run that has gone on since its closing match has another best checkpoint, and so no match. */
export function matchOfBest(logs: string, rows: readonly MetricsRow[]): ClosingMatch | undefined {
  const match = readClosingMatch(logs);
  return match?.iteration === rows.at(-1)?.best_iteration ? match : undefined;
}
