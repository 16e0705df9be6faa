// How each kind of output is recognised, whichever release wrote it, and also after an editor has saved it.
import { unlessRefused } from '../base/errors.ts';
import { LINE_END } from '../base/text.ts';
import { entriesIn } from '../env/reading/entries.ts';
import { parseRecordLine } from '../env/reading/rows.ts';
import { RULE_SETS } from '../env/rules.ts';
import type { FileKind } from '../node/output-file.ts';

function matching(name: string, sign: RegExp): FileKind {
  return { name, matches: (text) => sign.test(text) };
}

function table(name: string, ...columns: readonly string[]): FileKind {
  const isHeader = (line: string): boolean => {
    const cells = line.split(/[,;\t|]/).map((cell) => cell.replace(/[\W_]/g, '').toLowerCase());
    return columns.every((column) => cells.includes(column.replaceAll('_', '')));
  };
  return { name, matches: (text) => text.split(LINE_END).some(isHeader) };
}

/** By the first entry: a header, which a kill may have cut short, or at least a whole turn. */
function beginsWithGame(text: string): boolean {
  const first: string = unlessRefused(() => entriesIn(text).next().value?.text) ?? '';
  if (/(^|[\t,;"])\s*v1(\.1)? (standard|advanced)\b/i.test(first)) return true;
  return RULE_SETS.some((rules) => (unlessRefused(() => parseRecordLine(first, rules))?.actions.length ?? 0) > 1);
}

export const FILE_KINDS = {
  games: { name: 'game records', matches: beginsWithGame },
  standings: table("a tournament's standings", 'name', 'player', 'elo', 'anchor'),
  scorecards: table('the results of evaluate', 'player', 'ms_per_move'),
  report: matching('a report', /<title>Training report<\/title>/),
  evaluationPage: matching('a page from evaluate', /content="quarto-zero evaluate"/),
  tournamentPage: matching("a tournament's page", /content="quarto-zero tournament"/),
  reviewPage: matching('a page from review', /content="quarto-zero review"/),
  diagram: matching('a diagram', /^\s*(<\?xml[^>]*>\s*)?<svg[^>]*class="quarto-diagram"/),
  // NumPy writes the same arrays, but not the comment that ends our zip file.
  dataset: { name: 'a dataset that quarto-zero wrote', matches: (_, end) => end.includes('"quarto-zero-dataset"') },
  book: matching('an opening book', /^QZBK/),
  journal: matching('a journal', /^\s*quarto-zero journal /i),
  ranking: matching("a sweep's ranking", /^variant +seeds /im),
  variants: table("a sweep's results", 'rank', 'variant', 'seeds'),
  trials: table("a sweep's trials", 'variant', 'seed', 'status'),
  winner: matching("a sweep's winner", /^# The winner of a sweep/m),
} satisfies Record<string, FileKind>;
