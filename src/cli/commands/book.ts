import { EXACT_SCORE } from '../../eval/solving.ts';
import { writeAtomically } from '../../node/files.ts';
import { OutputFile } from '../../node/output-file.ts';
import { encodeBook } from '../../solver/book.ts';
import { makeBook } from '../../solver/make-book.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { alwaysResumesOption, defineCommand, type Flags, textOption } from '../options.ts';
import { openJournal, resumableSearch, solverOptions, withSolverPool } from '../solver-pool.ts';

const OPTIONS = {
  out: { ...textOption('The file to write'), demandOption: true },
  journal: textOption('Where progress is kept (default: OUT.journal)'),
  ...solverOptions,
  resume: alwaysResumesOption,
} as const;

async function run(flags: Flags<typeof OPTIONS>): Promise<void> {
  const { rules = 'standard', out, journal: path = `${out}.journal` } = flags;
  const target = (await OutputFile.claim(out, FILE_KINDS.book)).target();
  const journal = await openJournal(path, `book ${rules}`);
  const book = await withSolverPool(flags, (solvers) =>
    makeBook(rules, resumableSearch(solvers, journal, EXACT_SCORE)),
  );
  writeAtomically(target, encodeBook(book));
  process.stderr.write(`Wrote ${book.scores.size} positions to ${out}\n`);
}

export default defineCommand('book', 'Make the opening book from scratch; run it again to resume', OPTIONS, run);
