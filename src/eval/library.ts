// Measures players: `players` makes them from their specs, `matches` plays them against each other, and `accuracy` counts
// their mistakes on solved positions. This file has the library's two calls for that; the commands use the same parts.

import { parseRules, type Rules } from '../env/rules.ts';
import { withPool } from '../node/pool.ts';
import { type Player, requirePlayer } from '../players/player.ts';
import { type Accuracy, measureAccuracy } from './accuracy/accuracy.ts';
import { openSuite, type SuiteChoice } from './accuracy/suite-file.ts';
import type { Contestant, OnProgress } from './distribute.ts';
import { type MatchOptions, type MatchResult, playMatch } from './matches/arena.ts';
import { type PlayerOptions, resolvePlayers } from './players/player-spec.ts';

export interface JudgingOptions extends PlayerOptions {
  readonly seed?: number;
  /** One per core by default. */
  readonly workers?: number;
  readonly onProgress?: OnProgress;
}

export interface ArenaOptions extends JudgingOptions, Pick<MatchOptions, 'games' | 'opening'> {}

export interface AccuracyOptions extends JudgingOptions, SuiteChoice {}

function enter(
  players: readonly (string | Player)[],
  options: PlayerOptions,
): { rules: Rules; contestants: Contestant[] } {
  const specs = players.filter((player) => typeof player === 'string');
  const sources = resolvePlayers(specs, options);
  return {
    rules: sources[0]?.rules ?? parseRules(options.rules ?? 'standard'),
    contestants: players.map((player) =>
      typeof player === 'string' ? sources[specs.indexOf(player)] : requirePlayer(player),
    ),
  };
}

/** Plays a match between specs, such as "minimax:4", or players of your own, which stay open. */
export async function arena(a: string | Player, b: string | Player, options: ArenaOptions = {}): Promise<MatchResult> {
  const { rules, contestants } = enter([a, b], options);
  return withPool(options.workers, (pool) => playMatch(pool, contestants[0], contestants[1], { ...options, rules }));
}

/** Counts the mistakes of a spec, or of a player of your own, on solved positions. */
export async function accuracy(player: string | Player, options: AccuracyOptions = {}): Promise<Accuracy> {
  const opened = openSuite(options);
  const { rules, contestants } = enter([player], { ...options, rules: opened.rules });
  const suite = opened.positionsUnder(rules);
  return withPool(options.workers, (pool) => measureAccuracy(pool, contestants[0], suite, options));
}
