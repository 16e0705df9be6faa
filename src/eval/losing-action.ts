import type { GameRecord } from '../env/record.ts';
import { sharedSolver } from '../node/player-spec.ts';
import type { Pool } from '../node/pool.ts';
import { findMistakes, type Mistake } from '../players/coach.ts';

/** Runs in a worker. */
export async function findFirstLoss(record: GameRecord): Promise<Mistake | undefined> {
  const solver = sharedSolver(record.start.rules);
  let first: Mistake | undefined;
  for await (const mistake of findMistakes((position) => solver.value(position), record)) {
    if (mistake.after === 'L') first = mistake;
  }
  return first;
}

/** The earliest action that turned a won or drawn game into a lost one, whether or not it was punished. */
export function firstLosingAction(pool: Pool, record: GameRecord): Promise<Mistake | undefined> {
  return pool.run({ module: import.meta.url, run: findFirstLoss }, record);
}
