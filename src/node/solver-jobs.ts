import type { Position } from '../env/position.ts';
import type { Goal } from '../solver/goal.ts';
import { DRAW, exactScore } from '../solver/score.ts';
import type { Solution, SolveOptions } from '../solver/solver.ts';
import { threadSolver } from './solving.ts';

/** Where worker threads find the jobs below. */
export const SOLVER_JOBS = import.meta.url;

export interface SolverJob {
  readonly position: Position;
  readonly memoryMb: number;
}

export function solveJob({ position, memoryMb, ...options }: SolverJob & SolveOptions): Solution {
  return threadSolver({ rules: position.rules, book: true, memoryMb }).solve(position, options);
}

export function findJob({ position, memoryMb, goal }: SolverJob & { readonly goal: Goal }): number | undefined {
  return threadSolver({ rules: position.rules, book: true, memoryMb }).find(position, goal);
}

/** Without the book: 1 if the side to act can avoid losing, else 0. */
export function proofJob({ position, memoryMb }: SolverJob): number {
  return Number(threadSolver({ rules: position.rules, book: false, memoryMb }).reaches(position, DRAW));
}

/** Without the book: the exact score. */
export function bookJob({ position, memoryMb }: SolverJob): number {
  return exactScore(threadSolver({ rules: position.rules, book: false, memoryMb }).reaches, position);
}

// What Node itself takes, with room to spare.
const MAIN_THREAD_MB = 128;
const WORKER_MB = 20;
const LEAST_TABLE_MB = 4;

/** As many of the wanted workers as fit in `totalMb` for the whole process, and the size of each one's table. */
export function shareMemory(totalMb: number, wanted: number): { workers: number; memoryMb: number } {
  const free = totalMb - MAIN_THREAD_MB;
  const workers = Math.min(wanted, Math.floor(free / (WORKER_MB + LEAST_TABLE_MB)));
  return { workers, memoryMb: Math.floor(free / workers) - WORKER_MB };
}
