import { existsSync, statSync } from 'node:fs';
import { InputError } from '../../base/errors.ts';
import { EXACT_SCORE } from '../../eval/solver-tasks.ts';
import { writeAtomically } from '../../node/files.ts';
import { encodeBook } from '../../solver/book.ts';
import { makeBook } from '../../solver/make-book.ts';
import { Journal } from '../../store/journal.ts';
import { alwaysResumesOption, type Command, textOption } from '../options.ts';
import { type JournalFlags, resumableSearch } from '../resumable-search.ts';
import { solverOptions, withSolverPool } from '../solver-pool.ts';

async function runBook(flags: JournalFlags & { readonly out: string }): Promise<void> {
  const { rules = 'standard', out, journal: path = `${out}.journal` } = flags;
  if (existsSync(out) && statSync(out).isDirectory()) throw new InputError(`cannot write ${out}: it is a folder`);
  const journal = new Journal(path, `book ${rules}`);
  const book = await withSolverPool(flags, (solvers) =>
    makeBook(rules, resumableSearch(solvers, journal, EXACT_SCORE)),
  );
  writeAtomically(out, encodeBook(book));
  process.stderr.write(`Wrote ${book.scores.size} positions to ${out}\n`);
}

export const register: Command = (parser) =>
  parser.command(
    'book',
    'Make the opening book from scratch; run it again to resume',
    (command) =>
      command.options({
        out: { ...textOption('The file to write'), demandOption: true },
        journal: textOption('Where progress is kept (default: OUT.journal)'),
        ...solverOptions,
        resume: alwaysResumesOption,
      }),
    (flags) => runBook(flags),
  );
