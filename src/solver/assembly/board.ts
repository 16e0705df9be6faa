// The board as the search sees it: for each line, how many pieces it holds and which traits they share.
// There is one frame for each number of empty cells, so taking a placement back costs nothing.

/** A vector has a byte for each line. The ten straight lines fill the first, and any squares the second. */
const STRAIGHT_LINES = 10;
export const SQUARES: usize = 16;

export const SHARED: usize = 0;
export const FILLED: usize = 32;
/** By cell: 0xff where it is empty. */
export const VACANT: usize = 64;
/** By cell: the traits that lines through it would need a fourth of, if it took a third. */
const PAIRS: usize = 80;
/** By cell: the traits that win on some other cell. */
const ELSEWHERE: usize = 96;
/** A bit for each empty cell, and for each piece that is not on the board. */
export const EMPTY: usize = 112;
export const POOL: usize = 116;
/** By piece, then by cell: how many pieces are safe to give after that placement. */
export const SAFE_COUNTS: usize = 128;
const FRAME_BYTES = 384;
const FRAMES = memory.data(17 * FRAME_BYTES, 16);

/** By cell: the piece on it, where it is not empty. */
export const PIECE_ON = memory.data(16, 16);
/** By cell: 0xff for each line through it. */
const THROUGH = memory.data(16 * 32, 16);
/** Vector n names the nth line through each cell: three vectors for straight lines, then four for squares. */
const NTH_LINE = memory.data(7 * 16, 16);
const NO_LINE: u8 = 0x80;
/** By piece: its traits in every lane. */
const TRAITS = memory.data(16 * 16, 16);
/** By index: 0xff in that lane alone. */
const LANE = memory.data(16 * 16, 16);
/** By set of traits: the pieces that have none of them. */
const WITHOUT = memory.data(256 * 2, 16);
/** The same in four vectors, for half of the traits and half of the pieces each. */
const WITHOUT_HALVES = memory.data(4 * 16, 16);
/** By number below 16: that number in every lane. Loading a constant is faster than building it. */
const SPLATS = memory.data(16 * 16, 16);

export let hasSquares = false;
let lines = 0;

export function traitsOf(piece: i32): i32 {
  return piece | ((~piece & 15) << 4);
}

export function frameOf(empties: i32): usize {
  return FRAMES + empties * FRAME_BYTES;
}

export function lane(index: i32): v128 {
  return v128.load(index << 4, LANE);
}

export function splat(value: i32): v128 {
  return v128.load(value << 4, SPLATS);
}

export function traitLanes(piece: i32): v128 {
  return v128.load(piece << 4, TRAITS);
}

export function piecesWithout(traits: i32): i32 {
  return load<u16>(traits << 1, WITHOUT);
}

function fillPieceTables(): void {
  for (let traits = 0; traits < 256; traits++) {
    let pieces = 0;
    for (let piece = 0; piece < 16; piece++) if ((traitsOf(piece) & traits) === 0) pieces |= 1 << piece;
    store<u16>(traits << 1, pieces, WITHOUT);
  }
  for (let index = 0; index < 16; index++) {
    v128.store(index << 4, i8x16.splat(i8(traitsOf(index))), TRAITS);
    v128.store(index << 4, i8x16.splat(i8(index)), SPLATS);
    store<u8>(17 * index, 0xff, LANE);
    store<u8>(index, piecesWithout(index), WITHOUT_HALVES);
    store<u8>(index + 16, piecesWithout(index << 4), WITHOUT_HALVES);
    store<u8>(index + 32, piecesWithout(index) >> 8, WITHOUT_HALVES);
    store<u8>(index + 48, piecesWithout(index << 4) >> 8, WITHOUT_HALVES);
  }
}
fillPieceTables();

export function clearLines(): void {
  const start = frameOf(16);
  lines = 0;
  memory.fill(THROUGH, 0, 16 * 32);
  memory.fill(NTH_LINE, NO_LINE, 7 * 16);
  memory.fill(start, 0, FRAME_BYTES);
  memory.fill(start + VACANT, 0xff, 16);
  store<i32>(start, 0xffff, EMPTY);
  store<i32>(start, 0xffff, POOL);
}

/** `cells` has a bit for each cell of the line. The straight lines must come first. */
export function addLine(cells: i32): void {
  hasSquares = lines >= STRAIGHT_LINES;
  const index = hasSquares ? lines - STRAIGHT_LINES : lines;
  const offset: usize = hasSquares ? SQUARES + index : index;
  store<u8>(frameOf(16) + offset, 0xff, SHARED);
  for (let rest = cells; rest; rest &= rest - 1) {
    store<u8>(32 * ctz(rest) + offset, 0xff, THROUGH);
    let slot = NTH_LINE + ctz(rest) + (hasSquares ? 3 * 16 : 0);
    while (load<u8>(slot) !== NO_LINE) slot += 16;
    store<u8>(slot, index);
  }
  lines++;
}

function placeOnLines(from: usize, through: v128, piece: i32): void {
  const to = from - FRAME_BYTES;
  v128.store(to, v128.andnot(v128.load(from, SHARED), v128.andnot(through, traitLanes(piece))), SHARED);
  v128.store(to, i8x16.sub(v128.load(from, FILLED), through), FILLED);
}

/** Fills the next frame, and returns it. */
export function place(frame: usize, cell: i32, piece: i32): usize {
  const next = frame - FRAME_BYTES;
  inline.always(placeOnLines(frame, v128.load(cell << 5, THROUGH), piece));
  if (hasSquares) inline.always(placeOnLines(frame + SQUARES, v128.load(cell << 5, THROUGH + SQUARES), piece));
  v128.store(next, v128.andnot(v128.load(frame, VACANT), lane(cell)), VACANT);
  store<i32>(next, load<i32>(frame, EMPTY) ^ (1 << cell), EMPTY);
  store<i32>(next, load<i32>(frame, POOL) ^ (1 << piece), POOL);
  store<u8>(cell, piece, PIECE_ON);
  return next;
}

/** By cell: the byte of its nth line. */
export function ofNthLine(byLine: v128, n: i32): v128 {
  return i8x16.swizzle(byLine, v128.load(n << 4, NTH_LINE));
}

/** By line: its shared traits if it holds `filled` pieces, else none. */
export function sharedBy(lineFrame: usize, filled: i32): v128 {
  return v128.and(v128.load(lineFrame, SHARED), i8x16.eq(v128.load(lineFrame, FILLED), splat(filled)));
}

/** By cell: the traits shared along any line through it that holds `filled` pieces. */
export function traitsAt(frame: usize, filled: i32): v128 {
  const straight = inline.always(sharedBy(frame, filled));
  const traits = v128.or(v128.or(ofNthLine(straight, 0), ofNthLine(straight, 1)), ofNthLine(straight, 2));
  if (!hasSquares) return traits;
  const squares = inline.always(sharedBy(frame + SQUARES, filled));
  const firstTwo = v128.or(ofNthLine(squares, 3), ofNthLine(squares, 4));
  return v128.or(v128.or(traits, firstTwo), v128.or(ofNthLine(squares, 5), ofNthLine(squares, 6)));
}

/** Prepares a frame for `countSafe`, and returns the pieces that are safe to give in it. */
export function survey(frame: usize): i32 {
  v128.store(frame, inline.always(traitsAt(frame, 2)), PAIRS);
  // Each step doubles the block of cells that a lane has heard from.
  let all = v128.and(inline.always(traitsAt(frame, 3)), v128.load(frame, VACANT));
  const other8 = i32x4.shuffle(all, all, 2, 3, 0, 1);
  all = v128.or(all, other8);
  const other4 = i32x4.shuffle(all, all, 1, 0, 3, 2);
  all = v128.or(all, other4);
  const other2 = v128.or(i32x4.shl(all, 16), i32x4.shr_u(all, 16));
  all = v128.or(all, other2);
  const other1 = v128.or(i16x8.shl(all, 8), i16x8.shr_u(all, 8));
  v128.store(frame, v128.or(v128.or(other8, other4), v128.or(other2, other1)), ELSEWHERE);
  return load<i32>(frame, POOL) & piecesWithout(i8x16.extract_lane_u(v128.or(all, other1), 0));
}

function countWithout(low: v128, high: v128, half: usize, pieces: i32): v128 {
  const withoutLow = i8x16.swizzle(v128.load(half, WITHOUT_HALVES), low);
  const withoutHigh = i8x16.swizzle(v128.load(half, WITHOUT_HALVES + 16), high);
  return i8x16.popcnt(v128.and(v128.and(withoutLow, withoutHigh), i8x16.splat(i8(pieces))));
}

/** Tries `piece` on all cells at once: by cell, how many pieces are then safe to give. Keeps the result in the frame. */
export function countSafe(frame: usize, piece: i32): v128 {
  const hot = v128.or(v128.load(frame, ELSEWHERE), v128.and(v128.load(frame, PAIRS), traitLanes(piece)));
  const low = v128.and(hot, splat(15));
  const high = v128.and(i16x8.shr_u(hot, 4), splat(15));
  const left = load<i32>(frame, POOL) ^ (1 << piece);
  const total = i8x16.add(
    inline.always(countWithout(low, high, 0, left)),
    inline.always(countWithout(low, high, 32, left >> 8)),
  );
  const counts = v128.and(total, v128.load(frame, VACANT));
  v128.store(frame + (piece << 4), counts, SAFE_COUNTS);
  return counts;
}
