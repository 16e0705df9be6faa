import { EXACT_SCORE } from '../../eval/solver-tasks.ts';
import { writeAtomically } from '../../node/files.ts';
import { OutputFile } from '../../node/output-file.ts';
import { encodeBook } from '../../solver/book.ts';
import { makeBook } from '../../solver/make-book.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { alwaysResumesOption, type Command, textOption } from '../options.ts';
import { type JournalFlags, openJournal, resumableSearch } from '../resumable-search.ts';
import { solverOptions, withSolverPool } from '../solver-pool.ts';

async function runBook(flags: JournalFlags & { readonly out: string }): Promise<void> {
  const { rules = 'standard', out, journal: path = `${out}.journal` } = flags;
  const target = (await OutputFile.claim(out, FILE_KINDS.book)).target();
  const journal = await openJournal(path, `book ${rules}`);
  const book = await withSolverPool(flags, (solvers) =>
    makeBook(rules, resumableSearch(solvers, journal, EXACT_SCORE)),
  );
  writeAtomically(target, encodeBook(book));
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
