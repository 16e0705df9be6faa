// What `solve`, `prove` and `book` share: workers whose tables fit in the memory allowed, and searches that resume.

import { formatDuration } from '../base/format.ts';
import type { Position } from '../env/position.ts';
import type { SolverInput } from '../eval/solving.ts';
import { OutputFile } from '../node/output-file.ts';
import { defaultWorkers, type Pool, withPool } from '../node/pool.ts';
import type { Task } from '../node/task.ts';
import { Journal } from '../store/journal.ts';
import { FILE_KINDS } from '../store/kinds.ts';
import { type Flags, integerOption, rulesOption, workersOption } from './options.ts';
import { withProgressBar } from './output.ts';
import type { ProgressBar } from './progress.ts';

const DEFAULT_MEMORY_MB = 512;
/** What Node itself takes, with room to spare. */
const MAIN_THREAD_MB = 128;
const WORKER_MB = 20;
const LEAST_TABLE_MB = 4;

export interface SolverPool {
  readonly pool: Pool;
  /** The size of each worker's table. */
  readonly memoryMb: number;
  readonly progress: ProgressBar;
}

/** Workers whose tables share the memory that the flags allow. */
export async function withSolverPool<T>(
  flags: Flags<typeof solverOptions>,
  use: (solvers: SolverPool) => Promise<T>,
): Promise<T> {
  const { workers: wanted = defaultWorkers(), memory = DEFAULT_MEMORY_MB } = flags;
  const { workers, memoryMb } = shareMemory(memory, wanted);
  return withProgressBar((progress) => {
    if (workers < wanted) progress.log(`${workers} of ${wanted} workers fit in ${memory} MB; raise --memory for more`);
    return withPool(workers, (pool) => use({ pool, memoryMb, progress }));
  });
}

export async function openJournal(path: string, job: string): Promise<Journal> {
  const output = await OutputFile.claim(path, FILE_KINDS.journal);
  const journal = new Journal(output.target(), job);
  await output.followFile();
  return journal;
}

/** Runs `task` in the pool for each position that the journal has no answer for. */
export function resumableSearch(
  { pool, memoryMb, progress }: SolverPool,
  journal: Journal,
  task: Task<SolverInput, number>,
): (position: Position) => Promise<number> {
  if (journal.size > 0) progress.log(`Resuming with ${journal.size} answers from the journal`);
  let [asked, answered] = [0, 0];
  return async (position) => {
    asked++;
    const answer = await journal.answer(position, () => pool.run(task, { position, memoryMb }));
    progress.update(++answered / asked, `${answered} of ${asked} positions, ${formatDuration(process.uptime())}`);
    return answer;
  };
}

/** As many of the wanted workers as fit in `totalMb` for the whole process, and the size of each one's table. */
export function shareMemory(totalMb: number, wanted: number): { workers: number; memoryMb: number } {
  const free = totalMb - MAIN_THREAD_MB;
  const workers = Math.min(wanted, Math.floor(free / (WORKER_MB + LEAST_TABLE_MB)));
  return { workers, memoryMb: Math.floor(free / workers) - WORKER_MB };
}

export const solverOptions = {
  rules: rulesOption,
  workers: workersOption,
  memory: integerOption('memory', 192, 262_144, `Megabytes for the whole process (default: ${DEFAULT_MEMORY_MB})`),
};
