// Takes the steps of ../steps.ts over the live tokens of ../batch.ts. A step first gathers what other tokens send.
// Each token's vector then stays in registers while its own terms are added. Places and sizes are in bytes.
import { addRow } from '../../assembly/block';
import { forgetLists, LISTS_BYTES, sendAlongEdges } from './edges';
import {
  BIAS,
  CELL,
  CELLS_WITH_TRAIT,
  endOf,
  firstOf,
  ITEM_BYTES,
  Item,
  liveParts,
  MAX,
  MAX_BACK,
  PIECE,
  POSITION_BYTES,
  PRODUCT_BACK,
  relatedParts,
  SUM,
  setLayout,
  TABLE,
  TRAIT,
  termOf,
  WHOLE,
  wordOf,
} from './layout';

/** One of a token's own terms. A product has a matrix. */
@unmanaged
class OwnTerm {
  at: usize;
  stride: usize;
  matrix: usize;
  isProduct: u32;
}
const OWN_TERM_BYTES: usize = 16;

let positions: usize;
let positionsEnd: usize;
let transposed: usize;
let lists: usize;
let ownTerms: usize;

/** The weights lie at address 0. `spare` has room for the lists of each position, and then for a step's own terms. */
export function prepare(
  relations: usize,
  first: usize,
  count: usize,
  places: usize,
  transposedAt: usize,
  spare: usize,
): void {
  setLayout(relations, places);
  positions = first;
  positionsEnd = first + count * POSITION_BYTES;
  transposed = transposedAt;
  lists = spare;
  ownTerms = spare + count * LISTS_BYTES;
  for (let at = lists; at < ownTerms; at += LISTS_BYTES) forgetLists(at);
}

/** TABLE_ROWS in ../tokens.ts describes these. */
function tableRow(step: Item, position: usize, board: usize, set: usize): usize {
  const hand = wordOf(position, 0);
  const left = liveParts(position, PIECE);
  const empty = liveParts(position, CELL);
  if (step.boardAxis === WHOLE && step.setAxis === WHOLE) return popcnt(empty);
  if (step.setAxis !== TRAIT) return 2 * (popcnt(left) & 1) + min(hand, 1);
  const having = relatedParts(TRAIT, set, PIECE);
  const ofHand = hand > 0 ? 1 + ((having >> (hand - 1)) & 1) : 0;
  if (step.boardAxis === WHOLE) return 3 * popcnt(left & having) + ofHand;
  const cells = relatedParts(step.boardAxis, board, CELL);
  return 3 * (5 * popcnt(cells & wordOf(position, CELLS_WITH_TRAIT + set)) + popcnt(cells & empty)) + ofHand;
}

/** Adds each token's row of a table to its vector, or with `isBack` its vector to that row. */
function addByTable(isBack: bool, step: Item, table: usize, vectors: usize): void {
  const size = step.size;
  for (let position = positions; position < positionsEnd; position += POSITION_BYTES) {
    for (let boards = liveParts(position, step.boardAxis); boards; boards &= boards - 1) {
      for (let sets = liveParts(position, step.setAxis); sets; sets &= sets - 1, vectors += size) {
        const row = table + inline.always(tableRow(step, position, ctz(boards), ctz(sets))) * size;
        inline.always(addRow(isBack ? row : vectors, isBack ? vectors : row, size));
      }
    }
  }
}

/** Adds the gradient of each token of a step to the row that it read of a table. */
export function addToTable(table: usize, step: usize, gradients: usize): void {
  addByTable(true, changetype<Item>(step), table, gradients);
}

function gather(step: Item, term: Item): void {
  for (let position = positions, at = lists; position < positionsEnd; position += POSITION_BYTES, at += LISTS_BYTES) {
    if (term.way === MAX) inline.always(sendAlongEdges(MAX, 4, step, term, position, at));
    else if (term.way === MAX_BACK) inline.always(sendAlongEdges(MAX_BACK, 4, step, term, position, at));
    else if (step.size < 64) inline.always(sendAlongEdges(SUM, 1, step, term, position, at));
    else inline.always(sendAlongEdges(SUM, 4, step, term, position, at));
  }
}

/** Stores 1 or 4 vectors of a token, through the step's ReLU or through the gradient of one. */
function finish(vectors: usize, step: Item, to: usize, gate: usize, a: v128, b: v128, c: v128, d: v128): void {
  const zero = f32x4.splat(0);
  if (step.relu) {
    a = f32x4.pmax(a, zero);
    b = f32x4.pmax(b, zero);
    c = f32x4.pmax(c, zero);
    d = f32x4.pmax(d, zero);
  } else if (step.gate) {
    a = v128.and(a, f32x4.gt(v128.load(gate), zero));
    if (vectors > 1) {
      b = v128.and(b, f32x4.gt(v128.load(gate, 16), zero));
      c = v128.and(c, f32x4.gt(v128.load(gate, 32), zero));
      d = v128.and(d, f32x4.gt(v128.load(gate, 48), zero));
    }
  }
  v128.store(to, a);
  if (vectors === 1) return;
  v128.store(to, b, 16);
  v128.store(to, c, 32);
  v128.store(to, d, 48);
}

/**
 * Adds up the own terms of two tokens, for 1 or 4 vectors of four floats from `column` on. The two share each row of a
 * matrix that is loaded. The first is token `index`, and the second is `next` tokens on: 1, or 0 for a last odd one.
 */
function addTerms(
  vectors: usize,
  step: Item,
  end: usize,
  to: usize,
  gate: usize,
  column: usize,
  index: usize,
  next: usize,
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
  for (let at = ownTerms; at < end; at += OWN_TERM_BYTES) {
    const term = changetype<OwnTerm>(at);
    let x = term.at + index * term.stride;
    let y = x + next * term.stride;
    if (term.isProduct) {
      for (let row = term.matrix + column, last = x + term.stride; x < last; x += 4, y += 4, row += size) {
        const first = v128.load32_splat(x);
        const second = v128.load32_splat(y);
        let weights = v128.load(row);
        a = f32x4.add(a, f32x4.mul(first, weights));
        e = f32x4.add(e, f32x4.mul(second, weights));
        if (vectors === 1) continue;
        weights = v128.load(row, 16);
        b = f32x4.add(b, f32x4.mul(first, weights));
        f = f32x4.add(f, f32x4.mul(second, weights));
        weights = v128.load(row, 32);
        c = f32x4.add(c, f32x4.mul(first, weights));
        g = f32x4.add(g, f32x4.mul(second, weights));
        weights = v128.load(row, 48);
        d = f32x4.add(d, f32x4.mul(first, weights));
        h = f32x4.add(h, f32x4.mul(second, weights));
      }
    } else {
      x += column;
      y += column;
      a = f32x4.add(a, v128.load(x));
      e = f32x4.add(e, v128.load(y));
      if (vectors === 1) continue;
      b = f32x4.add(b, v128.load(x, 16));
      f = f32x4.add(f, v128.load(y, 16));
      c = f32x4.add(c, v128.load(x, 32));
      g = f32x4.add(g, v128.load(y, 32));
      d = f32x4.add(d, v128.load(x, 48));
      h = f32x4.add(h, v128.load(y, 48));
    }
  }
  inline.always(finish(vectors, step, to, gate, a, b, c, d));
  inline.always(finish(vectors, step, to + next * size, gate + next * size, e, f, g, h));
}

function addOwnTerms(step: Item, termsEnd: usize, end: usize): void {
  const size = step.size;
  let gate = firstOf(step, step.gate, positions);
  for (
    let to = firstOf(step, step.vectors, positions), index: usize = 0;
    to < end;
    to += 2 * size, gate += 2 * size, index += 2
  ) {
    const next: usize = to + size < end ? 1 : 0;
    if (size === 16) inline.always(addTerms(1, step, termsEnd, to, gate, 0, index, next));
    else
      for (let at: usize = 0; at < size; at += 64)
        inline.always(addTerms(4, step, termsEnd, to + at, gate + at, at, index, next));
  }
}

/** Writes an own term at `to`, and gives the place of the next. */
function writeOwnTerm(to: usize, at: usize, stride: usize, matrix: usize, isProduct: bool): usize {
  const term = changetype<OwnTerm>(to);
  term.at = at;
  term.stride = stride;
  term.matrix = matrix;
  term.isProduct = isProduct ? 1 : 0;
  return to + OWN_TERM_BYTES;
}

function runLayerStep(step: Item): void {
  const start = firstOf(step, step.vectors, positions);
  const end = endOf(step, positionsEnd - POSITION_BYTES);
  let termsEnd = ownTerms;
  let hasGathered = false;
  for (let index: usize = 0; index < step.terms; index++) {
    const term = termOf(step, index);
    const way = term.way;
    if (way === BIAS) termsEnd = writeOwnTerm(termsEnd, term.weights, 0, 0, false);
    else if (way < SUM || way > TABLE) {
      const matrix = (way === PRODUCT_BACK ? transposed : 0) + term.weights;
      termsEnd = writeOwnTerm(termsEnd, firstOf(term, term.vectors, positions), term.size, matrix, way < SUM);
    } else {
      if (!hasGathered) memory.fill(start, 0, end - start);
      if (way === MAX) memory.fill(firstOf(step, term.ties, positions), 0, end - start);
      if (way === TABLE) addByTable(false, step, term.weights, start);
      else gather(step, term);
      hasGathered = true;
    }
  }
  if (hasGathered && termsEnd === ownTerms && !step.relu && !step.gate) return;
  if (hasGathered) {
    // What was gathered is the first term.
    memory.copy(ownTerms + OWN_TERM_BYTES, ownTerms, termsEnd - ownTerms);
    writeOwnTerm(ownTerms, start, step.size, 0, false);
    termsEnd += OWN_TERM_BYTES;
  }
  addOwnTerms(step, termsEnd, end);
}

export function runLayerSteps(items: usize, end: usize): void {
  for (let at = items; at < end; at += (1 + changetype<Item>(at).terms) * ITEM_BYTES)
    runLayerStep(changetype<Item>(at));
}
