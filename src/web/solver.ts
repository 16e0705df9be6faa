import { decodeBook } from '../solver/book.ts';
import { Solver } from '../solver/solver.ts';

/** The table is small, since a phone must hold two solvers: the opponent's and the coach's. */
const SOLVER_MEMORY_MB = 32;

export function webSolver(book: Uint8Array): Solver {
  return new Solver({ memoryMb: SOLVER_MEMORY_MB, book: decodeBook(book) });
}
