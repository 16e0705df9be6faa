// Between sets of traits and sets of pieces, in eight lanes at once, by tables of 16 bytes.

// Among pieces 0 to 7, and again among 8 to 15: those with any of the first three attributes set, and clear.
// The fourth attribute is the same for all eight, so it takes all of a byte or none.
const WITH_SET = memory.data<u8>([0, 170, 204, 238, 240, 250, 252, 254, 255, 255, 255, 255, 255, 255, 255, 255], 16);
const WITH_CLEAR = memory.data<u8>([0, 85, 51, 119, 15, 95, 63, 127, 255, 255, 255, 255, 255, 255, 255, 255], 16);
const SET_MASK = memory.data<u8>([7, 15, 7, 15, 7, 15, 7, 15, 7, 15, 7, 15, 7, 15, 7, 15], 16);
const CLEAR_MASK = memory.data<u8>([15, 7, 15, 7, 15, 7, 15, 7, 15, 7, 15, 7, 15, 7, 15, 7], 16);

export function piecesWithAny(traits: v128): v128 {
  const inBothBytes = v128.or(traits, i16x8.shl(traits, 8));
  const set = v128.and(inBothBytes, v128.load(SET_MASK));
  const clear = v128.and(i16x8.shr_u(inBothBytes, 4), v128.load(CLEAR_MASK));
  return v128.or(i8x16.swizzle(v128.load(WITH_SET), set), i8x16.swizzle(v128.load(WITH_CLEAR), clear));
}

// For each set of pieces 0 to 3, and of 4 to 7: the traits that any of them lacks, and those that an odd number lack.
// The tables serve pieces 8 to 15 too, so both traits of the fourth attribute count as lacked, and a mask keeps one.
const LACKED_BY_ANY = memory.data<u8>(
  [
    0, 143, 158, 159, 173, 175, 191, 191, 188, 191, 190, 191, 189, 191, 191, 191, 0, 203, 218, 219, 233, 235, 251, 251,
    248, 251, 250, 251, 249, 251, 251, 251,
  ],
  16,
);
const LACKED_BY_ODD = memory.data<u8>(
  [
    0, 143, 158, 17, 173, 34, 51, 188, 188, 51, 34, 173, 17, 158, 143, 0, 0, 203, 218, 17, 233, 34, 51, 248, 248, 51,
    34, 233, 17, 218, 203, 0,
  ],
  16,
);
const NIBBLES = memory.data<u16>([0xf0f, 0xf0f, 0xf0f, 0xf0f, 0xf0f, 0xf0f, 0xf0f, 0xf0f], 16);
const FOURTH_MASK = memory.data<u16>([0xf77f, 0xf77f, 0xf77f, 0xf77f, 0xf77f, 0xf77f, 0xf77f, 0xf77f], 16);

function lookUp(table: usize, nibbles: v128): v128 {
  return i8x16.swizzle(v128.load(table), v128.and(nibbles, v128.load(NIBBLES)));
}

export function traitsOfAll(pieces: v128): v128 {
  const low = inline.always(lookUp(LACKED_BY_ANY, pieces));
  const high = inline.always(lookUp(LACKED_BY_ANY + 16, i16x8.shr_u(pieces, 4)));
  const bytes = v128.and(v128.or(low, high), v128.load(FOURTH_MASK));
  return i16x8.shr_u(v128.not(v128.or(bytes, i16x8.shl(bytes, 8))), 8);
}

export function traitsOddlyLacked(pieces: v128): v128 {
  const low = inline.always(lookUp(LACKED_BY_ODD, pieces));
  const high = inline.always(lookUp(LACKED_BY_ODD + 16, i16x8.shr_u(pieces, 4)));
  const bytes = v128.and(v128.xor(low, high), v128.load(FOURTH_MASK));
  return i16x8.shr_u(v128.xor(bytes, i16x8.shl(bytes, 8)), 8);
}
