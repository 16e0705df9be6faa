// The parts of a fused layer. They keep nothing in memory, so they can work in that of TF.js. Widths are in floats.
export { multiply, multiplyColumns, transpose } from './products';

/** For each pair of rows, y's += scale times x's. A pair names y's row first, or with `reversed` second. */
export function scatterAdd(
  y: usize,
  x: usize,
  pairs: usize,
  count: usize,
  width: usize,
  scale: f32,
  reversed: bool,
): void {
  const size = width << 2;
  const scales = f32x4.splat(scale);
  const other: usize = reversed ? -4 : 4;
  for (let pair = pairs + (reversed ? 4 : 0), end = pair + (count << 3); pair < end; pair += 8) {
    let to = y + load<usize>(pair) * size;
    let from = x + load<usize>(pair + other) * size;
    if (size < 64) {
      v128.store(to, f32x4.add(v128.load(to), f32x4.mul(scales, v128.load(from))));
      continue;
    }
    const last = to + size;
    do {
      v128.store(to, f32x4.add(v128.load(to), f32x4.mul(scales, v128.load(from))));
      v128.store(to, f32x4.add(v128.load(to, 16), f32x4.mul(scales, v128.load(from, 16))), 16);
      v128.store(to, f32x4.add(v128.load(to, 32), f32x4.mul(scales, v128.load(from, 32))), 32);
      v128.store(to, f32x4.add(v128.load(to, 48), f32x4.mul(scales, v128.load(from, 48))), 48);
      to += 64;
      from += 64;
    } while (to < last);
  }
}

/** Floats that are not negative have the order of their bits. */
export function scatterMax(y: usize, x: usize, pairs: usize, count: usize, width: usize): void {
  const size = width << 2;
  for (const end = pairs + (count << 3); pairs < end; pairs += 8) {
    const from = x + load<usize>(pairs, 4) * size;
    for (let to = y + load<usize>(pairs) * size, at: usize = 0; at < size; at += 32, to += 32) {
      v128.store(to, i32x4.max_s(v128.load(to), v128.load(from + at)));
      v128.store(to, i32x4.max_s(v128.load(to, 16), v128.load(from + at, 16)), 16);
    }
  }
}

/** Symmetric positions are full of ties, which share the gradient. `ties` has y's size, and is 0. */
export function scatterMaxBack(
  dx: usize,
  x: usize,
  y: usize,
  dy: usize,
  ties: usize,
  pairs: usize,
  count: usize,
  width: usize,
): void {
  const size = width << 2;
  const end = pairs + (count << 3);
  for (let pair = pairs; pair < end; pair += 8) {
    const from = x + load<usize>(pair, 4) * size;
    for (let row = load<usize>(pair) * size, at: usize = 0; at < size; at += 16, row += 16) {
      const reached = f32x4.eq(v128.load(y + row), v128.load(from + at));
      v128.store(ties + row, f32x4.add(v128.load(ties + row), v128.and(reached, f32x4.splat(1))));
    }
  }
  for (let pair = pairs; pair < end; pair += 8) {
    const from = load<usize>(pair, 4) * size;
    for (let row = load<usize>(pair) * size, at = from; at < from + size; at += 16, row += 16) {
      const share = f32x4.div(v128.load(dy + row), v128.load(ties + row));
      v128.store(
        dx + at,
        f32x4.add(v128.load(dx + at), v128.and(f32x4.eq(v128.load(y + row), v128.load(x + at)), share)),
      );
    }
  }
}

export function clear(y: usize, count: usize): void {
  memory.fill(y, 0, count << 2);
}

export function copy(y: usize, x: usize, count: usize): void {
  memory.copy(y, x, count << 2);
}

export function add(y: usize, x: usize, count: usize): void {
  for (let at: usize = 0; at < count << 2; at += 16)
    v128.store(y + at, f32x4.add(v128.load(y + at), v128.load(x + at)));
}

/** Every row of y becomes `row`. */
export function repeat(y: usize, row: usize, rows: usize, width: usize): void {
  const all = (rows * width) << 2;
  if (all > 0) memory.copy(y, row, width << 2);
  for (let done = width << 2; done < all; done <<= 1) memory.copy(y + done, y, min(done, all - done));
}

/** The row += every row of x. */
export function sumRows(row: usize, x: usize, rows: usize, width: usize): void {
  for (; rows > 0; rows--, x += width << 2) inline.always(add(row, x, width));
}

export function relu(y: usize, count: usize): void {
  for (const end = y + (count << 2); y < end; y += 16) v128.store(y, f32x4.pmax(v128.load(y), f32x4.splat(0)));
}

/** Writes dy where y, which left a ReLU, is above 0. */
export function reluBack(to: usize, dy: usize, y: usize, count: usize): void {
  for (let at: usize = 0; at < count << 2; at += 16) {
    v128.store(to + at, v128.and(v128.load(dy + at), f32x4.gt(v128.load(y + at), f32x4.splat(0))));
  }
}

export function scale(y: usize, x: usize, count: usize, factor: f32): void {
  for (let at: usize = 0; at < count << 2; at += 16)
    v128.store(y + at, f32x4.mul(v128.load(x + at), f32x4.splat(factor)));
}
