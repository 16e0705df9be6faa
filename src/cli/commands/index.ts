import type { Command } from '../options.ts';

/** In the order of the help. */
const COMMANDS: Readonly<Record<string, () => Promise<{ default: Command }>>> = {
  train: () => import('./train.ts'),
  runs: () => import('./runs.ts'),
  arena: () => import('./arena.ts'),
  tournament: () => import('./tournament.ts'),
  accuracy: () => import('./accuracy.ts'),
  evaluate: () => import('./evaluate.ts'),
  move: () => import('./move.ts'),
  analyze: () => import('./analyze.ts'),
  review: () => import('./review.ts'),
  diagram: () => import('./diagram.ts'),
  solve: () => import('./solve.ts'),
  prove: () => import('./prove.ts'),
  book: () => import('./book.ts'),
  suite: () => import('./suite.ts'),
  dataset: () => import('./dataset.ts'),
  play: () => import('./play.ts'),
  export: () => import('./export.ts'),
  report: () => import('./report.ts'),
  sweep: () => import('./sweep.ts'),
  worker: () => import('./worker.ts'),
};

/** The named command alone, which keeps its start quick; all of them if that is no command's name. */
export async function loadCommands(name: string): Promise<Command[]> {
  const wanted = Object.hasOwn(COMMANDS, name) ? [COMMANDS[name]] : Object.values(COMMANDS);
  return Promise.all(wanted.map(async (load) => (await load()).default));
}
