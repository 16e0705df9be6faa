// A position as a picture for print: the board, the pieces still to be given, and the piece in hand.
import { actionName, describePiece, formatPosition } from '../env/notation.ts';
import { isGive, NONE, outcome, PLACE, type Position, piecesLeft, winningLines } from '../env/position.ts';
import { type Dom, SVG_NAMESPACE } from './dom.ts';
import { pieceShapes } from './piece.ts';

export interface BoardMarks {
  readonly played: number;
  readonly right: readonly number[];
}

interface Square {
  readonly x: number;
  readonly y: number;
  readonly size: number;
}

const MARGIN = 10;
const [CELL, RESERVE] = [80, 58];
const TRAY_LEFT = 2 * MARGIN + 4 * CELL + 6;
const TRAY_TOP = MARGIN + 4 * (CELL - RESERVE);
const [WIDTH, HEIGHT] = [TRAY_LEFT + 4 * RESERVE + MARGIN, 2 * MARGIN + 4 * CELL + 22];
const HAND: Square = { x: TRAY_LEFT, y: MARGIN, size: RESERVE };

const INK = '#1d2b28';
/** They differ in lightness and in outline, as well as in hue. */
const TAGS = {
  played: { ground: '#7d1f14', ink: '#fff', ring: { stroke: '#7d1f14', 'stroke-dasharray': '6 4' } },
  right: { ground: '#c8f7d8', ink: INK, ring: { stroke: '#0b4d26' } },
};

function squareOf(action: number): Square {
  const [left, top, size] = isGive(action) ? [TRAY_LEFT, TRAY_TOP, RESERVE] : [MARGIN, MARGIN, CELL];
  return { x: left + (action % 4) * size, y: top + ((action % 16) >> 2) * size, size };
}

function describeTurn(position: Position): [string, string] {
  const result = outcome(position);
  if (result !== undefined) return [result === 'draw' ? 'Drawn' : 'Won', ''];
  if (position.hand === NONE) return ['To give:', 'a piece below'];
  return [`To place: ${actionName(position.hand)}`, describePiece(position.hand)];
}

export function drawBoard(dom: Dom, position: Position, marks?: BoardMarks): SVGElement {
  const { svg } = dom;
  const winning = winningLines(position).flatMap(({ cells }) => cells);
  const text = (x: number, y: number, words: string, more = {}): SVGElement => svg('text', { x, y, ...more }, words);
  const rounded = ({ x, y, size }: Square, more: object): SVGElement =>
    svg('rect', { x: x + 2, y: y + 2, width: size - 4, height: size - 4, rx: size / 7, ...more });

  function holding(square: Square, piece: number, name: string, ground = '#dfe9e5'): SVGElement {
    const { x, y, size } = square;
    const transform = `translate(${x + 12 + size / 12} ${y + 3}) scale(${(size - 15) / 80})`;
    return svg(
      'g',
      {},
      rounded(square, { fill: ground }),
      piece === NONE ? '' : svg('g', { transform }, pieceShapes(dom, piece)),
      text(x + 5, y + 18, name),
    );
  }

  function tagged(action: number, word: keyof typeof TAGS): SVGElement {
    const [square, { ground, ink, ring }] = [squareOf(action), TAGS[word]];
    const [middle, foot] = [square.x + square.size / 2, square.y + square.size];
    return svg(
      'g',
      { 'data-mark': word, 'data-action': actionName(action) },
      rounded(square, { ...ring, fill: 'none', 'stroke-width': 3 }),
      svg('rect', { x: middle - 28, y: foot - 17, width: 56, height: 17, rx: 4, fill: ground, stroke: ring.stroke }),
      text(middle, foot - 4, word, { fill: ink, 'text-anchor': 'middle' }),
    );
  }

  const [turn, detail] = describeTurn(position);
  const caption = `${formatPosition(position)}, ${position.rules} rules`;
  const size = { width: WIDTH, height: HEIGHT };
  const type = { fill: INK, 'font-family': 'sans-serif', 'font-size': 16 };
  return svg(
    'svg',
    { xmlns: SVG_NAMESPACE, class: 'quarto-diagram', role: 'img', viewBox: `0 0 ${WIDTH} ${HEIGHT}`, ...size, ...type },
    svg('title', {}, caption),
    svg('rect', { ...size, fill: '#fff' }),
    ...position.cells.map((piece, cell) =>
      holding(squareOf(PLACE + cell), piece, actionName(PLACE + cell), winning.includes(cell) ? '#d9a521' : undefined),
    ),
    ...piecesLeft(position).map((piece) => holding(squareOf(piece), piece, actionName(piece), '#eee8dc')),
    holding(HAND, position.hand, '', '#eee8dc'),
    text(HAND.x + RESERVE + 4, HAND.y + 26, turn, { 'font-weight': 'bold' }),
    text(HAND.x + RESERVE + 4, HAND.y + 46, detail, { 'font-size': 15 }),
    text(TRAY_LEFT + 2, TRAY_TOP - 3, 'Pieces left'),
    text(MARGIN + 2, HEIGHT - MARGIN, caption, { 'font-family': 'monospace' }),
    ...(marks ? [...marks.right.map((action) => tagged(action, 'right')), tagged(marks.played, 'played')] : []),
  );
}
