import { type Position, requirePosition } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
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
