// Takes the steps of ../steps.ts over the live tokens of ../batch.ts. A token's vector stays in registers while all its
// terms are added, so each is written once. Places and sizes are in bytes.
import { nonZero16, nonZero32, settle } from '../../assembly/block';

// These repeat the numbers of ../batch.ts, ../tokens.ts and ../steps.ts.
const CELLS_WITH_TRAIT: usize = 1;
const LIVE_PARTS: usize = 9;
const FIRST_TOKENS: usize = 15;
const POSITION_BYTES: usize = 96;
const AXES: usize = 6;
const PARTS: usize = 32;
const WHOLE: usize = 0;
const CELL: usize = 2;
const TRAIT: usize = 3;
const PIECE: usize = 4;
const PRODUCT_BACK: u32 = 1;
const SUM: u32 = 2;
const MAX: u32 = 3;
const MAX_BACK: u32 = 4;
const BIAS: u32 = 5;
const TABLE: u32 = 6;
const ITEM_BYTES: usize = 80;

/** A step, or one of the terms that follow it. ../fused.ts writes the fields up to `ties`. */
@unmanaged
class Item {
  boardAxis: usize;
  setAxis: usize;
  kind: usize;
  /** This field, `gate`, `tops` and `ties` number vectors, and 0 stands for none. */
  vectors: usize;
  size: usize;
  terms: usize;
  relu: u32;
  gate: usize;
  way: u32;
  weights: usize;
  scale: f32;
  tops: usize;
  ties: usize;
  // The rest describe a term in the position at hand.
  at: usize;
  stride: usize;
  matrix: usize;
  liveBoards: u32;
  liveSets: u32;
  relatedBoards: usize;
  relatedSets: usize;
}

let relations: usize;
let positions: usize;
let positionsEnd: usize;
let places: usize;
let transposed: usize;
let spare: usize;

/** The weights lie at address 0. `placesAt` holds the address of the vectors with each number, and `spareAt` has room for a row of each term of a step. */
export function prepare(
  relationsAt: usize,
  positionsAt: usize,
  count: usize,
  placesAt: usize,
  transposedAt: usize,
  spareAt: usize,
): void {
  relations = relationsAt;
  positions = positionsAt;
  positionsEnd = positionsAt + count * POSITION_BYTES;
  places = placesAt;
  transposed = transposedAt;
  spare = spareAt;
}

function wordOf(words: usize, index: usize): u32 {
  return load<u32>(words + (index << 2));
}

function relationOf(axis: usize, other: usize): usize {
  return relations + (((axis * AXES + other) * PARTS) << 2);
}

/** The place of the lowest bit of `parts` among the bits of `live`. */
function rank(live: u32, parts: u32): usize {
  return popcnt(live & (parts - 1) & ~parts) as usize;
}

/** The address of a position's first token, among vectors that have the item's kind and size. */
function firstOf(item: Item, vectors: usize, position: usize): usize {
  return wordOf(places, vectors) + wordOf(position, FIRST_TOKENS + item.kind) * item.size;
}

/** TABLE_ROWS in ../tokens.ts describes these. */
function tableRow(step: Item, position: usize, board: usize, set: usize): usize {
  const hand = wordOf(position, 0);
  const left = wordOf(position, LIVE_PARTS + PIECE);
  const empty = wordOf(position, LIVE_PARTS + CELL);
  if (step.boardAxis === WHOLE && step.setAxis === WHOLE) return popcnt(empty);
  if (step.setAxis !== TRAIT) return 2 * (popcnt(left) & 1) + min(hand, 1);
  const having = wordOf(relationOf(TRAIT, PIECE), set);
  const ofHand = hand > 0 ? 1 + ((having >> (hand - 1)) & 1) : 0;
  if (step.boardAxis === WHOLE) return 3 * popcnt(left & having) + ofHand;
  const cells = wordOf(relationOf(step.boardAxis, CELL), board);
  return 3 * (5 * popcnt(cells & wordOf(position, CELLS_WITH_TRAIT + set)) + popcnt(cells & empty)) + ofHand;
}

/** Writes a token's maximum, or the gradient that maxima pass back to it, to the term's spare row. `own` is its offset. */
function poolMaximum(step: Item, term: Item, position: usize, board: usize, set: usize, own: usize): void {
  const size = step.size;
  const first = firstOf(term, term.vectors, position);
  const stride = popcnt(term.liveSets) * size;
  const sets = wordOf(term.relatedSets, set) & term.liveSets;
  const boards = wordOf(term.relatedBoards, board) & term.liveBoards;
  const isBack = term.way === MAX_BACK;
  const tops = wordOf(places, term.tops) - wordOf(places, term.vectors);
  const ties = isBack ? wordOf(places, term.ties) - wordOf(places, term.vectors) : firstOf(step, term.ties, position);
  const inputs = firstOf(step, step.gate, position) + own;
  for (let column: usize = 0; column < size; column += 16) {
    let total = f32x4.splat(0);
    let reached = f32x4.splat(0);
    for (let boardsLeft = boards; boardsLeft; boardsLeft &= boardsLeft - 1) {
      const row = first + rank(term.liveBoards, boardsLeft) * stride + column;
      for (let left = sets; left; left &= left - 1) {
        const from = row + rank(term.liveSets, left) * size;
        const x = v128.load(from);
        if (isBack) {
          // Symmetric positions are full of ties, which share the gradient.
          const isTop = f32x4.eq(v128.load(from + tops), v128.load(inputs + column));
          total = f32x4.add(total, v128.and(isTop, f32x4.div(x, v128.load(from + ties))));
        } else {
          reached = f32x4.add(v128.and(reached, f32x4.le(x, total)), v128.and(f32x4.splat(1), f32x4.ge(x, total)));
          total = f32x4.pmax(total, x);
        }
      }
    }
    v128.store(term.at + column, total);
    if (!isBack) v128.store(ties + own + column, reached);
  }
}

/** Stores four floats of a token, through the step's ReLU or through the gradient of one. */
function finish(step: Item, to: usize, gate: usize, offset: usize, y: v128): void {
  if (step.relu) y = f32x4.pmax(y, f32x4.splat(0));
  else if (step.gate) y = v128.and(y, f32x4.gt(v128.load(gate + offset), f32x4.splat(0)));
  v128.store(to + offset, y);
}

/** Adds up all terms for 1, 4 or 8 vectors of four floats, from `column` on, of the position's token `index`. */
function addTerms(
  vectors: usize,
  step: Item,
  to: usize,
  gate: usize,
  column: usize,
  index: usize,
  board: usize,
  set: usize,
): void {
  const size = step.size;
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let e = a;
  let f = a;
  let g = a;
  let h = a;
  const end = changetype<usize>(step) + step.terms * ITEM_BYTES;
  for (let at = changetype<usize>(step) + ITEM_BYTES; at <= end; at += ITEM_BYTES) {
    const term = changetype<Item>(at);
    if (term.way <= PRODUCT_BACK) {
      let x = term.at + index * term.stride;
      let rows = term.matrix + column;
      for (let left = term.size as i32; left > 0; left -= 128, x += 128, rows += size << 5) {
        let mask: u32 = 15;
        if (left >= 128) mask = inline.always(nonZero32(x));
        else if (left >= 64) mask = inline.always(nonZero16(x));
        for (; mask; mask &= mask - 1) {
          const scale = v128.load32_splat(x + ((ctz(mask) as usize) << 2));
          const row = rows + (ctz(mask) as usize) * size;
          a = f32x4.add(a, f32x4.mul(scale, v128.load(row)));
          if (vectors === 1) continue;
          b = f32x4.add(b, f32x4.mul(scale, v128.load(row, 16)));
          if (vectors > 4) inline.always(settle(to, a, b));
          c = f32x4.add(c, f32x4.mul(scale, v128.load(row, 32)));
          d = f32x4.add(d, f32x4.mul(scale, v128.load(row, 48)));
          if (vectors === 4) continue;
          e = f32x4.add(e, f32x4.mul(scale, v128.load(row, 64)));
          f = f32x4.add(f, f32x4.mul(scale, v128.load(row, 80)));
          g = f32x4.add(g, f32x4.mul(scale, v128.load(row, 96)));
          h = f32x4.add(h, f32x4.mul(scale, v128.load(row, 112)));
        }
      }
    } else if (term.way === SUM) {
      const scale = f32x4.splat(term.scale);
      const liveSets = term.liveSets;
      const sets = wordOf(term.relatedSets, set) & liveSets;
      for (let boards = wordOf(term.relatedBoards, board) & term.liveBoards; boards; boards &= boards - 1) {
        const rows = term.at + rank(term.liveBoards, boards) * term.stride + column;
        for (let left = sets; left; left &= left - 1) {
          const row = rows + rank(liveSets, left) * size;
          a = f32x4.add(a, f32x4.mul(scale, v128.load(row)));
          if (vectors === 1) continue;
          b = f32x4.add(b, f32x4.mul(scale, v128.load(row, 16)));
          if (vectors > 4) inline.always(settle(to, a, b));
          c = f32x4.add(c, f32x4.mul(scale, v128.load(row, 32)));
          d = f32x4.add(d, f32x4.mul(scale, v128.load(row, 48)));
          if (vectors === 4) continue;
          e = f32x4.add(e, f32x4.mul(scale, v128.load(row, 64)));
          f = f32x4.add(f, f32x4.mul(scale, v128.load(row, 80)));
          g = f32x4.add(g, f32x4.mul(scale, v128.load(row, 96)));
          h = f32x4.add(h, f32x4.mul(scale, v128.load(row, 112)));
        }
      }
    } else {
      const row = term.at + index * term.stride + column;
      a = f32x4.add(a, v128.load(row));
      if (vectors === 1) continue;
      b = f32x4.add(b, v128.load(row, 16));
      if (vectors > 4) inline.always(settle(to, a, b));
      c = f32x4.add(c, v128.load(row, 32));
      d = f32x4.add(d, v128.load(row, 48));
      if (vectors === 4) continue;
      e = f32x4.add(e, v128.load(row, 64));
      f = f32x4.add(f, v128.load(row, 80));
      g = f32x4.add(g, v128.load(row, 96));
      h = f32x4.add(h, v128.load(row, 112));
    }
  }
  inline.always(finish(step, to, gate, 0, a));
  if (vectors === 1) return;
  inline.always(finish(step, to, gate, 16, b));
  inline.always(finish(step, to, gate, 32, c));
  inline.always(finish(step, to, gate, 48, d));
  if (vectors === 4) return;
  inline.always(finish(step, to, gate, 64, e));
  inline.always(finish(step, to, gate, 80, f));
  inline.always(finish(step, to, gate, 96, g));
  inline.always(finish(step, to, gate, 112, h));
}

function termOf(step: Item, index: usize): Item {
  return changetype<Item>(changetype<usize>(step) + (1 + index) * ITEM_BYTES);
}

/** Points each term at the position. Gives a bit for each term whose row must be found for every token. */
function enterPosition(step: Item, position: usize): u32 {
  let perToken: u32 = 0;
  for (let index: usize = 0; index < step.terms; index++) {
    const term = termOf(step, index);
    const way = term.way;
    term.liveBoards = wordOf(position, LIVE_PARTS + term.boardAxis);
    term.liveSets = wordOf(position, LIVE_PARTS + term.setAxis);
    term.relatedBoards = relationOf(step.boardAxis, term.boardAxis);
    term.relatedSets = relationOf(step.setAxis, term.setAxis);
    term.matrix = (way === PRODUCT_BACK ? transposed : 0) + term.weights;
    term.at = firstOf(term, term.vectors, position);
    term.stride = way === SUM ? popcnt(term.liveSets) * term.size : term.size;
    if (way < MAX || way > TABLE) continue;
    term.at = way === BIAS ? term.matrix : spare + index * step.size;
    term.stride = 0;
    if (way !== BIAS) perToken |= 1 << (index as u32);
  }
  return perToken;
}

function runLayerStep(step: Item, position: usize): void {
  const size = step.size;
  const perToken = enterPosition(step, position);
  let to = firstOf(step, step.vectors, position);
  let gate = firstOf(step, step.gate, position);
  let index: usize = 0;
  for (let boards = wordOf(position, LIVE_PARTS + step.boardAxis); boards; boards &= boards - 1) {
    for (let sets = wordOf(position, LIVE_PARTS + step.setAxis); sets; sets &= sets - 1) {
      const board = ctz(boards) as usize;
      const set = ctz(sets) as usize;
      for (let left = perToken; left; left &= left - 1) {
        const term = termOf(step, ctz(left));
        if (term.way === TABLE) term.at = term.matrix + tableRow(step, position, board, set) * size;
        else poolMaximum(step, term, position, board, set, index * size);
      }
      let at: usize = 0;
      for (; at + 128 <= size; at += 128) inline.always(addTerms(8, step, to + at, gate + at, at, index, board, set));
      if (size - at === 64) inline.always(addTerms(4, step, to + at, gate + at, at, index, board, set));
      else if (size === 16) inline.always(addTerms(1, step, to, gate, 0, index, board, set));
      index++;
      to += size;
      gate += size;
    }
  }
}

export function runLayerSteps(items: usize, end: usize): void {
  for (let at = items; at < end; at += (1 + changetype<Item>(at).terms) * ITEM_BYTES) {
    for (let position = positions; position < positionsEnd; position += POSITION_BYTES)
      runLayerStep(changetype<Item>(at), position);
  }
}

/** Adds the gradient of each token of a step to the row that it read of a table. */
export function addToTable(table: usize, item: usize, gradients: usize): void {
  const step = changetype<Item>(item);
  for (let position = positions; position < positionsEnd; position += POSITION_BYTES) {
    for (let boards = wordOf(position, LIVE_PARTS + step.boardAxis); boards; boards &= boards - 1) {
      for (let sets = wordOf(position, LIVE_PARTS + step.setAxis); sets; sets &= sets - 1) {
        let row = table + tableRow(step, position, ctz(boards), ctz(sets)) * step.size;
        for (const end = gradients + step.size; gradients < end; gradients += 16, row += 16)
          v128.store(row, f32x4.add(v128.load(row), v128.load(gradients)));
      }
    }
  }
}
