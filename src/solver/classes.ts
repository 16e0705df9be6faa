import { formatPosition } from '../env/notation.ts';
import { legalActions, type Position, play } from '../env/position.ts';
import { canonical } from '../env/symmetry.ts';

/** The positions one action after any of these, one of each class of symmetric ones, in canonical form. */
export function successorClasses(positions: readonly Position[]): Position[] {
  const next = positions.flatMap((position) =>
    legalActions(position).map((action) => canonical(play(position, action)).position),
  );
  return [...new Map(next.map((position) => [formatPosition(position), position])).values()];
}
