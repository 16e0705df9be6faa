// Scores every turn of a position: each safe piece on each empty cell, unless the rules alone decide the result.
import { EMPTY_CELLS, LANES, PIECES_LEFT, SHARED_TRAITS } from './lanes';
import { forward, stageOf } from './layers';
import { CODES, describeLanes, fillLane, LIST_BYTES, lanes, lineCells, lines, listRows, traitsOf } from './positions';
import { piecesWithAny } from './traits';

export { prepareLayers } from './layers';
export { lanesBytes, preparePositions } from './positions';

const STATE = memory.data(16, 16);
/** For each piece and cell, the placer's chances of a win and of a loss. */
const SCORES = memory.data(8 * 256, 16);
const LIST = memory.data(LIST_BYTES as i32, 16);
const ACTIVATIONS = memory.data(4 * (256 + 12 * 32), 16);

/** The traits that each line's pieces share before the placement. */
const SHARED_BEFORE = memory.data(2 * 19, 16);
/** For each cell, 16 bits: the traits that stay hot if it is filled, and those that a piece on it would heat. */
const STAY_HOT = memory.data(32, 16);
const HEATED = memory.data(32, 16);
/** The turns to score, as a bit for the cell, a bit for the piece, the piece's traits, and the place of the score. */
const TURN_CELLS = memory.data(2 * (256 + 8), 16);
const TURN_PIECES = memory.data(2 * (256 + 8), 16);
const TURN_TRAITS = memory.data(2 * (256 + 8), 16);
const TURN_PLACES = memory.data(2 * (256 + 8), 16);

export function stateAddress(): usize {
  return STATE;
}

export function scoresAddress(): usize {
  return SCORES;
}

export function listAddress(): usize {
  return LIST;
}

export function heapAddress(): usize {
  return __heap_base;
}

/** A bit for each cell. */
const CELL_BITS = memory.data<u16>([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768], 16);

/** Fills the tables of the cells from the lines in lane 0, and gives the hot traits. */
function findThreats(empty: u32): u32 {
  let hot: u32 = 0;
  for (let half: usize = 0; half < 32; half += 16) {
    const cells = v128.load(CELL_BITS + half);
    let stayHot = i16x8.splat(0);
    let heated = stayHot;
    for (let line: usize = 0; line < lines; line++) {
      const shared = load<u16>(lanes + 16 * line, SHARED_TRAITS) as u32;
      store<u16>(SHARED_BEFORE + 2 * line, shared);
      const open = (load<u16>(lineCells + 2 * line) as u32) & empty;
      const elsewhere = i16x8.eq(v128.and(cells, i16x8.splat(open as i16)), i16x8.splat(0));
      const threat = select<u32>(shared, 0, popcnt(open) === 1);
      hot |= threat;
      stayHot = v128.or(stayHot, v128.and(i16x8.splat(threat as i16), elsewhere));
      heated = v128.or(heated, v128.andnot(i16x8.splat(select<u32>(shared, 0, popcnt(open) === 2) as i16), elsewhere));
    }
    v128.store(STAY_HOT + half, stayHot);
    v128.store(HEATED + half, heated);
  }
  return hot;
}

/** The cells on which a piece with these traits would leave none of the `others` safe. */
function losingCells(traits: u32, others: u32): u32 {
  let cells: u32 = 0;
  for (let half: usize = 0; half < 32; half += 16) {
    const hot = v128.or(v128.load(STAY_HOT + half), v128.and(v128.load(HEATED + half), i16x8.splat(traits as i16)));
    const safe = v128.andnot(i16x8.splat(others as i16), inline.always(piecesWithAny(hot)));
    cells |= i16x8.bitmask(i16x8.eq(safe, i16x8.splat(0))) << ((half >> 1) as u32);
  }
  return cells;
}

/** Gives the bytes that each of the lists of turns has. */
function listTurns(pieces: u32, left: u32, empty: u32): usize {
  let end: usize = 0;
  for (; pieces; pieces &= pieces - 1) {
    const piece = ctz(pieces);
    const traits = traitsOf(piece);
    for (let cells = empty & ~losingCells(traits, left ^ (1 << piece)); cells; cells &= cells - 1, end += 2) {
      store<u16>(TURN_CELLS + end, cells & -cells);
      store<u16>(TURN_PIECES + end, (1 as u32) << piece);
      store<u16>(TURN_TRAITS + end, traits);
      store<u16>(TURN_PLACES + end, 8 * (16 * piece + ctz(cells)));
    }
  }
  return end;
}

/** Plays eight turns, one in each lane. Lanes past the end of the list get stale ones, which nobody reads. */
function playTurns(first: usize, left: u32, empty: u32): void {
  const cells = v128.load(TURN_CELLS + first);
  const traits = v128.load(TURN_TRAITS + first);
  v128.store(lanes, v128.andnot(i16x8.splat(empty as i16), cells), EMPTY_CELLS);
  v128.store(lanes, v128.andnot(i16x8.splat(left as i16), v128.load(TURN_PIECES + first)), PIECES_LEFT);
  for (let line: usize = 0; line < lines; line++) {
    const elsewhere = i16x8.eq(v128.and(cells, v128.load16_splat(lineCells + 2 * line)), i16x8.splat(0));
    const shared = v128.and(v128.load16_splat(SHARED_BEFORE + 2 * line), v128.or(traits, elsewhere));
    v128.store(lanes + 16 * line, shared, SHARED_TRAITS);
  }
}

/** Scores the turns of the piece in hand, or else of every safe piece, and gives their number. */
export function scoreTurns(): usize {
  fillLane(0, STATE);
  const empty = load<u16>(lanes, EMPTY_CELLS) as u32;
  const left = load<u16>(lanes, PIECES_LEFT) as u32;
  // The last placement but one leaves no choice to anyone.
  if (popcnt(empty) <= 2) return 0;
  const unsafe = i16x8.extract_lane_u(piecesWithAny(i16x8.splat(findThreats(empty) as i16)), 0) as u32;
  const inHand = (1 << (load<u16>(STATE, 10) as u32)) >>> 1;
  const end = listTurns((inHand || left) & ~unsafe, left, empty);
  const stage = stageOf(empty & (empty - 1));
  for (let first: usize = 0; first < end; first += 2 * LANES) {
    playTurns(first, left, empty);
    const codesEnd = describeLanes();
    for (let lane: usize = 0; lane < LANES && first + 2 * lane < end; lane++) {
      // The placer is the side that gives next.
      const chances = forward(ACTIVATIONS, LIST, listRows(lane, codesEnd, LIST), stage);
      const place = SCORES + (load<u16>(TURN_PLACES + first + 2 * lane) as usize);
      v128.store64_lane(place, v128.shuffle<f32>(chances, chances, 0, 2, 0, 2), 0);
    }
  }
  return end >> 1;
}

/** Writes the codes of the state's own features to the list, and gives their number. */
export function describe(): usize {
  fillLane(0, STATE);
  // In lane 0 alone, since the other lanes hold stale positions.
  let count: usize = 0;
  for (let at = lanes + CODES, end = describeLanes(); at < end; at += 2 * LANES) {
    store<u16>(LIST + 2 * count, load<u16>(at));
    if (load<u16>(at)) count++;
  }
  return count;
}
