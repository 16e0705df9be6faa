// The solver as commands and players use it: one for each thread, with the shipped opening book, and its tasks.

import { type Position, requirePosition } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { defineTask } from '../node/task.ts';
import type { Goal } from '../solver/goal.ts';
import { DRAW, exactScore } from '../solver/score.ts';
import { type Solution, type SolveOptions, Solver } from '../solver/solver.ts';
import { shippedBook } from '../store/book.ts';

/** What a job says about the solver that its thread should use. */
export interface SolverSettings {
  readonly rules: Rules;
  readonly book: boolean;
  readonly memoryMb?: number;
}

const solvers = new Map<string, Solver>();

/** One solver for each thread and settings, so that its table serves job after job. */
export function threadSolver({ rules, book, memoryMb }: SolverSettings): Solver {
  const key = `${rules} ${book} ${memoryMb}`;
  const solver = solvers.get(key) ?? new Solver({ memoryMb, book: book ? shippedBook(rules) : undefined });
  solvers.set(key, solver);
  return solver;
}

/** The exact value of a position, and more on request, with the help of the shipped opening book. */
export function solve(position: Position, options?: SolveOptions): Solution {
  return threadSolver({ rules: requirePosition(position).rules, book: true }).solve(position, options);
}

const SOLVER_MEMORY_MB = 64;

/** This thread's solver, whose table all its exact players share. */
export function sharedSolver(rules: Rules): Solver {
  return threadSolver({ rules, book: true, memoryMb: SOLVER_MEMORY_MB });
}

export interface SolverInput {
  readonly position: Position;
  readonly memoryMb: number;
}

export const SOLVE = defineTask(
  import.meta.url,
  ({ position, memoryMb, ...options }: SolverInput & SolveOptions): Solution =>
    threadSolver({ rules: position.rules, book: true, memoryMb }).solve(position, options),
);

export const FIND_ACTION = defineTask(
  import.meta.url,
  ({ position, memoryMb, goal }: SolverInput & { readonly goal: Goal }): number | undefined =>
    threadSolver({ rules: position.rules, book: true, memoryMb }).find(position, goal),
);

/** Without the book: 1 if the side to act can avoid losing, else 0. */
export const AVOIDS_LOSS = defineTask(import.meta.url, ({ position, memoryMb }: SolverInput): number =>
  Number(threadSolver({ rules: position.rules, book: false, memoryMb }).reaches(position, DRAW)),
);

/** Without the book: the exact score. */
export const EXACT_SCORE = defineTask(import.meta.url, ({ position, memoryMb }: SolverInput): number =>
  exactScore(threadSolver({ rules: position.rules, book: false, memoryMb }).reaches, position),
);
