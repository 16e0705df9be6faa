// The order of search: cells and pieces get a rank each, a byte in a vector, and the least goes first.
// First come the pieces that leave the fewest safe replies, and the cells that leave the fewest safe pieces and keep lines alive.
import { FILLED, hasSquares, ofNthLine, SHARED, SQUARES, splat, traitLanes } from './board';

/** The rank of what must not be tried, or has been. */
export const NEVER: i8 = -1;

// What a line that can still win adds to the rank of its empty cells. The index is 4 x its pieces, plus the number of
// its shared traits (up to 3) that the new piece has too. Keeping lines alive forces matters soonest, for either side.
// The weights come from coordinate descent on the number of nodes searched.
const TO_DRAW = memory.data<i8>([0, 0, 0, 0, 4, -10, -10, -13, 2, -8, -14, -14, 10, 0, 0, 0], 16);
const TO_WIN = memory.data<i8>([0, 0, 0, 0, 6, 1, -5, -5, 5, -4, -4, -4, 6, 0, 0, 0], 16);
/** By the number of pieces that are safe to give after the placement. */
const BY_SAFE = memory.data<u8>([0, 64, 76, 84, 92, 100, 108, 116, 124, 132, 140, 148, 156, 164, 172, 180], 16);

function lineRanks(lineFrame: usize, piece: i32, weights: v128): v128 {
  const shared = v128.load(lineFrame, SHARED);
  const kept = i8x16.min_u(i8x16.popcnt(v128.and(shared, traitLanes(piece))), splat(3));
  const index = i8x16.add(i16x8.shl(v128.load(lineFrame, FILLED), 2), kept);
  return v128.andnot(i8x16.swizzle(weights, index), i8x16.eq(shared, splat(0)));
}

/** Every rank is below NEVER. */
export function cellRanks(frame: usize, piece: i32, safeCounts: v128, toWin: bool): v128 {
  const weights = v128.load(toWin ? TO_WIN : TO_DRAW);
  const straight = inline.always(lineRanks(frame, piece, weights));
  let ranks = i8x16.add(i8x16.swizzle(v128.load(BY_SAFE), safeCounts), ofNthLine(straight, 0));
  ranks = i8x16.add(ranks, i8x16.add(ofNthLine(straight, 1), ofNthLine(straight, 2)));
  if (hasSquares) {
    const squares = inline.always(lineRanks(frame + SQUARES, piece, weights));
    ranks = i8x16.add(ranks, i8x16.add(ofNthLine(squares, 3), ofNthLine(squares, 4)));
    ranks = i8x16.add(ranks, i8x16.add(ofNthLine(squares, 5), ofNthLine(squares, 6)));
  }
  return i8x16.min_u(ranks, i8x16.splat(NEVER - 1));
}

/** A piece's rank is the number of safe turns that it leaves the opponent, at most 16 x 15. */
export function pieceRank(safeCounts: v128): i32 {
  const halves = u64(i64x2.extract_lane(safeCounts, 0) + i64x2.extract_lane(safeCounts, 1));
  // Multiplying by a 1 in every byte adds them all up in the top one.
  return i32((halves * (u64.MAX_VALUE / 0xff)) >> 56);
}

export function leastLane(ranks: v128): i32 {
  let least = i8x16.min_u(ranks, i32x4.shuffle(ranks, ranks, 2, 3, 0, 1));
  least = i8x16.min_u(least, i32x4.shuffle(least, least, 1, 0, 3, 2));
  least = i8x16.min_u(least, v128.or(i32x4.shl(least, 16), i32x4.shr_u(least, 16)));
  least = i8x16.min_u(least, v128.or(i16x8.shl(least, 8), i16x8.shr_u(least, 8)));
  return ctz(i8x16.bitmask(i8x16.eq(ranks, least)));
}
