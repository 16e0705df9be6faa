import { defaultWorkers, type Pool, withPool } from '../node/pool.ts';
import { shareMemory } from '../node/solver-jobs.ts';
import { type Progress, startProgress } from './progress.ts';

const DEFAULT_MEMORY_MB = 512;

export interface SolverPoolFlags {
  readonly workers?: number;
  readonly memory?: number;
}

export interface SolverPool {
  readonly pool: Pool;
  /** The size of each worker's table. */
  readonly memoryMb: number;
  readonly progress: Progress;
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
