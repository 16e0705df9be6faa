// The fixed first stage of the pair networks, in tensor operations.
// It describes the position, and the position after each unplaced piece is put on each empty cell.
// It never places a second piece. A trait is one of the eight attribute values.

import { LINES, type WinCondition, winnableTraits } from '../../../env/rules.ts';
import { concat, constant, type Term } from '../../graph.ts';
import { PIECE_TRAITS, PIECES_WITH, slotsOf } from '../boards.ts';
import { choose, placingFlag } from '../layers.ts';

export interface Features {
  /** [batch, slots, slots, 253] for each (empty cell, unplaced piece). */
  readonly pairs: Term;
  /** [batch, 1, 253]. */
  readonly position: Term;
  /** [batch, slots, 16]: which cell, and which piece, is in each slot. Spare slots are all 0. */
  readonly cellSlots: Term;
  readonly pieceSlots: Term;
  /** [batch, slots, 1]: 1 for the slots in use, and 1 for the slot of the piece in hand. */
  readonly used: Term;
  readonly hand: Term;
}

/** The sizes of the groups of features. A stage is the number of empty cells, and whether a piece is in hand. */
const STAGES = 32;
const MOVES = 36;
const PAIR_CHANGES = 16;
const KINDS = 17;
const COUNTS = 9;

function oneHot(index: Term, size: number): Term {
  return index.equal(constant([size], (value) => value));
}

function atLeast(count: Term, limit: number): Term {
  return count.atMost(limit).equal(limit);
}

/**
 * The number of safe pieces, and a histogram of the traits that can still win. The inputs are
 * [batch, n, 16] pieces left to give, and [batch, n, 8] counts of the lines with 1, 2 and 3 pieces that share each trait.
 */
function describe(pool: Term, singles: Term, pairs: Term, triples: Term): { safe: Term; traits: Term } {
  const positions = triples.shape[1];
  const supply = pool.matMul(PIECE_TRAITS);
  // A trait is hot, warm or cool when one, two or three of the pieces left could complete a line with it.
  const hot = atLeast(triples, 1).mul(atLeast(supply, 1));
  const warm = atLeast(pairs, 1).mul(atLeast(supply, 2));
  const cool = atLeast(singles, 1).mul(atLeast(supply, 3));
  const hotTraits = hot.matMul(PIECES_WITH);
  const safe = pool.mul(hotTraits.equal(0));
  const safeWith = safe.matMul(PIECE_TRAITS);
  const unsafeByThisAlone = pool.mul(hotTraits.equal(1)).matMul(PIECE_TRAITS);
  const warmKind = pairs.atMost(3).mul(4).add(safeWith.atMost(3)).sub(3);
  const hotKind = triples.atMost(2).mul(2).add(11).add(warm);
  const kind = choose(hot, hotKind, choose(warm, warmKind, cool.sub(1)));
  const count = choose(hot, unsafeByThisAlone, safe.sum(2).sub(safeWith));
  const kinds = kind.reshape(positions, 1, 8).equal(constant([KINDS, 1], (value) => value));
  return {
    safe: oneHot(safe.sum(2).atMost(15), 16),
    traits: kinds.matMul(oneHot(count.reshape(positions, 8, 1), COUNTS)).reshape(positions, KINDS * COUNTS),
  };
}

export function findFeatures(state: Term, condition: WinCondition, slots: number): Features {
  const lines = LINES[condition.rules];
  const cellInLine = constant([16, lines.length], (cell, line) => lines[line].includes(cell));
  const signs = state.slice(1, 0, 4);
  const traitsOnCells = concat(1, [signs.relu(), signs.mul(-1).relu()]);
  const occupied = traitsOnCells.max(1);
  const pool = state.slice(1, 4, 1);
  const inHand = state.slice(1, 5, 1);
  const cellSlots = slotsOf(occupied.equal(0), slots);
  const pieceSlots = slotsOf(pool.add(inHand), slots);
  const used = cellSlots.sum(2);
  const hand = pieceSlots.mul(inHand).sum(2);

  // For 0 to 3 pieces, and for each trait: the lines with that many pieces that all have the trait.
  const filled = occupied.matMul(cellInLine);
  const winnable = constant([8, 1], (trait) => (winnableTraits(condition) >> trait) & 1);
  const shared = traitsOnCells.matMul(cellInLine).equal(filled).mul(winnable);
  const linesWith = [0, 1, 2, 3].map((pieces) => shared.mul(filled.equal(pieces)));
  const inAll = linesWith.map((live) => live.sum(2).reshape(1, 8));

  // From here on, axis 1 runs over the pairs.
  const byCell = (x: Term): Term =>
    x
      .reshape(slots, 1, x.width)
      .add(constant([slots, 1], () => 0))
      .reshape(slots * slots, x.width);
  const byPiece = (x: Term): Term => concat(1, new Array<Term>(slots).fill(x));
  const here = linesWith.map((live) =>
    byCell(cellSlots.matMul(live.matMul(cellInLine.transpose(1, 0)).transpose(0, 2, 1))),
  );
  const traits = byPiece(pieceSlots.matMul(PIECE_TRAITS));
  const extended = here.map((live) => live.mul(traits));
  const after = (pieces: number): Term => inAll[pieces].sub(here[pieces]).add(extended[pieces - 1]);

  const wins = atLeast(extended[3].sum(2), 1);
  const unsafe = atLeast(traits.mul(inAll[3]).sum(2), 1);
  const role = choose(wins, wins.mul(3), choose(byPiece(hand), byPiece(hand).mul(2), unsafe));
  const move = role.mul(9).add(here[3].sum(2).atMost(2).mul(3)).add(extended[2].sum(2).atMost(2));
  const pairsMadeAndKilled = extended[1].sum(2).atMost(3).mul(4).add(here[2].sub(extended[2]).sum(2).atMost(3));
  const stage = used.sum(1).mul(2).sub(2).add(placingFlag(state));

  const next = describe(pool.mul(byPiece(pieceSlots).equal(0)), after(1), after(2), after(3));
  const now = describe(pool, inAll[1], inAll[2], inAll[3]);
  const noMove = oneHot(stage, MOVES + PAIR_CHANGES).mul(0);
  const stageOfPairs = oneHot(stage.add(wins.mul(0)), STAGES);
  const pairs = concat(2, [
    stageOfPairs,
    next.safe,
    oneHot(move, MOVES),
    oneHot(pairsMadeAndKilled, PAIR_CHANGES),
    next.traits,
  ]);
  return {
    pairs: pairs.reshape(slots, slots, pairs.width),
    position: concat(2, [oneHot(stage, STAGES), now.safe, noMove, now.traits]),
    cellSlots,
    pieceSlots,
    used,
    hand,
  };
}
