import { createRandom, randomBelow } from '../../base/random.ts';
import { formatPosition } from '../../env/notation.ts';
import { randomOpening } from '../../env/opening.ts';
import { NONE, type Position, piecesPlaced, safeActions, winningActions } from '../../env/position.ts';
import { type GameRecord, positionsOf } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { isCritical, PHASE_PIECES, PHASES, type SolvedPosition } from '../../env/suite.ts';
import { canonical } from '../../env/symmetry.ts';
import type { Pool } from '../../node/pool.ts';
import { defineTask, type Task } from '../../node/task.ts';
import type { OnProgress } from '../distribute.ts';
import { sharedSolver, threadSolver } from '../solving.ts';

interface SuitePlace {
  readonly rules: Rules;
  readonly seed: number;
  readonly index: number;
}

/** One critical position for each phase. Each comes from random safe play, stopped at a random point of the phase. */
export function criticalPositions({ rules, seed, index }: SuitePlace): SolvedPosition[] {
  const solver = threadSolver({ rules, book: false });
  return PHASES.map((phase) => {
    const random = createRandom(seed, 'suite', rules, phase, index);
    const [least, most] = PHASE_PIECES[phase];
    for (;;) {
      const length = 2 * least + randomBelow(random, 2 * (most - least + 1));
      const position = positionsOf(randomOpening(rules, length, random))[length];
      if (safeActions(position).length < 2) continue;
      const solved = { position, marks: solver.actionValues(position) };
      if (isCritical(solved)) return solved;
    }
  });
}

const CRITICAL_POSITIONS = defineTask(import.meta.url, criticalPositions);

/** Runs the task for every input, and joins what the runs find in the inputs' order. */
async function findAll<Input>(
  pool: Pool,
  task: Task<Input, SolvedPosition[]>,
  inputs: readonly Input[],
  onProgress: OnProgress,
): Promise<SolvedPosition[]> {
  let done = 0;
  const jobs = inputs.map((input) => pool.run(task, input).finally(() => onProgress(++done, inputs.length)));
  return (await Promise.all(jobs)).flat();
}

/** The phases take turns, so that any prefix is a fair sample, and a smaller suite is a prefix of a larger one. */
export function makeSuite(
  pool: Pool,
  { rules, seed, perPhase }: { readonly rules: Rules; readonly seed: number; readonly perPhase: number },
  onProgress: OnProgress,
): Promise<SolvedPosition[]> {
  const places = Array.from({ length: perPhase }, (_, index) => ({ rules, seed, index }));
  return findAll(pool, CRITICAL_POSITIONS, places, (done, all) =>
    onProgress(done * PHASES.length, all * PHASES.length),
  );
}

const SOLVE_IF_CRITICAL = defineTask(import.meta.url, (position: Position): SolvedPosition[] => {
  const solved = { position, marks: sharedSolver(position.rules).actionValues(position) };
  return isCritical(solved) ? [solved] : [];
});

/** The suite starts with the fourth placement; the openings before it are in the book. */
const PLACEMENTS_LEFT_OUT = 3;

/** The critical positions that these games went through, in their order, and each only once up to symmetry. */
export function suiteOfGames(
  pool: Pool,
  games: readonly GameRecord[],
  mostPieces: number,
  onProgress: OnProgress,
): Promise<SolvedPosition[]> {
  const classes = new Map<string, Position>();
  for (const position of games.flatMap(positionsOf)) {
    const placed = piecesPlaced(position);
    if (placed + Number(position.hand !== NONE) <= PLACEMENTS_LEFT_OUT || placed > mostPieces) continue;
    if (winningActions(position).length > 0 || safeActions(position).length < 2) continue;
    const key = formatPosition(canonical(position).position);
    if (!classes.has(key)) classes.set(key, position);
  }
  return findAll(pool, SOLVE_IF_CRITICAL, [...classes.values()], onProgress);
}
