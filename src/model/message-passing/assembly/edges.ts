// Sends vectors along the edges between two kinds of tokens. An edge joins two related parts of the board and two
// related parts of the set of pieces, so two short lists of pairs give all edges of a position.
import { AXES, firstOf, Item, liveParts, MAX, relatedParts, SUM, WHOLE } from './layout';

/** A list is its length, and then a byte for the receiver and one for the sender of each pair. 19 lines have 76 cells. */
const LIST_BYTES: usize = 2 + 2 * 76;
export const LISTS_BYTES: usize = AXES * AXES * LIST_BYTES;

/** Marks a position's lists as not yet made. */
export function forgetLists(lists: usize): void {
  for (let list = lists; list < lists + LISTS_BYTES; list += LIST_BYTES) store<u16>(list, 0);
}

/** The pairs of related live parts, each by its place among the live ones. All steps of a pass share them. */
function pairsOf(lists: usize, position: usize, to: usize, from: usize): usize {
  const list = lists + (to * AXES + from) * LIST_BYTES;
  if (load<u16>(list)) return list;
  const live = liveParts(position, to);
  let end = list + 2;
  for (let senders = liveParts(position, from), sender = 0; senders; senders &= senders - 1, sender++) {
    for (let left = relatedParts(from, ctz(senders), to) & live; left; left &= left - 1, end += 2)
      store<u16>(end, popcnt(live & (left - 1) & ~left) | (sender << 8));
  }
  store<u16>(list, end - list);
  return list;
}

/** Sends four floats. For a maximum, the offsets lead from `to` to its other vectors, and from `from` to its. */
function send(
  way: u32,
  to: usize,
  from: usize,
  offset: usize,
  scale: v128,
  own: usize,
  tops: usize,
  ties: usize,
): void {
  const y = v128.load(to + offset);
  const x = v128.load(from + offset);
  if (way === SUM) v128.store(to + offset, f32x4.add(y, f32x4.mul(scale, x)));
  else if (way === MAX) {
    const reached = v128.and(v128.load(to + own + offset), f32x4.le(x, y));
    v128.store(to + own + offset, f32x4.add(reached, v128.and(f32x4.splat(1), f32x4.ge(x, y))));
    v128.store(to + offset, f32x4.pmax(y, x));
  } else {
    // Symmetric positions are full of ties, which share the gradient.
    const isTop = f32x4.eq(v128.load(from + tops + offset), v128.load(to + own + offset));
    v128.store(to + offset, f32x4.add(y, v128.and(isTop, f32x4.div(x, v128.load(from + ties + offset)))));
  }
}

/** Adds a sum, a maximum or a maximum's gradient to a position's tokens, in blocks of 1, 4 or 8 vectors of four floats. */
export function sendAlongEdges(way: u32, vectors: usize, step: Item, term: Item, position: usize, lists: usize): void {
  const size = step.size;
  const scale = f32x4.splat(term.scale);
  const to = firstOf(step, step.vectors, position);
  const from = firstOf(term, term.vectors, position);
  const own = firstOf(step, way === MAX ? term.ties : step.gate, position) - to;
  const tops = firstOf(term, term.tops, position) - from;
  const ties = firstOf(term, term.ties, position) - from;
  const boards = pairsOf(lists, position, step.boardAxis, term.boardAxis);
  const sets = pairsOf(lists, position, step.setAxis, term.setAxis);
  const toRow = popcnt(liveParts(position, step.setAxis)) * size;
  const fromRow = popcnt(liveParts(position, term.setAxis)) * size;
  // The inner loop should change the receiver, since a sum in memory must wait for its last store.
  const bySets = step.setAxis !== WHOLE;
  const outer = bySets ? boards : sets;
  const inner = bySets ? sets : boards;
  const toStride = bySets ? size : toRow;
  const fromStride = bySets ? size : fromRow;
  const innerEnd = inner + load<u16>(inner);
  for (let column: usize = 0; column < size; column += vectors << 4) {
    for (let first = outer + 2, outerEnd = outer + load<u16>(outer); first < outerEnd; first += 2) {
      const receivers = to + column + load<u8>(first) * (bySets ? toRow : size);
      const senders = from + column + load<u8>(first, 1) * (bySets ? fromRow : size);
      for (let pair = inner + 2; pair < innerEnd; pair += 2) {
        const y = receivers + load<u8>(pair) * toStride;
        const x = senders + load<u8>(pair, 1) * fromStride;
        inline.always(send(way, y, x, 0, scale, own, tops, ties));
        if (vectors === 1) continue;
        inline.always(send(way, y, x, 16, scale, own, tops, ties));
        inline.always(send(way, y, x, 32, scale, own, tops, ties));
        inline.always(send(way, y, x, 48, scale, own, tops, ties));
      }
    }
  }
}
