// One entry of a file or of pasted text: a position or a game, perhaps beside other columns, perhaps as a link.
import { InputError, located, quote, unlessRefused } from '../../base/errors.ts';
import { LinkFields, linkIn } from '../link.ts';
import { positionOfMarks, requireUnfinished } from '../notation.ts';
import type { Position } from '../position.ts';
import { adviceOnRules, type GameRecord, parseRecord, positionsOf, resultOf } from '../record.ts';
import type { Rules } from '../rules.ts';
import { cellsOf, hasWords, splitRules } from './cells.ts';
import { plainMarks, readMarks } from './marks.ts';

const HEADER_START = /^\s*v\d/i;
/** The tags of a header have quotation marks, commas and "#" of their own. */
const HEADER = /^\s*v\d(?:[^"|]|"(?:[^"\\]|\\.)*")*\|/i;
const QUOTED_HEADER = /^\s*"v\d/i;
const QUOTED_OR_BAR = /("[^"]*")|\|/g;
const WHOLE_POSITION = /^([^\s/]+\s*\/\s*){3}[^\s/]+\s+\S$/;
const BARE_RECORD = /^(\d+\W+)?[0-9a-f][^\w.]*[a-d][1-4]\b/i;

function linkedGame(text: string): ReturnType<LinkFields['game']> | undefined {
  const link = linkIn(text);
  return link === undefined ? undefined : located('that link', () => new LinkFields(link).game());
}

/** A position, and the cells after it. Columns before it, such as a name, are passed over where it is plain to see. */
export function readPositionRow(text: string, rules: Rules): { position: Position; rest: readonly string[] } {
  const linked = linkedGame(text);
  const [own, rest] = linked ? [linked.start.rules, text] : splitRules(text, rules);
  if (own !== rules)
    throw new InputError(`that ${linked ? 'link' : 'position'} has the ${own} rules; add --rules ${own}`);
  return linked ? { position: positionsOf(linked)[linked.shown], rest: [] } : readCells(cellsOf(rest), rules);
}

function readCells(cells: readonly string[], rules: Rules): ReturnType<typeof readPositionRow> {
  const first = cells.findIndex((cell) => /[/\\.…]{3}|\/.*\//.test(cell));
  const { marks, rest } = readMarks(first > 0 && WHOLE_POSITION.test(cells[first]) ? cells.slice(first) : cells);
  return { position: positionOfMarks(marks, rules), rest };
}

/** An unfinished position. */
export function parsePositionLine(text: string, rules: Rules): Position {
  return requireUnfinished(readPositionRow(text, rules).position);
}

/** The record without the columns around it: a number or a name before, and notes after. */
export function recordText(text: string): string {
  const [header = ''] = HEADER.exec(text) ?? [];
  const after = text.slice(header.length);
  // A table that has the record's bar between its cells may have more of them.
  const hasBars = header !== '' || QUOTED_HEADER.test(text);
  const cells = cellsOf(hasBars ? after.replace(QUOTED_OR_BAR, (_, quoted = '\t') => quoted) : after);
  const found = header ? 0 : cells.findIndex((cell) => HEADER_START.test(cell) || BARE_RECORD.test(cell));
  const isLabel = (cell: string): boolean => /^\d+$/.test(cell) || hasWords(cell);
  const first = found > 0 && cells.slice(0, found).every(isLabel) ? found : 0;
  const isNote = (cell: string): boolean => hasWords(cell) && !/\b[a-d][1-4]\b/i.test(cell);
  const end = cells.findLastIndex((cell, index) => index <= first || !isNote(cell)) + 1;
  const [start = '', ...rest] = cells.slice(first, end);
  // A spreadsheet that splits a record at its bar saves the header as a cell, and no bar.
  const hasLostBar = !header && /^v\d\S* \S+ \S/i.test(start) && rest.length > 0 && !cells.join().includes('|');
  return header + [hasLostBar ? `${start} |` : start, ...rest].join(' ');
}

/** `rules` applies unless the record or the link names its own. */
export function parseRecordLine(text: string, rules?: Rules): GameRecord {
  const linked = linkedGame(text);
  if (!linked) return parseRecord(recordText(text), rules);
  const { shown: _, ...record } = linked;
  return record;
}

/** A warning for a game that names no rules and is unfinished, but ends where it stops under the advanced ones. */
export function doubtAboutRules(place: string, text: string, record: GameRecord): string | undefined {
  if (record.actions.length === 0 || resultOf(record) !== undefined) return undefined;
  const advanced = unlessRefused(() => parseRecordLine(text, 'advanced'));
  if (!advanced || resultOf(advanced) === undefined) return undefined;
  return `${place}: this game is unfinished under the standard rules, but won under the advanced ones; ${adviceOnRules('advanced')}`;
}

export function looksLikePosition(line: string): boolean {
  const text = recordText(line).replace(/(?<=\w)\.$/, '');
  if (text.includes('|') || linkIn(line) !== undefined || HEADER_START.test(text)) return false;
  // A record has dots after its numbers alone, and no word as long as a row.
  return /^\W*\.|\.\s*\.\s*\.\s*\.|[^\d.]\.|\/.*\/.*\/|[0-9a-f]{4}/s.test(plainMarks(text));
}

/** A game, or a position as a game that has not begun. */
export function parseGameLine(text: string, rules: Rules): GameRecord {
  const [named, rest] = splitRules(text, rules);
  if (looksLikePosition(rest)) return { start: readCells(cellsOf(rest), named).position, actions: [] };
  if (cellsOf(text).length === 0) throw new InputError(`${quote(text)} is neither a position nor a game record`);
  return parseRecordLine(text, rules);
}
