import { defaultWorkers, type Pool, withPool } from '../node/pool.ts';
import { integerOption, rulesOption, workersOption } from './options.ts';

import { type ProgressBar, startProgress } from './progress.ts';

const DEFAULT_MEMORY_MB = 512;

export interface SolverPoolFlags {
  readonly workers?: number;
  readonly memory?: number;
}

export interface SolverPool {
  readonly pool: Pool;
  /** The size of each worker's table. */
  readonly memoryMb: number;
  readonly progress: ProgressBar;
}

/** Workers whose tables share the memory that the flags allow. */
export async function withSolverPool<T>(flags: SolverPoolFlags, use: (solvers: SolverPool) => Promise<T>): Promise<T> {
  const { workers: wanted = defaultWorkers(), memory = DEFAULT_MEMORY_MB } = flags;
  const { workers, memoryMb } = shareMemory(memory, wanted);
  const progress = startProgress();
  if (workers < wanted) progress.log(`${workers} of ${wanted} workers fit in ${memory} MB; raise --memory for more`);
  try {
    return await withPool(workers, (pool) => use({ pool, memoryMb, progress }));
  } finally {
    progress.stop();
  }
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

export const solverOptions = {
  rules: rulesOption,
  workers: workersOption,
  memory: integerOption('memory', 192, 262_144, `Megabytes for the whole process (default: ${DEFAULT_MEMORY_MB})`),
};
