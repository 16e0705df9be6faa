// All that a message-passing network is told: which cells form lines, and which pieces have which traits. A trait is
// one of the eight attribute values. A token is a node of the graph: a part of the board with a part of the set of pieces.
import { LINES, type Rules, traitsOf } from '../../env/rules.ts';

/**
 * Only live parts have tokens: the lines with an empty cell, the empty cells, the traits that can win and the pieces left
 * to give. `safePiece` leaves out the pieces that lose at once. Only heads use it, since the rules mask those outputs.
 */
export const AXES = ['whole', 'line', 'cell', 'trait', 'piece', 'safePiece'] as const;
export type Axis = (typeof AXES)[number];

export type Kind = readonly [board: Axis, set: Axis];

export const POSITION: Kind = ['whole', 'whole'];
export const CELL: Kind = ['cell', 'whole'];
export const PIECE: Kind = ['whole', 'piece'];
export const TRAIT: Kind = ['whole', 'trait'];
export const LINE_TRAIT: Kind = ['line', 'trait'];
export const CELL_TRAIT: Kind = ['cell', 'trait'];
export const CELL_PIECE: Kind = ['cell', 'piece'];
export const GIVE: Kind = ['whole', 'safePiece'];
export const TURN: Kind = ['cell', 'safePiece'];
export const KINDS = [POSITION, CELL, PIECE, TRAIT, LINE_TRAIT, CELL_TRAIT, CELL_PIECE, GIVE, TURN];

export function lengthOf(axis: Axis, rules: Rules): number {
  if (axis === 'line') return LINES[rules].length;
  if (axis === 'trait') return 8;
  return axis === 'whole' ? 1 : 16;
}

/** Two tokens have an edge between them if their parts are related along both axes. */
export function isRelated(rules: Rules, first: Axis, a: number, second: Axis, b: number): boolean {
  if (first === 'whole' || second === 'whole') return true;
  if (first === 'line' && second !== 'line') return LINES[rules][a].includes(b);
  if (first === 'trait' && second !== 'trait') return ((traitsOf(b) >> a) & 1) === 1;
  const isReversed = first !== second && (second === 'line' || second === 'trait');
  return isReversed ? isRelated(rules, second, b, first, a) : a === b;
}

/** The first stage adds up the planes along the relations, and each token's sums pick a row of an embedding table. */
export const TABLE_ROWS: ReadonlyMap<Kind, number> = new Map([
  // The position has its number of empty cells.
  [POSITION, 17],
  // A cell or a piece has the planes for the side and for placing.
  [CELL, 2 * 2],
  [PIECE, 2 * 2],
  // A trait has the pieces left that have it, and whether the hand is empty, lacks it or has it.
  [TRAIT, 9 * 3],
  // A line and a trait have the line's pieces with that trait, its empty cells, and the hand as above.
  [LINE_TRAIT, 5 * 5 * 3],
]);
