import { formatPosition } from '../env/notation.ts';
import { NONE, outcome, type Position, piecesPlaced, type Seat, sideToAct } from '../env/position.ts';
import { successorClasses } from '../env/symmetry.ts';

/** From here on, positions are left to the search; each takes it about a second or less. */
const SEARCH_FROM_PIECES = 3;

/** Symmetric positions first: they leave the opponent the fewest different turns to be answered. */
function mostSymmetricFirst(positions: readonly Position[]): Position[] {
  return positions
    .map((position) => ({ position, turns: successorClasses(successorClasses([position])).length }))
    .sort((a, b) => a.turns - b.turns)
    .map(({ position }) => position);
}

/**
 * Whether `seat` can avoid losing from `start`: one of its own actions must hold, and all of the opponent's.
 * `search` says whether the side to act can avoid losing, and is asked about many positions at once.
 */
export function avoidsLoss(
  start: Position,
  seat: Seat,
  search: (position: Position) => Promise<boolean>,
): Promise<boolean> {
  const known = new Map<string, Promise<boolean>>();

  async function decide(position: Position): Promise<boolean> {
    const result = outcome(position);
    if (result !== undefined) return result === 'draw' || result === seat;
    if (sideToAct(position) !== seat)
      return (await Promise.all(successorClasses([position]).map(holds))).every(Boolean);
    if (position.hand !== NONE && piecesPlaced(position) >= SEARCH_FROM_PIECES) return search(position);
    for (const next of mostSymmetricFirst(successorClasses([position]))) if (await holds(next)) return true;
    return false;
  }

  function holds(position: Position): Promise<boolean> {
    const key = formatPosition(position);
    const answer = known.get(key) ?? decide(position);
    known.set(key, answer);
    return answer;
  }

  return holds(start);
}
