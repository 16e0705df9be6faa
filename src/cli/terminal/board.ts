import { styleText } from 'node:util';
import { pieceName } from '../../env/notation.ts';
import { NONE, type Position, piecesLeft, winningLines } from '../../env/position.ts';

export const LEGEND = 'Tall pieces have two rows. ### dark, ... light. [ ] square, ( ) round. O hollow.';

const FOUR = [0, 1, 2, 3];
const BLANK = '     ';
const PIECES_PER_ROW = 8;

/** Two rows of five characters. The characters tell all; colour, where there is any, only repeats them. */
function drawPiece(piece: number): [string, string] {
  if (piece === NONE) return [BLANK, BLANK];
  const [tall, dark, square, hollow] = FOUR.map((bit) => (piece >> bit) & 1);
  const [left, right] = square ? '[]' : '()';
  const fill = dark ? '#' : '.';
  const row = (middle: string): string =>
    styleText(dark ? 'blueBright' : 'yellow', left + fill + middle + fill + right);
  const top = row(hollow ? 'O' : fill);
  return tall ? [top, row(fill)] : [BLANK, top];
}

function drawCell(piece: number, wins: boolean): [string, string] {
  const [upper, lower] = drawPiece(piece);
  const margin = wins ? styleText('greenBright', '*') : ' ';
  return [`${margin}${upper}  ${margin}`, `${margin}${lower} ${piece === NONE ? ' ' : pieceName(piece)}${margin}`];
}

function drawBoard(position: Position): string[] {
  const winning = winningLines(position).flatMap((line) => line.cells);
  const border = `  ${'+---------'.repeat(4)}+`;
  const rows = FOUR.flatMap((row) => {
    const cells = FOUR.map((column) => drawCell(position.cells[4 * row + column], winning.includes(4 * row + column)));
    const half = (index: number): string => `|${cells.map((cell) => cell[index]).join('|')}|`;
    return [`  ${half(0)}`, `${row + 1} ${half(1)}`, border];
  });
  return [`       ${[...'abcd'].join(' '.repeat(9))}`, border, ...rows];
}

function drawShelf(title: string, pieces: readonly number[]): string[] {
  const lines: string[] = [];
  for (let first = 0; first < pieces.length; first += PIECES_PER_ROW) {
    const cells = pieces.slice(first, first + PIECES_PER_ROW).map((piece) => drawCell(piece, false));
    lines.push('', ...[0, 1].map((half) => `  ${cells.map((cell) => cell[half]).join('')}`));
  }
  return lines.length > 0 ? lines.with(0, title) : [];
}

/** The board, the pieces still to be given, and the piece in hand. */
export function drawTable(position: Position): string {
  const hand = position.hand === NONE ? [] : [position.hand];
  const lines = [
    ...drawBoard(position),
    ...(position.rules === 'advanced' ? ['  Advanced rules: 2×2 squares win too.'] : []),
    ...drawShelf('Pieces left:', piecesLeft(position)),
    ...drawShelf('In hand:', hand),
  ];
  return lines.map((line) => line.trimEnd()).join('\n');
}
