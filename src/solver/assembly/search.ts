// Null-window search over safe actions: can the side to act force a score of at least `target`?
// The position is the frame for `empties` empty cells. Scores are those of ../score.ts.
import { countSafe, frameOf, lane, place, SAFE_COUNTS, splat, survey } from './board';
import { cellRanks, leastLane, NEVER, pieceRank } from './order';
import { lowerBound, probe, probedSlot, record, TABLE_FROM, upperBound } from './table';

const WIN_UNIT = 8;
/** With fewer empty cells, ranking them costs more than it saves. */
const RANK_CELLS_FROM = 4;
/** From here on, every placement is looked up before any is searched. */
const LOOK_AHEAD_FROM = 11;

/** The last placement seen is the one made with this many cells empty; 0 sees all. */
let horizon = 0;

export function setHorizon(empties: i32): void {
  horizon = empties;
}

/** The score of winning by a placement made with `empties` cells empty. With none left, that is a draw. */
export function win(empties: i32): i32 {
  return WIN_UNIT * max(empties, 0);
}

/**
 * The evaluation function, for the player who must give. Once a line threatens, the players use up the safe pieces in
 * turn, and whoever gives the last one leaves the other with none. The fewer there are, the likelier that count holds.
 */
export function estimate(safe: i32, empties: i32): i32 {
  const weight = safe === empties ? 0 : max(WIN_UNIT - 1 - safe, 0);
  return safe & 1 ? weight : -weight;
}

function anyEstimateReaches(safeCounts: usize, open: i32, empties: i32, target: i32): bool {
  for (let rest = open; rest; rest &= rest - 1) {
    if (estimate(load<u8>(safeCounts + ctz(rest)), empties) >= target) return true;
  }
  return false;
}

function anyKnownToReach(empties: i32, piece: i32, open: i32, target: i32): bool {
  for (let rest = open; rest; rest &= rest - 1) {
    if (lowerBound(probe(place(frameOf(empties), ctz(rest), piece), empties - 1)) >= target) return true;
  }
  return false;
}

/** For the player who must place `piece`, which wins nowhere at once and has been through `countSafe`. */
export function placeReaches(empties: i32, piece: i32, target: i32): bool {
  const frame = frameOf(empties);
  const countsAt = frame + SAFE_COUNTS + (piece << 4);
  const safeCounts = v128.load(countsAt);
  const closed = i8x16.eq(safeCounts, splat(0));
  const open = i8x16.bitmask(closed) ^ 0xffff;
  if (open === 0) return target <= -win(empties - 1);
  if (empties - 1 === horizon) return anyEstimateReaches(countsAt, open, horizon, target);
  if (target <= -win(empties - 3)) return true;
  if (target > win(empties - 2)) return false;
  if (empties >= LOOK_AHEAD_FROM && anyKnownToReach(empties, piece, open, target)) return true;
  let ranks = closed;
  if (empties >= RANK_CELLS_FROM)
    ranks = v128.or(closed, inline.always(cellRanks(frame, piece, safeCounts, target > 0)));
  for (let rest = open; rest; ) {
    const cell = empties >= RANK_CELLS_FROM ? inline.always(leastLane(ranks)) : ctz(rest);
    rest ^= 1 << cell;
    ranks = v128.or(ranks, lane(cell));
    inline.always(place(frame, cell, piece));
    if (giveReaches(empties - 1, target)) return true;
  }
  return false;
}

function searchGives(empties: i32, target: i32): bool {
  const frame = frameOf(empties);
  const safe = inline.always(survey(frame));
  let ranks = i8x16.splat(NEVER);
  for (let rest = safe; rest; rest &= rest - 1) {
    const replies = inline.always(pieceRank(inline.always(countSafe(frame, ctz(rest)))));
    if (replies === 0) return true;
    ranks = v128.bitselect(i8x16.splat(i8(replies)), ranks, lane(ctz(rest)));
  }
  if (empties - 1 !== horizon && target > win(empties - 3)) return false;
  for (let left = popcnt(safe); left > 0; left--) {
    const piece = inline.always(leastLane(ranks));
    ranks = v128.or(ranks, lane(piece));
    if (!inline.always(placeReaches(empties, piece, 1 - target))) return true;
  }
  return false;
}

/** For the player who must give, has a safe piece, and asks for no more than a win by its own next placement. */
export function giveReaches(empties: i32, target: i32): bool {
  let entry: u64 = 0;
  let slot: usize = 0;
  if (empties >= TABLE_FROM) {
    entry = inline.always(probe(frameOf(empties), empties));
    slot = probedSlot;
    if (lowerBound(entry) >= target) return true;
    if (upperBound(entry) < target) return false;
  }
  const reached = inline.always(searchGives(empties, target));
  if (slot) inline.always(record(slot, entry, target, reached));
  return reached;
}
