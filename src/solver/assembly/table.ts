// The transposition table: bounds on the scores of positions in which a piece is to be given.
// An entry is 48 bits of hash, beside those of its index, then a lower and an upper bound of 8 bits each.
// A lookup finds a wrong entry with a chance of 2^-48: once in 100 CPU-days, at 30 million lookups a second.
// With up to 7 pieces placed, all symmetric positions share an entry; later, boards whose lines share the same traits do.
import { EMPTY, hasSquares, PIECE_ON, POOL, SHARED, SQUARES } from './board';

/** With fewer empty cells, searching again is faster than looking up. */
export const TABLE_FROM = 5;
/** From here on, a search costs far more than finding the one key of all symmetric positions. */
const SYMMETRY_FROM = 9;
/**
 * By empty cells: log2 of the most slots worth having, 88 MB in all. Few positions lie near the start,
 * and those near the end are only worth keeping in the processor's cache.
 */
const SLOT_BITS = memory.data<u8>([0, 0, 0, 0, 0, 13, 14, 16, 18, 22, 22, 21, 19, 16, 14, 12, 10]);
const FULL_SIZE_MB = 88;

/** -127 and 127. */
const NO_BOUNDS: u64 = 0x7f81;
const PAGE_BITS = 16;

/** Each number of empty cells has its own region, so that cheap results never push out costly ones. */
const REGION_START = memory.data(17 * 4, 4);
const REGION_SLOTS = memory.data(17 * 4, 4);
/** By symmetry, then by cell: where that cell goes. */
const IMAGES = memory.data(32 * 16);
let symmetries = 0;

/** Keeps apart the results of searches with other rules or another horizon. */
let salt: u64 = 0;
/** Where the entry that `probe` last returned belongs. */
export let probedSlot: usize = 0;

/** Returns false if the memory cannot be had. */
export function allocate(megabytes: i32): bool {
  let end = u32(memory.size()) << PAGE_BITS;
  for (let empties = TABLE_FROM; empties <= 16; empties++) {
    const slots = ((1 << i32(load<u8>(SLOT_BITS + empties))) * min(megabytes, FULL_SIZE_MB)) / FULL_SIZE_MB;
    store<u32>(empties << 2, end, REGION_START);
    store<u32>(empties << 2, slots, REGION_SLOTS);
    end += slots << 3;
  }
  return memory.grow(i32(end >> PAGE_BITS) + 1 - memory.size()) >= 0;
}

export function setImage(symmetry: i32, cell: i32, image: i32): void {
  store<u8>(16 * symmetry + cell, image, IMAGES);
  symmetries = symmetry + 1;
}

export function setSalt(value: i32): void {
  salt = u64(value) << 56;
}

/** The finalizer of SplitMix64. */
function mix(value: u64): u64 {
  const first = (value ^ (value >> 30)) * ((u64(0xbf58476d) << 32) | 0x1ce4e5b9);
  const second = (first ^ (first >> 27)) * ((u64(0x94d049bb) << 32) | 0x133111eb);
  return second ^ (second >> 31);
}

function lookUp(empties: i32, first: u64, second: u64): u64 {
  const half = inline.always(mix(first));
  const hash = inline.always(mix(half ^ second ^ salt));
  const index = (u64(u32(hash ^ half)) * load<u32>(empties << 2, REGION_SLOTS)) >> 32;
  probedSlot = load<u32>(empties << 2, REGION_START) + (u32(index) << 3);
  const entry = load<u64>(probedSlot);
  return (entry ^ hash) >> 16 === 0 ? entry : ((hash >> 16) << 16) | NO_BOUNDS;
}

/** The cells that have an attribute, or else those that lack it: the same when its two values are swapped. */
function plane(attribute: i32, occupied: i32, images: usize): u64 {
  let has = 0;
  let lacks = 0;
  for (let rest = occupied; rest; rest &= rest - 1) {
    const image = 1 << i32(load<u8>(images + ctz(rest)));
    const set = -((i32(load<u8>(ctz(rest), PIECE_ON)) >> attribute) & 1);
    has |= image & set;
    lacks |= image & ~set;
  }
  return min(has, lacks);
}

/** The four planes in order: the same when the attributes are reordered. */
function sortedPlanes(occupied: i32, images: usize): u64 {
  const a = plane(0, occupied, images);
  const b = plane(1, occupied, images);
  const c = plane(2, occupied, images);
  const d = plane(3, occupied, images);
  const inner = max(min(a, b), min(c, d));
  const outer = min(max(a, b), max(c, d));
  const ends = (min(min(a, b), min(c, d)) << 48) | max(max(a, b), max(c, d));
  return ends | (min(inner, outer) << 32) | (max(inner, outer) << 16);
}

function probeCanonical(frame: usize, empties: i32): u64 {
  const occupied = load<i32>(frame, EMPTY) ^ 0xffff;
  let leastShape = i32.MAX_VALUE;
  let leastPlanes: u64 = 0;
  for (let symmetry = 0; symmetry < symmetries; symmetry++) {
    const images = IMAGES + 16 * symmetry;
    let shape = 0;
    for (let rest = occupied; rest; rest &= rest - 1) shape |= 1 << i32(load<u8>(images + ctz(rest)));
    if (shape > leastShape) continue;
    const planes = sortedPlanes(occupied, images);
    if (shape < leastShape || planes < leastPlanes) leastPlanes = planes;
    leastShape = shape;
  }
  return lookUp(empties, leastPlanes, leastShape + 1);
}

/** The position's entry, or a fresh one. Boards whose lines share the same traits are one position. */
export function probe(frame: usize, empties: i32): u64 {
  if (empties >= SYMMETRY_FROM) return probeCanonical(frame, empties);
  let first = load<u64>(frame, SHARED);
  let second =
    load<u64>(frame, SHARED + 8) | (u64(load<u32>(frame, EMPTY)) << 24) | (u64(load<u32>(frame, POOL)) << 40);
  if (hasSquares) {
    first = inline.always(mix(first)) ^ load<u64>(frame, SHARED + SQUARES);
    second |= load<u64>(frame, SHARED + SQUARES + 8) << 16;
  }
  return inline.always(lookUp(empties, first, second));
}

export function lowerBound(entry: u64): i32 {
  return i8(entry);
}

export function upperBound(entry: u64): i32 {
  return i8(entry >> 8);
}

/** Notes that the position of `entry` does or does not reach `target`. */
export function record(slot: usize, entry: u64, target: i32, reached: bool): void {
  const bound = u64(u8(reached ? target : target - 1));
  store<u64>(slot, reached ? (entry & ~0xff) | bound : (entry & ~0xff00) | (bound << 8));
}
