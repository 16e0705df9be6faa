import { existsSync, statSync } from 'node:fs';
import { InputError } from '../env/errors.ts';
import { formatPosition } from '../env/notation.ts';
import { emptyPosition, type Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { writeAtomically } from '../node/files.ts';
import { Journal } from '../node/journal.ts';
import { bookJob, proofJob, SOLVER_JOBS, type SolverJob } from '../node/solver-jobs.ts';
import { encodeBook } from '../solver/book.ts';
import { makeBook } from '../solver/make-book.ts';
import { avoidsLoss } from '../solver/proof.ts';
import { formatDuration } from './progress.ts';
import { type SolverPool, type SolverPoolFlags, withSolverPool } from './solver-pool.ts';

export interface LongJobFlags extends SolverPoolFlags {
  readonly rules?: Rules;
  readonly journal?: string;
}

/** Runs `job` in the pool for each position that the journal has no answer for. */
function resumableSearch(
  { pool, memoryMb, progress }: SolverPool,
  journal: Journal,
  job: (input: SolverJob) => number,
): (position: Position) => Promise<number> {
  if (journal.size > 0) progress.log(`Resuming with ${journal.size} answers from the journal`);
  let [asked, answered] = [0, 0];
  return async (position) => {
    asked++;
    const answer = await journal.answer(position, () =>
      pool.run({ module: SOLVER_JOBS, run: job }, { position, memoryMb }),
    );
    progress.update(++answered / asked, `${answered} of ${asked} positions, ${formatDuration(process.uptime())}`);
    return answer;
  };
}

export async function runProve(flags: LongJobFlags): Promise<void> {
  const { rules = 'standard', journal: path = `proof-${rules}.journal` } = flags;
  const start = emptyPosition(rules);
  const journal = new Journal(path, `proof ${rules}`);
  const [first, second] = await withSolverPool(flags, (solvers) => {
    const search = resumableSearch(solvers, journal, proofJob);
    const holds = async (position: Position): Promise<boolean> => (await search(position)) === 1;
    return Promise.all([avoidsLoss(start, 0, holds), avoidsLoss(start, 1, holds)]);
  });
  process.stderr.write(`The player who gives first ${first ? 'can' : 'cannot'} avoid losing, `);
  process.stderr.write(`and the other ${second ? 'can' : 'cannot'} (${journal.size} positions searched).\n`);
  const ifFirstHolds = second ? 'D' : 'W';
  process.stdout.write(`${formatPosition(start)}\t${first ? ifFirstHolds : 'L'}\n`);
}

export async function runBook(flags: LongJobFlags & { readonly out: string }): Promise<void> {
  const { rules = 'standard', out, journal: path = `${out}.journal` } = flags;
  if (existsSync(out) && statSync(out).isDirectory()) throw new InputError(`cannot write ${out}: it is a folder`);
  const journal = new Journal(path, `book ${rules}`);
  const book = await withSolverPool(flags, (solvers) => makeBook(rules, resumableSearch(solvers, journal, bookJob)));
  writeAtomically(out, encodeBook(book));
  process.stderr.write(`Wrote ${book.scores.size} positions to ${out}\n`);
}
