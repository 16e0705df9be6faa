import { InputError, quote } from '../base/errors.ts';
import { isGive, NONE, PLACE, type Position, requirePosition, winningLines } from './position.ts';
import { cellsOf } from './reading/cells.ts';
import { readMarks } from './reading/marks.ts';
import { parseRules, type Rules, traitNames, traitsOf } from './rules.ts';

export function pieceName(piece: number): string {
  return piece.toString(16);
}

/** Such as "tall dark round solid". */
export function describePiece(piece: number): string {
  return traitNames(traitsOf(piece)).join(' ');
}

function cellName(cell: number): string {
  return `${'abcd'[cell % 4]}${(cell >> 2) + 1}`;
}

export function actionName(action: number): string {
  return isGive(action) ? pieceName(action) : cellName(action - PLACE);
}

/** Reads a piece (`0` to `f`) as a give, or a cell (`a1` to `d4`) as a placement. */
export function parseAction(text: string): number {
  const name = text.trim().toLowerCase();
  if (/^[0-9a-f]$/.test(name)) return Number.parseInt(name, 16);
  if (/^[a-d][1-4]$/.test(name)) return PLACE + 4 * (Number(name[1]) - 1) + 'abcd'.indexOf(name[0]);
  throw new InputError(`${quote(text)} is neither a piece (0 to f) nor a cell (a1 to d4)`);
}

export function formatPosition(position: Position): string {
  const marks = requirePosition(position)
    .cells.map((piece) => (piece === NONE ? '.' : pieceName(piece)))
    .join('');
  const rows = [0, 4, 8, 12].map((first) => marks.slice(first, first + 4));
  return `${rows.join('/')} ${position.hand === NONE ? '-' : pieceName(position.hand)}`;
}

function checkPossible(position: Position): void {
  const pieces = [...position.cells, position.hand].filter((piece) => piece !== NONE);
  const twice = pieces.find((piece, index) => pieces.indexOf(piece) !== index);
  const impossible = `impossible position ${quote(formatPosition(position))}`;
  if (twice !== undefined) throw new InputError(`${impossible}: piece ${pieceName(twice)} appears twice`);
  const lines = winningLines(position);
  if (lines.length === 0) return;
  if (position.hand !== NONE) {
    throw new InputError(`${impossible}: the game is over, as ${describeWin(position)}, so no piece can be in hand`);
  }
  if (!lines[0].cells.some((cell) => lines.every((line) => line.cells.includes(cell)))) {
    throw new InputError(`${impossible}: the game was over before its last winning line was made`);
  }
}

/** Such as "a1 b1 c1 d1 are all tall", for a position that is won. */
function describeWin(position: Position): string {
  return winningLines(position)
    .map((line) => `${line.cells.map(cellName).join(' ')} are all ${traitNames(line.traits).join(' and ')}`)
    .join('; ');
}

/** Reads any position that can occur in a game, finished ones too. */
export function parsePosition(text: string, rules: Rules = 'standard'): Position {
  const { header, cells } = cellsOf(text);
  if (header) throw new InputError(`${quote(text)} is a game record, not a position; give only its board and piece`);
  const marks = readMarks(cells.join(' '));
  const pieces = [...marks].map((mark) => (mark === '.' || mark === '-' ? NONE : Number.parseInt(mark, 16)));
  const position = { rules: parseRules(rules), cells: pieces.slice(0, 16), hand: pieces[16] };
  checkPossible(position);
  return position;
}

/** Refuses a position in which there is nothing left to play. */
export function requireUnfinished(position: Position): Position {
  const won = winningLines(position).length > 0;
  if (!won && position.cells.includes(NONE)) return position;
  const reason = won ? describeWin(position) : 'the board is full';
  throw new InputError(`the game is over in ${quote(formatPosition(position))}: ${reason}`);
}
