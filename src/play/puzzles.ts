import { createRandom } from '../base/random.ts';
import { legalActions, type Position, play, sensibleActions } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { bestValue, isMistake, type SolvedPosition } from '../env/suite.ts';
import type { Goal } from '../solver/goal.ts';
import type { Solver } from '../solver/solver.ts';
import { explain, turnsToEnd } from './explanation.ts';
import { carefulPosition, type Topic, tryRule } from './rules-of-thumb.ts';

/** The side to act must win, or hold the draw, against best play. */
export interface Puzzle {
  readonly position: Position;
  readonly goal: Goal;
}

export const GOAL_NAMES: Readonly<Record<Goal, string>> = { win: 'Find the win', draw: 'Hold the draw' };

/** How many of one's own turns one must look ahead, this one included. */
export const DEPTHS = [1, 2, 3, 4] as const;

export type PuzzleRequest = { readonly rules: Rules; readonly seed: number } & (
  | { readonly goal: Goal; readonly depth: number }
  | { readonly topic: Topic }
);

/** By depth: few enough pieces that the game can last that long, and enough for the solver to be quick. */
const LEAST_PIECES: Readonly<Record<number, number>> = { 1: 8, 2: 8, 3: 8, 4: 7 };
/** The greatest share of a puzzle's choices that may be right, so that a guess mostly fails. */
const MOST_RIGHT = 1 / 3;
const DEEPEST_EXAMPLE = 2;

/** How many of one's own turns it takes to see the quickest win, or the end of the slowest way to lose. */
function depthOf(solver: Solver, { position, marks }: SolvedPosition): number {
  const wins = bestValue(marks) === 'W';
  const turns = legalActions(position)
    .filter((action) => marks[action] === (wins ? 'W' : 'L'))
    .map((action) => turnsToEnd(explain(solver, position, action)));
  return 1 + Math.floor((wins ? Math.min(...turns) : Math.max(...turns)) / 2);
}

function fits(solver: Solver, solved: SolvedPosition, request: PuzzleRequest): boolean {
  if ('topic' in request) {
    const shares = tryRule(request.topic, solved);
    return shares?.right === 1 && shares.chance <= 0.5 && depthOf(solver, solved) <= DEEPEST_EXAMPLE;
  }
  const choices = (request.depth === 1 ? legalActions : sensibleActions)(solved.position);
  const right = choices.filter((action) => !isMistake(solved, action));
  return right.length <= MOST_RIGHT * choices.length && depthOf(solver, solved) === request.depth;
}

/** Draws positions until one fits. The same request gives the same puzzle. */
export function makePuzzle(solver: Solver, request: PuzzleRequest): Puzzle {
  const random = createRandom('puzzle', request.seed);
  const depth = 'depth' in request ? request.depth : DEEPEST_EXAMPLE;
  for (;;) {
    let position = carefulPosition(request.rules, LEAST_PIECES[depth], random);
    // Careful play offers no win at once, so the last give is made careless.
    const blunder = legalActions(position).find((action) => !sensibleActions(position).includes(action));
    if (depth === 1 && 'goal' in request && request.goal === 'win' && blunder !== undefined) {
      position = play(position, blunder);
    }
    const value = solver.value(position);
    const goal = value === 'W' ? 'win' : 'draw';
    if (value === 'L' || ('goal' in request && goal !== request.goal)) continue;
    if (fits(solver, { position, marks: solver.actionValues(position) }, request)) return { position, goal };
  }
}
