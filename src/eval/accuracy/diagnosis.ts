// What kind of mistakes a player makes on solved positions, and how far it would have had to look.
import { legalActions, type Position } from '../../env/position.ts';
import { bestValue, isMistake, type Value } from '../../env/suite.ts';
import { chunksOf } from '../../node/in-order.ts';
import type { Pool } from '../../node/pool.ts';
import { defineTask } from '../../node/task.ts';
import { actionReaches, winWithin } from '../../solver/score.ts';
import { sharedSolver } from '../solving.ts';
import type { Judged } from './accuracy.ts';
import { byKind, type Choice, MISTAKE_KINDS, type MistakeKind } from './mistake-kinds.ts';

/** Refutations are sought this many placements ahead. More would take longer than most players do. */
export const MAX_REFUTATION_DEPTH = 8;
const DEPTHS = Array.from({ length: MAX_REFUTATION_DEPTH }, (_, index) => index + 1);
const BATCH = 50;

export interface Miss extends Choice {
  readonly position: Position;
  readonly after: Value;
  readonly right: readonly number[];
  /** The placements, both players', to the win that was missed or allowed; `null` beyond `MAX_REFUTATION_DEPTH`. */
  readonly depth: number | null;
}

export interface Diagnosis {
  /** The positions in which a mistake would be of this kind, and the mistakes in them. */
  readonly kinds: Readonly<Record<MistakeKind, { readonly positions: number; readonly mistakes: number }>>;
  /** Mistakes by depth, from "1" to `MAX_REFUTATION_DEPTH`, and "deeper". */
  readonly depths: Readonly<Record<string, number>>;
  readonly misses: readonly Miss[];
}

function explain(answer: Judged): Miss {
  const { position, marks, action } = answer;
  const [before, after] = [bestValue(marks), marks[action] as Value];
  const right = legalActions(position).filter((other) => !isMistake(answer, other));
  const { reaches } = sharedSolver(position.rules);
  const showsAt = (depth: number): boolean => {
    const win = winWithin(position, depth);
    return (
      (before === 'W' && reaches(position, win)) ||
      (after === 'L' && !actionReaches(reaches, position, action, 1 - win))
    );
  };
  const depth = DEPTHS.find(showsAt) ?? null;
  return { position, action, before, after, right, depth };
}

const EXPLAIN = defineTask(import.meta.url, (answers: readonly Judged[]): Miss[] => answers.map(explain));

export async function diagnose(pool: Pool, answers: readonly Judged[]): Promise<Diagnosis> {
  const wrong = answers.filter(({ mistake }) => mistake);
  const misses = (await Promise.all(chunksOf(wrong, BATCH).map((batch) => pool.run(EXPLAIN, batch)))).flat();
  const choices = answers.map(({ action, marks }) => ({ action, before: bestValue(marks) }));
  return {
    kinds: byKind((kind) => ({
      positions: choices.filter(MISTAKE_KINDS[kind]).length,
      mistakes: misses.filter(MISTAKE_KINDS[kind]).length,
    })),
    depths: Object.fromEntries(
      [...DEPTHS, null].map((depth) => [depth ?? 'deeper', misses.filter((miss) => miss.depth === depth).length]),
    ),
    misses,
  };
}
