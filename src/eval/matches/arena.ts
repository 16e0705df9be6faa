import { requireInteger } from '../../base/errors.ts';
import { MAX_GAMES } from '../../base/limits.ts';
import { MAX_OPENING } from '../../env/opening.ts';
import type { GameRecord } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import type { Pool } from '../../node/pool.ts';
import { DEFAULT_GAMES, DEFAULT_OPENING, DEFAULT_SEED } from '../defaults.ts';
import { type Contestant, distribute, type OnProgress } from '../distribute.ts';
import { eloOf, type Interval, mean, meanInterval } from '../statistics.ts';
import type { ScoredGame } from './game.ts';
import { type Results, resultsOf } from './standings.ts';

export interface MatchOptions {
  readonly rules: Rules;
  readonly games?: number;
  /** How many random safe actions start each pair of games. */
  readonly opening?: number;
  readonly seed?: number;
  readonly onProgress?: OnProgress;
}

/** The result of a match, from the first player's side. */
export interface MatchResult extends Results {
  readonly interval: Interval;
  /** Infinite at a score of 0 or 1. */
  readonly elo: number;
  readonly eloInterval: Interval;
  readonly distinctGames: number;
  /** The score from each opening. Matches with one seed have the same openings, so these can be paired. */
  readonly openingScores: readonly number[];
  /** The first player has the seat that gives first in games 0, 2, 4 and so on. */
  readonly records: readonly GameRecord[];
}

export function summarizeMatch(played: readonly ScoredGame[]): MatchResult {
  const scores = played.map((game) => game.score);
  // An opening may favour one seat, which ties its two games together: the pairs are what is independent.
  const openingScores = Array.from({ length: Math.ceil(scores.length / 2) }, (_, pair) =>
    mean(scores.slice(2 * pair, 2 * pair + 2)),
  );
  const results = resultsOf(scores);
  const interval = meanInterval(openingScores);
  const records = played.map((game) => game.record);
  return {
    ...results,
    interval,
    elo: eloOf(results.score),
    eloInterval: [eloOf(interval[0]), eloOf(interval[1])],
    distinctGames: new Set(records.map((record) => record.actions.join())).size,
    openingScores,
    records,
  };
}

/** Plays seeded openings, each from both seats. The games do not depend on the number of workers. */
export async function playMatch(pool: Pool, a: Contestant, b: Contestant, options: MatchOptions): Promise<MatchResult> {
  const { rules, games = DEFAULT_GAMES, opening = DEFAULT_OPENING, seed = DEFAULT_SEED, onProgress } = options;
  requireInteger('the number of games', games, 1, MAX_GAMES);
  requireInteger('the length of an opening', opening, 0, MAX_OPENING);
  const pairings = Array.from({ length: games }, (_, game) => ({ rules, opening, seed, game }));
  return summarizeMatch(await distribute(pool, 'game', [a, b], pairings, onProgress));
}
