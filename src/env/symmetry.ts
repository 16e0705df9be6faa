import { pick, type Random } from '../base/random.ts';
import { formatPosition } from './notation.ts';
import { maskOf } from './packed.ts';
import { isGive, legalActions, NONE, PLACE, type Position, play, requirePosition, SIXTEEN } from './position.ts';
import { LINES, type Rules } from './rules.ts';

/** Where each of 16 cells, or each of 16 pieces, goes. */
export type Permutation = readonly number[];

export interface Symmetry {
  readonly cells: Permutation;
  readonly pieces: Permutation;
}

function permutations(items: readonly number[]): number[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((first) => permutations(items.filter((item) => item !== first)).map((rest) => [first, ...rest]));
}

const ORDERS = permutations([0, 1, 2, 3]);

/** The 384 ways to reorder the attributes and swap their values. */
export const PIECE_SYMMETRIES: readonly Permutation[] = ORDERS.flatMap((order) => {
  const reordered = SIXTEEN.map((piece) => order.reduce((sum, to, from) => sum | (((piece >> from) & 1) << to), 0));
  return SIXTEEN.map((swaps) => reordered.map((piece) => piece ^ swaps));
});

function findBoardSymmetries(rules: Rules): Permutation[] {
  const lines = new Set(LINES[rules].map(maskOf));
  const candidates = ORDERS.flatMap((rows) =>
    ORDERS.flatMap((columns) => [
      SIXTEEN.map((cell) => 4 * rows[cell >> 2] + columns[cell & 3]),
      SIXTEEN.map((cell) => 4 * rows[cell & 3] + columns[cell >> 2]),
    ]),
  );
  return candidates.filter((to) => LINES[rules].every((line) => lines.has(maskOf(line.map((cell) => to[cell])))));
}

const boardSymmetriesByRules: Partial<Record<Rules, readonly Permutation[]>> = {};

/** The rearrangements of the cells that keep every line a line: 32, or 8 under the advanced rules. */
export function boardSymmetries(rules: Rules): readonly Permutation[] {
  boardSymmetriesByRules[rules] ??= findBoardSymmetries(rules);
  return boardSymmetriesByRules[rules];
}

export function randomSymmetry(rules: Rules, random: Random): Symmetry {
  return { cells: pick(random, boardSymmetries(rules)), pieces: pick(random, PIECE_SYMMETRIES) };
}

/** The symmetry that undoes this one. */
export function inverseSymmetry({ cells, pieces }: Symmetry): Symmetry {
  return { cells: SIXTEEN.map((cell) => cells.indexOf(cell)), pieces: SIXTEEN.map((piece) => pieces.indexOf(piece)) };
}

export function mapAction(symmetry: Symmetry, action: number): number {
  return isGive(action) ? symmetry.pieces[action] : PLACE + symmetry.cells[action - PLACE];
}

export function mapPosition(symmetry: Symmetry, position: Position): Position {
  const mapPiece = (piece: number): number => (piece === NONE ? NONE : symmetry.pieces[piece]);
  const cells = [...position.cells];
  position.cells.forEach((piece, cell) => {
    cells[symmetry.cells[cell]] = mapPiece(piece);
  });
  return { rules: position.rules, cells, hand: mapPiece(position.hand) };
}

/** The one position that stands for all symmetric ones, and a symmetry that leads to it. */
export function canonical(position: Position): { position: Position; symmetry: Symmetry } {
  requirePosition(position);
  const occupied = SIXTEEN.filter((cell) => position.cells[cell] !== NONE);
  const boards = boardSymmetries(position.rules);
  const shapes = boards.map((to) => occupied.reduce((mask, cell) => mask | (1 << to[cell]), 0));
  const leastShape = Math.min(...shapes);
  let best = { symmetry: { cells: boards[0], pieces: PIECE_SYMMETRIES[0] }, key: '~' };
  for (const cells of boards.filter((_, index) => shapes[index] === leastShape)) {
    const sequence = occupied.toSorted((a, b) => cells[a] - cells[b]).map((cell) => position.cells[cell]);
    if (position.hand !== NONE) sequence.unshift(position.hand);
    for (let order = 0; order < PIECE_SYMMETRIES.length; order += 16) {
      // The least sequence starts with piece 0, which settles the swaps for each order of attributes.
      const pieces = PIECE_SYMMETRIES[order + PIECE_SYMMETRIES[order][sequence[0] ?? 0]];
      let key = '';
      for (const piece of sequence) key += String.fromCharCode(pieces[piece]);
      if (key < best.key) best = { symmetry: { cells, pieces }, key };
    }
  }
  return { position: mapPosition(best.symmetry, position), symmetry: best.symmetry };
}

/** The positions one action after any of these, one of each class of symmetric ones, in canonical form. */
export function successorClasses(positions: readonly Position[]): Position[] {
  const next = positions.flatMap((position) =>
    legalActions(position).map((action) => canonical(play(position, action)).position),
  );
  return [...new Map(next.map((position) => [formatPosition(position), position])).values()];
}
