// The SIMD code of the fused operations and the optimizers.
// Counts and widths are in floats, and multiples of 4.
export { multiply, multiplyColumns, transpose } from './products';
export { addToTable, prepare, runLayerSteps } from './steps';

export function clear(y: usize, count: usize): void {
  memory.fill(y, 0, count << 2);
}

export function copy(y: usize, x: usize, count: usize): void {
  memory.copy(y, x, count << 2);
}

/** y = a y + b x. */
export function blend(y: usize, x: usize, count: usize, a: f32, b: f32): void {
  for (const end = y + (count << 2); y < end; y += 16, x += 16)
    v128.store(y, f32x4.add(f32x4.mul(f32x4.splat(a), v128.load(y)), f32x4.mul(f32x4.splat(b), v128.load(x))));
}

/** Adds every row of x to `row`. */
export function sumRows(row: usize, x: usize, rows: usize, width: usize): void {
  for (; rows > 0; rows--) {
    for (let at = row; at < row + (width << 2); at += 16, x += 16)
      v128.store(at, f32x4.add(v128.load(at), v128.load(x)));
  }
}

export function dot(a: usize, b: usize, count: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < count << 2; at += 16)
    sum = f32x4.add(sum, f32x4.mul(v128.load(a + at), v128.load(b + at)));
  sum = f32x4.add(sum, v128.shuffle<f32>(sum, sum, 2, 3, 0, 1));
  return f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1);
}

/** Sets the smallest numbers to 0, since their products would be subnormal floats, which are slow. */
export function flush(y: usize, count: usize, least: f32): void {
  for (const end = y + (count << 2); y < end; y += 16)
    v128.store(y, v128.andnot(v128.load(y), f32x4.lt(f32x4.abs(v128.load(y)), f32x4.splat(least))));
}

/** Gram-Schmidt on the rows of a square matrix. A second pass removes what rounding has left of the earlier rows. */
export function orthonormalise(matrix: usize, side: usize): void {
  const size = side << 2;
  for (let row = matrix; row < matrix + side * size; row += size) {
    for (let pass = 0; pass < 2; pass++) {
      for (let earlier = matrix; earlier < row; earlier += size) blend(row, earlier, side, 1, -dot(row, earlier, side));
      blend(row, row, side, 1 / sqrt<f32>(dot(row, row, side) + 1e-30), 0);
      flush(row, side, 1e-9);
    }
  }
}

/** Adam's two moments take in a gradient, which is then replaced by `scale` times the direction of the step. */
export function adam(
  gradient: usize,
  first: usize,
  second: usize,
  count: usize,
  beta1: f32,
  beta2: f32,
  epsilon: f32,
  scale: f32,
): void {
  inline.always(blend(first, gradient, count, beta1, 1 - beta1));
  for (let at: usize = 0; at < count << 2; at += 16) {
    // The floor keeps the squares out of the subnormal floats.
    const size = f32x4.pmax(f32x4.abs(v128.load(gradient + at)), f32x4.splat(1e-15));
    const squares = f32x4.mul(f32x4.splat(1 - beta2), f32x4.mul(size, size));
    const moment = f32x4.add(f32x4.mul(f32x4.splat(beta2), v128.load(second + at)), squares);
    const direction = f32x4.div(v128.load(first + at), f32x4.add(f32x4.sqrt(moment), f32x4.splat(epsilon)));
    v128.store(second + at, moment);
    v128.store(gradient + at, f32x4.mul(f32x4.splat(scale), direction));
  }
  inline.always(flush(first, count, 1e-20));
}
