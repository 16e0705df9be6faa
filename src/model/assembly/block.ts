// What the kernels share. They work on blocks of 32 floats: eight vectors, which stay in registers.

export const BLOCK: usize = 128;

/** A bit for each of 16 floats that is not zero. */
function nonZero16(at: usize): u32 {
  const low = i16x8.narrow_i32x4_s(v128.load(at), v128.load(at, 16));
  const high = i16x8.narrow_i32x4_s(v128.load(at, 32), v128.load(at, 48));
  return i8x16.bitmask(i8x16.ne(i8x16.narrow_i16x8_s(low, high), i8x16.splat(0)));
}

// About half of what leaves a ReLU is zero, and so is half of its gradient: products skip those.
export function nonZero32(at: usize): u32 {
  return inline.always(nonZero16(at)) | (inline.always(nonZero16(at + 64)) << 16);
}

// V8 issues all of a loop's loads before its arithmetic, which takes more registers than x86 has and sends
// a running sum through memory. These stores, though overwritten later, make it finish two sums first.
export function settle(to: usize, a: v128, b: v128): void {
  v128.store(to, a);
  v128.store(to, b, 16);
}

export function storeBlock(to: usize, a: v128, b: v128, c: v128, d: v128, e: v128, f: v128, g: v128, h: v128): void {
  v128.store(to, a);
  v128.store(to, b, 16);
  v128.store(to, c, 32);
  v128.store(to, d, 48);
  v128.store(to, e, 64);
  v128.store(to, f, 80);
  v128.store(to, g, 96);
  v128.store(to, h, 112);
}

/** out += x, over `size` bytes. */
export function addRow(out: usize, x: usize, size: usize): void {
  for (let at: usize = 0; at < size; at += 64) {
    const to = out + at;
    const from = x + at;
    v128.store(to, f32x4.add(v128.load(to), v128.load(from)));
    v128.store(to, f32x4.add(v128.load(to, 16), v128.load(from, 16)), 16);
    v128.store(to, f32x4.add(v128.load(to, 32), v128.load(from, 32)), 32);
    v128.store(to, f32x4.add(v128.load(to, 48), v128.load(from, 48)), 48);
  }
}

export function addScaledRow(out: usize, x: usize, scale: f32, size: usize): void {
  for (let at: usize = 0; at < size; at += 16) {
    v128.store(out + at, f32x4.add(v128.load(out + at), f32x4.mul(f32x4.splat(scale), v128.load(x + at))));
  }
}
