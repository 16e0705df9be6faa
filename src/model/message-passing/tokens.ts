// All that the relational network is told: which cells form lines, and which pieces have which traits.
// A trait is one of the eight attribute values. A token is a part of the board paired with a part of the set of pieces.
import { LINES, type Rules, traitsOf } from '../../env/rules.ts';

/** Only the lines with an empty cell, the empty cells and the pieces left to give are live; `any` is all sixteen. */
export const AXES = ['whole', 'line', 'cell', 'anyCell', 'trait', 'piece', 'anyPiece'] as const;
export type Axis = (typeof AXES)[number];

export type Kind = readonly [board: Axis, set: Axis];

export const POSITION: Kind = ['whole', 'whole'];
export const CELL: Kind = ['cell', 'whole'];
export const PIECE: Kind = ['whole', 'piece'];
export const TRAIT: Kind = ['whole', 'trait'];
export const LINE_TRAIT: Kind = ['line', 'trait'];
export const CELL_TRAIT: Kind = ['cell', 'trait'];
export const CELL_PIECE: Kind = ['cell', 'piece'];
export const ANY_CELL: Kind = ['anyCell', 'whole'];
export const ANY_PIECE: Kind = ['whole', 'anyPiece'];

export function lengthOf(axis: Axis, rules: Rules): number {
  if (axis === 'line') return LINES[rules].length;
  if (axis === 'trait') return 8;
  return axis === 'whole' ? 1 : 16;
}

/** Two tokens are related if they are along both axes. */
export function isRelated(rules: Rules, first: Axis, a: number, second: Axis, b: number): boolean {
  if (first === 'whole' || second === 'whole') return true;
  if (first === 'line' && second !== 'line') return LINES[rules][a].includes(b);
  if (first === 'trait' && second !== 'trait') return ((traitsOf(b) >> a) & 1) === 1;
  const isReversed = first !== second && (second === 'line' || second === 'trait');
  return isReversed ? isRelated(rules, second, b, first, a) : a === b;
}

/**
 * The first stage. It adds up the planes along the relations, and each token's sums pick a row of a table:
 * for a cell or a piece, the planes for the side and for placing; for a trait, the pieces left that have it; for a line
 * and a trait, the line's pieces that have it and its empty cells. The last two are also told of the hand: that it is
 * empty, that it lacks the trait, or that it has it.
 */
export const TABLE_ROWS: ReadonlyMap<Kind, number> = new Map([
  [CELL, 2 * 2],
  [PIECE, 2 * 2],
  [TRAIT, 9 * 3],
  [LINE_TRAIT, 5 * 5 * 3],
]);
