// The grammar of one line. Text is a cell with a word or a date, and with no turn or board in it. The first rule that
// fits says what the line is, and which of its cells are read. The other cells and the remarks are left out.
//
//   record    a `v1` header or rules, and then moves
//   blank     no cells
//   rules     "Advanced rules", "Rules: advanced" or "# rules: advanced"
//   hand      "In hand: 7", or a like label with "hand", "piece", "place" or "given", or "7 in hand"
//   link      a cell that is a link of the play page
//   row       four marks of a grid, perhaps with the piece in hand, and otherwise only text
//   position  the cells that hold 16 marks, the piece in hand after them, and a suite's values
//   prose     text or short words, and no cell with moves
//   moves     from the first cell with moves to the last, and a piece or a result after that
//
// A cell has moves if it is not text, and names a cell of the board or begins with a turn that has one slip. So
// "9 cl" is read with the moves, and is refused there.
import { InputError, quote } from '../../base/errors.ts';
import { MAX_LINE_LENGTH } from '../../base/limits.ts';
import { linkIn } from '../link.ts';
import { cellsOf, splitRules } from './cells.ts';
import { GAPS, plainMarks, ROW } from './marks.ts';

export interface Line {
  readonly kind: 'record' | 'blank' | 'rules' | 'hand' | 'link' | 'row' | 'position' | 'prose' | 'moves';
  readonly text: string;
  readonly leftOut: readonly string[];
}

/** A word has three letters, not all from a to f, or two of another alphabet. A ruled line counts as one. */
const WORD = /[g-z][a-z]{2}|[a-z][g-z][a-z]|[a-z]{2}[g-z]|[^\P{L}a-z]{2}|^[-=_*: ]{3,}$/u;
const DATE = /^\d{1,4}([-./])\d\d?\1\d{1,4}(?![\d./])|^(\d\d? )?(feb|dec)\.? [ \d,.]+$/;
const TURN = /\b[0-9a-f]\W+[a-d][1-4]\b|^[0-9a-f] \w+ [a-d][1-4]$/;
const BOARD = new RegExp(
  String.raw`^(\S{4}/){3}\S{4}( |$)|[0-9a-f.]{3} ?[/\\] ?\S{3,5} ?[/\\] ?[0-9a-f.]{3}|(?<![\w.])(?!\d\.\d{11})(${ROW}[\s/]*){4}[0-9a-f]?(?![\w.])`,
);
const GRID_ROW = new RegExp(`^${ROW}( ?/| [0-9a-f-])?$`);
const VALUES = /^[wdl.]{32}$/;
const RULES = /^#? ?(?:rules ?[:= ] ?(standard|advanced)|(standard|advanced) rules)[\s:.,;]*$/i;
const LABEL = '(?:[a-z]+ ){0,3}(?:hand|piece|place|given)(?: [a-z]+){0,3}';
/** It takes 10 to 15 too, so that a piece in decimal is refused and not left out. */
const HAND = new RegExp(String.raw`^(?:${LABEL} ?[:= ] ?(1[0-5]|[0-9a-f-])|([0-9a-f]) (?:in hand|to place))\.?$`);
const CELL_NAME = /\b[0-9a-f]?[a-d][1-4]\b/;
const NEAR_TURN = /^(\d+[.):]* ?)?([0-9a-f] (\S[1-4]|\S)|([0-9a-f][ :@-][a-d]\S?|\d[a-d])\S)( |$)/;
/** Two pieces never follow each other, so the first is the number of a table's row. */
const ROW_NUMBER = /(?<=^\d{1,3}) (?=[\da-f][ \t][a-d]\S\b)/i;
const GIVE = /^(\d+[.):]+ )?[0-9a-f]\.?$/;
const RESULT = /^(1-0|0-1|1\/2-1\/2|½-½|\*)\.?$/;
/** A move's number and its move, or a piece and its cell, stay together though they have a column each. */
const WITHIN_TURN = /(?<=(?:^|\t)\d+[.):])\t|(?<=(?:^|[\t ])[\da-fA-F])\t(?=[a-dA-D][1-4]\b|[a-d]\S(?:\t|$))/g;

/** A cell as the patterns see it, without the rules before it. "Advanced 2" is too short to be anything but a title. */
function plain(cell: string): string {
  const [, rest] = splitRules(cell);
  return plainMarks(rest.length < 4 ? cell : rest);
}

function isText(cell: string): boolean {
  const text = plain(cell);
  return (WORD.test(text) || DATE.test(text)) && !TURN.test(text) && !BOARD.test(text);
}

function hasMoves(cell: string): boolean {
  return (CELL_NAME.test(plain(cell)) || NEAR_TURN.test(plain(cell))) && !isText(cell);
}

/** The piece that a label names. A label with rules in it is prose, so that they are not lost in silence. */
function handIn(text: string): string | undefined {
  return /standard|advanced/i.test(text) ? undefined : HAND.exec(plainMarks(text))?.slice(1).find(Boolean);
}

function taking(kind: Line['kind'], cells: readonly string[], first: number, end: number): Line {
  return { kind, text: cells.slice(first, end).join(' '), leftOut: cells.toSpliced(first, end - first) };
}

function movesIn(cells: readonly string[], first: number): Line {
  let end = Math.max(first, cells.findLastIndex(hasMoves)) + 1;
  // Where one column of a table holds the moves, a digit in the next is a winner or a time, and not a last give.
  const isOneColumn = end === first + 1 && (first > 0 || /[a-d][1-4].*[a-d][1-4]/i.test(cells[first]));
  const goesOn = (cell: string): boolean => RESULT.test(cell) || (GIVE.test(cell) && !isOneColumn);
  while (end < cells.length && goesOn(plain(cells[end]))) end++;
  return taking(splitRules(cells[first])[0] ? 'record' : 'moves', cells, first, end);
}

function positionIn(typed: readonly string[]): Line {
  // An editor may have turned the tab before a suite's values into spaces.
  const all = typed.flatMap((cell) => cell.split(/ (?=[wdl.]{32}$)|(?<=^[wdl.]{32}) /i));
  const values = all.find((cell) => VALUES.test(plain(cell)));
  const cells = all.filter((cell) => cell !== values).map((cell) => handIn(cell) ?? cell);
  const hasWhole = cells.some((cell) => BOARD.test(plain(cell)));
  const first = cells.findIndex((cell) => (hasWhole ? BOARD.test(plain(cell)) : !isText(cell)));
  let [end, marks] = [first, 0];
  while (end < cells.length && marks < 16) marks += plain(cells[end++] ?? '').replace(GAPS, '').length;
  const isPiece = (cell = ''): boolean => /^(\d+|[0-9a-f-])\.?$|^[0-9a-f-] /.test(plain(cell));
  if (marks === 16 && cells[end] === 'D' && end === all.length - 1 && !/[A-F]/.test(cells.slice(first, end).join()))
    throw new InputError('"D" could be the piece in hand or a draw; write "d", or "-" before it');
  if (marks === 16 && isPiece(cells[end])) end++;
  else if (marks === 16 && plain(cells[first - 1] ?? '').length === 1)
    throw new InputError(`${quote(cells[first - 1])} could be the piece in hand; write that, or "-", after the board`);
  // With a column for each mark, one mark more may be a row's number that has shifted them all.
  if (end - first > 16 && /^[0-9a-f.-]$/.test(cells[end] ?? '')) end++;
  const line = taking('position', cells, first, end);
  return values ? { ...line, text: `${line.text}\t${values}` } : line;
}

function notationIn(cells: readonly string[], header: string | undefined): Line {
  const turns = cells.join('\t').replace(ROW_NUMBER, '\t').replace(WITHIN_TURN, ' ').split('\t');
  if (header) {
    const { text, leftOut } = movesIn(turns, 0);
    return { kind: 'record', text: `${header}${text && !header.endsWith('|') ? ' |' : ''} ${text}`, leftOut };
  }
  if (cells.length === 0) return taking('blank', cells, 0, 0);
  const words = cells.map(plain).join(' ');
  const hand = handIn(cells.join(' '));
  if (hand) return { kind: 'hand', text: hand, leftOut: [] };
  const link = cells.findIndex((cell) => linkIn(cell) !== undefined);
  if (link >= 0) return taking('link', cells, link, link + 1);
  const unlabelled = cells.map((cell) => handIn(cell) ?? cell);
  const marks = unlabelled.filter((cell) => !isText(cell));
  if (GRID_ROW.test(marks.map(plain).join(' ')) && (marks.length === cells.length || !/^\d+$/.test(marks[0])))
    return { kind: 'row', text: marks.join(' '), leftOut: unlabelled.filter(isText) };
  const first = turns.findIndex(hasMoves);
  if (marks.length > 0 && (BOARD.test(words) || (first < 0 && /\. ?\./.test(marks.join(' ')))))
    return positionIn(cells);
  if (first >= 0) return movesIn(turns, first);
  // A give may be alone on its line, or follow its number.
  const isGive = cells.length === 2 && /^\d+ [0-9a-f]$/.test(words);
  const hasWords = cells.some(isText) || /\b([g-z][a-z]|[a-z][g-z])\b/.test(words);
  return taking(hasWords ? 'prose' : 'moves', cells, Number(isGive), cells.length);
}

export function readLine(line: string): Line {
  if (line.length > MAX_LINE_LENGTH) throw new InputError(`the line is longer than ${MAX_LINE_LENGTH} characters`);
  const { header, cells, remarks } = cellsOf(/^```[^\s\d]*\s*$/.test(line) ? '' : line);
  const rules = !header && RULES.exec([...cells, ...remarks].join(' '))?.[0].match(/standard|advanced/i);
  if (rules) return { kind: 'rules', text: rules[0], leftOut: [] };
  const found = notationIn(cells, header);
  return { ...found, leftOut: [...found.leftOut, ...remarks] };
}
