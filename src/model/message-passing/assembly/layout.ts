// Where a step's vectors and a position's live tokens lie in memory. Places and sizes are in bytes.

// These repeat the numbers of ../batch.ts, ../tokens.ts and ../steps.ts.
export const CELLS_WITH_TRAIT: usize = 1;
const LIVE_PARTS: usize = 9;
const FIRST_TOKENS: usize = 15;
export const POSITION_BYTES: usize = 96;
export const AXES: usize = 6;
const PARTS: usize = 32;
export const WHOLE: usize = 0;
export const CELL: usize = 2;
export const TRAIT: usize = 3;
export const PIECE: usize = 4;
export const PRODUCT_BACK: u32 = 1;
export const SUM: u32 = 2;
export const MAX: u32 = 3;
export const MAX_BACK: u32 = 4;
export const BIAS: u32 = 5;
export const TABLE: u32 = 6;
export const ITEM_BYTES: usize = 52;

/** A step, or one of the terms that follow it, as ../fused.ts writes them. */
@unmanaged
export class Item {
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
}

let relations: usize;
let places: usize;

/** `placesAt` holds the address of the vectors with each number. */
export function setLayout(relationsAt: usize, placesAt: usize): void {
  relations = relationsAt;
  places = placesAt;
}

export function wordOf(words: usize, index: usize): u32 {
  return load<u32>(words + (index << 2));
}

export function termOf(step: Item, index: usize): Item {
  return changetype<Item>(changetype<usize>(step) + (1 + index) * ITEM_BYTES);
}

/** A bit for each part along the axis that has tokens in this position. */
export function liveParts(position: usize, axis: usize): u32 {
  return wordOf(position, LIVE_PARTS + axis);
}

/** A bit for each part along `other` that is related to this part along `axis`. */
export function relatedParts(axis: usize, part: usize, other: usize): u32 {
  return wordOf(relations, (axis * AXES + other) * PARTS + part);
}

/** The address of a position's first token, among vectors that have the item's kind and size. */
export function firstOf(item: Item, vectors: usize, position: usize): usize {
  return wordOf(places, vectors) + wordOf(position, FIRST_TOKENS + item.kind) * item.size;
}

/** The address after a position's last token of the item. */
export function endOf(item: Item, position: usize): usize {
  const tokens = popcnt(liveParts(position, item.boardAxis)) * popcnt(liveParts(position, item.setAxis));
  return firstOf(item, item.vectors, position) + tokens * item.size;
}
