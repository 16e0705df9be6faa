// The rules in tensor operations: a position, the position after each turn, and what can be seen in them at once.
import { LINES, traitsOf, type WinCondition, winnableTraits } from '../../env/rules.ts';
import { concat, constant, type Term } from '../graph.ts';
import { choose, placingFlag } from './layers.ts';

/** Positions with no piece in hand. */
export interface Boards {
  /** Both [positions, 1, 1, 16]. */
  readonly emptyCells: Term;
  readonly piecesLeft: Term;
  /** [positions, lines, 1, 8]: the traits that all the pieces on each line have. */
  readonly sharedTraits: Term;
}

/** A turn is an unplaced piece on an empty cell. Both come in slots, of which the spare ones are all 0. */
export interface Turns {
  /** The batch, with any piece in hand put back. */
  readonly before: Boards;
  /** For each position of the batch, slots x slots positions: by piece, and then by cell. */
  readonly after: Boards;
  /** [batch, slots, slots]: the turns that win at once, and those that do not and leave no safe piece. */
  readonly wins: Term;
  readonly loses: Term;
  /** [batch, 1, slots]: 1 for the slots in use. */
  readonly used: Term;
  /** From [batch, slots, slots] for the turns and [batch, 1, slots] for the pieces: [batch, 1, slots] for the actions. */
  ofActions(placements: Term, gives: Term): Term;
  /** From those slots to [batch, 32]. */
  spread(actions: Term): Term;
}

export const PIECE_TRAITS = constant([16, 8], (piece, trait) => (traitsOf(piece) >> trait) & 1);
export const PIECES_WITH = PIECE_TRAITS.transpose(1, 0);

/** From a [batch, 1, 16] set: its members in ascending order, one a slot. */
export function slotsOf(members: Term, slots: number): Term {
  const rank = members.matMul(constant([16, 16], (row, column) => row <= column));
  return rank.equal(constant([slots, 1], (slot) => slot + 1)).mul(members);
}

export function turnsOf(state: Term, condition: WinCondition, slots: number): Turns {
  const lines = LINES[condition.rules];
  const cellInLine = constant([16, lines.length], (cell, line) => lines[line].includes(cell));
  const signs = state.slice(1, 0, 4);
  const traitsOnCells = concat(1, [signs.relu(), signs.mul(-1).relu()]);
  const occupied = traitsOnCells.max(1);
  const inHand = state.slice(1, 5, 1);
  const [empty, unplaced] = [occupied.equal(0), state.slice(1, 4, 1).add(inHand)];
  const winnable = constant([8], (trait) => (winnableTraits(condition) >> trait) & 1);
  const shared = traitsOnCells.matMul(cellInLine).equal(occupied.matMul(cellInLine)).transpose(0, 2, 1).mul(winnable);
  const boardsOf = (emptyCells: Term, piecesLeft: Term, sharedTraits: Term): Boards => ({
    emptyCells: emptyCells.reshape(1, 1, 16),
    piecesLeft: piecesLeft.reshape(1, 1, 16),
    sharedTraits: sharedTraits.reshape(lines.length, 1, 8),
  });

  const [cellSlots, pieceSlots] = [slotsOf(empty, slots), slotsOf(unplaced, slots)];
  const everyTurn = constant([slots, slots], () => 1).reshape(slots, slots, 1);
  const onLine = cellSlots.matMul(cellInLine).reshape(1, slots, lines.length, 1);
  const lacks = pieceSlots.matMul(PIECE_TRAITS).equal(0).reshape(slots, 1, 1, 8);
  const after = boardsOf(
    empty.sub(cellSlots).reshape(1, slots, 16).mul(everyTurn),
    unplaced.sub(pieceSlots).reshape(slots, 1, 16).mul(everyTurn),
    shared.reshape(1, 1, lines.length, 8).mul(onLine.mul(lacks).equal(0)),
  );

  const missing = after.emptyCells.matMul(cellInLine).reshape(lines.length, 1, 1);
  const traitsWith = (cells: number): Term => after.sharedTraits.mul(missing.equal(cells)).max(1);
  const any = (set: Term): Term => set.max(3).reshape(slots, slots);
  const wins = any(traitsWith(0));
  const safe = after.piecesLeft.mul(traitsWith(1).matMul(PIECES_WITH).equal(0));
  const placing = placingFlag(state);
  const hand = pieceSlots.mul(inHand).sum(2);
  return {
    before: boardsOf(empty, unplaced, shared),
    after,
    wins,
    loses: any(after.piecesLeft).mul(any(safe).add(wins).equal(0)),
    used: cellSlots.sum(2).reshape(1, slots),
    ofActions: (placements, gives) => choose(placing, placements.mul(hand).sum(1), gives),
    spread: (actions) =>
      concat(2, [actions.matMul(pieceSlots).mul(placing.equal(0)), actions.matMul(cellSlots).mul(placing)]).reshape(32),
  };
}

/** What the rules say of a position on sight. */
export interface Sight {
  /** [batch, 32], as `sensibleActions`. */
  readonly sensible: Term;
  /** [batch, 1]: it has a win at once; it has neither that nor a safe action. */
  readonly won: Term;
  readonly lost: Term;
}

export function sightOf({ wins, loses, used, ofActions, spread }: Turns): Sight {
  const winsAtOnce = ofActions(wins, used.mul(0)).mul(used);
  const safe = ofActions(loses.equal(0), wins.mul(used).max(2).equal(0).reshape(1, used.width)).mul(used);
  const [won, lost] = [winsAtOnce.max(2), safe.max(2).equal(0)];
  return {
    sensible: spread(choose(won, winsAtOnce, choose(lost, used, safe))),
    won: won.reshape(1),
    lost: lost.reshape(1),
  };
}
