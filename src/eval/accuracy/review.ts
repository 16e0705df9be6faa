// The mistakes in a file of games, and who made them.

import { located } from '../../base/errors.ts';
import type { Seat } from '../../env/position.ts';
import { doubtAboutRules, parseRecordLine } from '../../env/reading/rows.ts';
import { type GameRecord, resultOf } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { inOrder } from '../../node/in-order.ts';
import { streamEntries } from '../../node/lines.ts';
import type { Pool } from '../../node/pool.ts';
import { defineTask } from '../../node/task.ts';
import { findMistakes, type GameMistake } from '../../play/coach.ts';
import { gamesOf } from '../../store/records.ts';
import { sharedSolver } from '../solving.ts';
import { byKind, KIND_KEYS, MISTAKE_KINDS, type MistakeKind } from './mistake-kinds.ts';

const SEATS: readonly Seat[] = [0, 1];
const UNNAMED = ['the first player', 'the second player'] as const;

export interface GameReview {
  readonly record: GameRecord;
  /** From the first to the last. */
  readonly mistakes: readonly GameMistake[];
}

export function playersOf(record: GameRecord): readonly [string, string] {
  return record.names ?? UNNAMED;
}

const FIND_MISTAKES = defineTask(import.meta.url, async (record: GameRecord): Promise<GameMistake[]> => {
  const solver = sharedSolver(record.start.rules);
  const mistakes: GameMistake[] = [];
  for await (const mistake of findMistakes((position) => solver.value(position), record)) mistakes.unshift(mistake);
  return mistakes;
});

/** Holds only a few games at a time. A bad line throws once the reviews before it are out. */
export function reviewFile(
  pool: Pool,
  path: string,
  rules: Rules | undefined,
  warn: (message: string) => void,
): AsyncIterable<GameReview> {
  let doubt: string | undefined;
  return inOrder(streamEntries(path, gamesOf(path, rules, warn)), 2 * pool.workers, async ({ line, text }) => {
    const record = located(`${path}:${line}`, () => parseRecordLine(text, rules));
    if (rules === undefined && doubt === undefined) {
      doubt = doubtAboutRules(`${path}:${line}`, text, record);
      if (doubt) warn(doubt);
    }
    return { record, mistakes: await pool.run(FIND_MISTAKES, record) };
  });
}

export type PlayerSummary = Record<
  'games' | 'wins' | 'draws' | 'losses' | 'forfeits' | 'mistakes' | MistakeKind,
  number
>;

function blankSummary(): PlayerSummary {
  return { games: 0, wins: 0, draws: 0, losses: 0, forfeits: 0, mistakes: 0, ...byKind(() => 0) };
}

/** Adds a game to its players' summaries, by name. */
export function countReview(summaries: Map<string, PlayerSummary>, { record, mistakes }: GameReview): void {
  const result = resultOf(record);
  for (const seat of SEATS) {
    const name = playersOf(record)[seat];
    const summary = summaries.get(name) ?? blankSummary();
    summaries.set(name, summary);
    const own = mistakes.filter((mistake) => mistake.seat === seat);
    summary.games++;
    if (result !== undefined) summary[result === 'draw' ? 'draws' : result === seat ? 'wins' : 'losses']++;
    if (record.forfeit?.seat === seat) summary.forfeits++;
    summary.mistakes += own.length;
    for (const kind of KIND_KEYS) summary[kind] += own.filter(MISTAKE_KINDS[kind]).length;
  }
}
