import { formatDuration } from '../base/format.ts';
import type { Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import type { SolverInput } from '../eval/solver-tasks.ts';
import { OutputFile } from '../node/output-file.ts';
import type { Task } from '../node/task.ts';
import { Journal } from '../store/journal.ts';
import { FILE_KINDS } from '../store/kinds.ts';
import type { SolverPool, SolverPoolFlags } from './solver-pool.ts';

export interface JournalFlags extends SolverPoolFlags {
  readonly rules?: Rules;
  readonly journal?: string;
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
