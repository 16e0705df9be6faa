import {
  countSafe,
  FILLED,
  frameOf,
  hasSquares,
  lane,
  ofNthLine,
  PIECE_RANKS,
  place,
  SAFE_COUNTS,
  SHARED,
  SQUARES,
  splat,
  survey,
  traitLanes,
  VACANT,
} from './board';
import { lowerBound, probe, probedSlot, record, TABLE_FROM, upperBound } from './table';

export const WIN_UNIT = 8;
let horizon = 0;
export let nodes: f64 = 0;
export const P = memory.data<i8>(
  [
    9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 1,
    1, 1, -2, -1, -1, -1, -1, 0, 0, 0, 40, 44, 48, 52, 56, 60, 64, 68, 72, 76, 80, 84, 88, 92, 96, 100, 0, 0, 0, 0, 0,
    -1, -1, -1, 1, 1, 1, 1, 0, 0, 0, 0, 40, 44, 48, 52, 56, 60, 64, 68, 72, 76, 80, 84, 88, 92, 96, 100, 0, 1, 2, 3, 4,
    5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 6, -5, 4, -3, 2, -1,
    1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  ],
  16,
);
export function tune(i: i32, v: i32): void {
  store<i8>(P + i, v);
}
function p(i: i32): i32 {
  return load<i8>(P + i);
}

export function setHorizon(empties: i32): void {
  horizon = empties;
}

export function estimate(safe: i32, empties: i32): i32 {
  if (safe === empties) return 0;
  return p(128 + safe);
}

function leastLane(ranks: v128): i32 {
  let least = i8x16.min_u(ranks, i32x4.shuffle(ranks, ranks, 2, 3, 0, 1));
  least = i8x16.min_u(least, i32x4.shuffle(least, least, 1, 0, 3, 2));
  least = i8x16.min_u(least, v128.or(i32x4.shl(least, 16), i32x4.shr_u(least, 16)));
  least = i8x16.min_u(least, v128.or(i16x8.shl(least, 8), i16x8.shr_u(least, 8)));
  return ctz(i8x16.bitmask(i8x16.eq(ranks, least)));
}

function sumLanes(counts: v128): i32 {
  const halves = u64(i64x2.extract_lane(counts, 0) + i64x2.extract_lane(counts, 1));
  return i32((halves * ((u64(0x01010101) << 32) | 0x01010101)) >> 56);
}

function lineRanks(lineFrame: usize, piece: i32, weights: usize): v128 {
  const shared = v128.load(lineFrame, SHARED);
  const filled = v128.load(lineFrame, FILLED);
  const kept = i8x16.popcnt(v128.and(shared, traitLanes(piece)));
  const index = i8x16.add(i16x8.shl(filled, 2), i8x16.min_u(kept, splat(3)));
  return v128.andnot(i8x16.swizzle(v128.load(weights), index), i8x16.eq(shared, splat(0)));
}

function cellRanks(frame: usize, piece: i32, counts: v128, target: i32): v128 {
  const weights = P + (target > 0 ? 32 : 0) + 32;
  const straight = inline.always(lineRanks(frame, piece, weights));
  let ranks = i8x16.add(i8x16.swizzle(v128.load(weights, 16), counts), ofNthLine(straight, 0));
  ranks = i8x16.add(ranks, i8x16.add(ofNthLine(straight, 1), ofNthLine(straight, 2)));
  if (hasSquares) {
    const squares = inline.always(lineRanks(frame + SQUARES, piece, weights));
    ranks = i8x16.add(ranks, i8x16.add(ofNthLine(squares, 3), ofNthLine(squares, 4)));
    ranks = i8x16.add(ranks, i8x16.add(ofNthLine(squares, 5), ofNthLine(squares, 6)));
  }
  return i8x16.min_u(ranks, i8x16.splat(-2));
}

export function placeReaches(empties: i32, piece: i32, target: i32): bool {
  const frame = frameOf(empties);
  const counts = v128.load(frame + (piece << 4), SAFE_COUNTS);
  const closed = i8x16.eq(counts, splat(0));
  let open = i8x16.bitmask(closed) ^ 0xffff;
  if (open === 0) return target <= -WIN_UNIT * (empties - 1);
  if (empties - 1 === horizon) {
    for (; open; open &= open - 1) {
      if (estimate(load<u8>(frame + (piece << 4) + ctz(open), SAFE_COUNTS), empties - 1) >= target) return true;
    }
    return false;
  }
  if (target <= -WIN_UNIT * max(empties - 3, 0)) return true;
  if (target > WIN_UNIT * (empties - 2)) return false;
  if (empties >= p(0)) {
    for (let rest = open; rest; rest &= rest - 1) {
      const entry = probe(inline.always(place(frame, ctz(rest), piece)), empties - 1);
      if (lowerBound(entry) >= target) return true;
    }
  }
  let ranks = v128.or(inline.always(cellRanks(frame, piece, counts, target)), closed);
  for (let left = popcnt(open); left > 0; left--) {
    const cell = inline.always(leastLane(ranks));
    ranks = v128.or(ranks, lane(cell));
    inline.always(place(frame, cell, piece));
    if (giveReaches(empties - 1, target)) return true;
  }
  return false;
}

function searchGives(empties: i32, target: i32): bool {
  nodes++;
  const frame = frameOf(empties);
  const safe = inline.always(survey(frame));
  let ranks = i8x16.splat(-1);
  for (let rest = safe; rest; rest &= rest - 1) {
    const counts = inline.always(countSafe(frame, ctz(rest)));
    const replies = inline.always(sumLanes(i8x16.swizzle(v128.load(P + (target > 0 ? 112 : 96)), counts)));
    if (replies === 0) return true;
    ranks = v128.bitselect(i8x16.splat(i8(replies)), ranks, lane(ctz(rest)));
  }
  if (empties - 1 !== horizon && target > WIN_UNIT * max(empties - 3, 0)) return false;
  for (let left = popcnt(safe); left > 0; left--) {
    const piece = inline.always(leastLane(ranks));
    ranks = v128.or(ranks, lane(piece));
    if (!inline.always(placeReaches(empties, piece, 1 - target))) return true;
  }
  return false;
}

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
