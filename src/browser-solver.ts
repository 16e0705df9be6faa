// `quarto-zero/solver`: apart from `quarto-zero/browser`, so that a page with only a bot does not download it.
export { type Book, decodeBook } from './solver/book.ts';
export { type Solution, type SolveOptions, Solver, type SolverOptions } from './solver/solver.ts';
