// Opens the suite that a user names, and makes sure that it is judged under the rules that it was solved for.

import { statSync } from 'node:fs';
import { InputError, located, requireInteger, unlessRefused } from '../../base/errors.ts';
import { formatPosition, parsePosition } from '../../env/notation.ts';
import { isOver, piecesPlaced } from '../../env/position.ts';
import { splitRules } from '../../env/reading/cells.ts';
import { EntryFinder, entriesIn } from '../../env/reading/entries.ts';
import { RULE_SETS, type Rules } from '../../env/rules.ts';
import { PHASE_PIECES, parseSuiteLine, type SolvedPosition } from '../../env/suite.ts';
import { readText } from '../../node/files.ts';
import { sharedSolver } from '../solving.ts';
import { SHIPPED_SUITES, shippedSuite } from './accuracy.ts';

/** Late positions are solved at once, so this many of them must confirm the rules. One earlier position is enough. */
const LATE_CONFIRMATIONS = 30;

export interface SuiteChoice {
  /** A file, or a shipped suite: "test" (the default), "sharp" or "validation". */
  readonly suite?: string;
  /** Use only this many positions, from the start. */
  readonly positions?: number;
  readonly rules?: Rules;
  /** Is told of any text of the file that is left out. */
  readonly warn?: (message: string) => void;
}

interface OpenSuite {
  /** The rules that were asked for, or else those that the suite names. Without either, the players choose. */
  readonly rules?: Rules;
  positionsUnder(rules: Rules): SolvedPosition[];
}

function holdsUnder(rules: Rules, { position, marks }: SolvedPosition): boolean {
  const start = parsePosition(formatPosition(position), rules);
  return !isOver(start) && sharedSolver(rules).actionValues(start) === marks;
}

/** A suite without a header shows its rules by its marks. The fullest boards are solved until enough tell the rules apart. */
function requireMarksHold(suite: readonly SolvedPosition[], rules: Rules): void {
  const other = RULE_SETS.find((each) => each !== rules) as Rules;
  let confirmations = 0;
  for (const solved of suite.toSorted((a, b) => piecesPlaced(b.position) - piecesPlaced(a.position))) {
    if (confirmations >= (piecesPlaced(solved.position) >= PHASE_PIECES.late[0] ? LATE_CONFIRMATIONS : 1)) return;
    const fitsOther = unlessRefused(() => holdsUnder(other, solved));
    if (!holdsUnder(rules, solved)) {
      const advice = fitsOther ? `. They are right under the ${other} ones; give --rules ${other}` : '';
      throw new InputError(
        `the marks of "${formatPosition(solved.position)}" are wrong under the ${rules} rules${advice}`,
      );
    }
    if (!fitsOther) confirmations++;
  }
}

/** The file is read once, since it may be a pipe. */
export function openSuite({ suite: path, positions, rules: asked, warn }: SuiteChoice): OpenSuite {
  if (positions !== undefined) requireInteger('the number of positions', positions, 1, Number.MAX_SAFE_INTEGER);
  const found = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
  const shipped = SHIPPED_SUITES.find((name) => name === path?.toLowerCase());
  if (path === undefined || (shipped && (!found || found.isDirectory())))
    return { rules: asked, positionsUnder: (rules) => shippedSuite(rules, shipped ?? 'test').slice(0, positions) };

  // The notes wait, so that a file that is refused gets its error alone.
  const notes: string[] = [];
  const finder = new EntryFinder(
    (line) => `${path}:${line}`,
    (note) => notes.push(note),
  );
  const entries = [...entriesIn(readText(path), finder)];
  if (entries.length === 0) throw new InputError(`${path} holds no positions`);
  const named = entries.map(({ text }) => splitRules(text)[0]);
  if (RULE_SETS.every((rules) => named.includes(rules)))
    throw new InputError(`${path} has positions for both rules; keep them in two files`);
  function positionsUnder(rules: Rules): SolvedPosition[] {
    const suite = entries
      .map(({ line, text }) => located(`${path}:${line}`, () => parseSuiteLine(text, rules)))
      .slice(0, positions);
    const unnamed = suite.filter((_, index) => !named[index]);
    located(`${path}`, () => requireMarksHold(unnamed, rules));
    for (const note of notes.splice(0)) warn?.(note);
    return suite;
  }
  return { rules: asked ?? named.find(Boolean), positionsUnder };
}
