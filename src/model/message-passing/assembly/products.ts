// Matrix products for the optimizers and for the weights' gradients. A layer's own product is `addTerms` in steps.ts.
// That has the same inner loop, but its eight sums stay in registers across terms, and no function can return eight.
// Matrices are stored row by row. Half of what leaves a ReLU is zero, but to skip those costs more than it saves.

/**
 * Adds to 1 or 4 vectors of four floats in each of two rows of y, which have `size` bytes as those of the matrix do.
 * The first row's factors lie `step` bytes apart from x on, and the second row's lie `next` bytes after them.
 */
function addBlock(
  vectors: usize,
  y: usize,
  x: usize,
  next: usize,
  step: usize,
  matrix: usize,
  inputs: usize,
  size: usize,
): void {
  let a = v128.load(y);
  let b = vectors > 1 ? v128.load(y, 16) : a;
  let c = vectors > 1 ? v128.load(y, 32) : a;
  let d = vectors > 1 ? v128.load(y, 48) : a;
  let e = v128.load(y + size);
  let f = vectors > 1 ? v128.load(y + size, 16) : a;
  let g = vectors > 1 ? v128.load(y + size, 32) : a;
  let h = vectors > 1 ? v128.load(y + size, 48) : a;
  for (const end = matrix + inputs * size; matrix < end; matrix += size, x += step) {
    const first = v128.load32_splat(x);
    const second = v128.load32_splat(x + next);
    let weights = v128.load(matrix);
    a = f32x4.add(a, f32x4.mul(first, weights));
    e = f32x4.add(e, f32x4.mul(second, weights));
    if (vectors === 1) continue;
    weights = v128.load(matrix, 16);
    b = f32x4.add(b, f32x4.mul(first, weights));
    f = f32x4.add(f, f32x4.mul(second, weights));
    weights = v128.load(matrix, 32);
    c = f32x4.add(c, f32x4.mul(first, weights));
    g = f32x4.add(g, f32x4.mul(second, weights));
    weights = v128.load(matrix, 48);
    d = f32x4.add(d, f32x4.mul(first, weights));
    h = f32x4.add(h, f32x4.mul(second, weights));
  }
  v128.store(y, a);
  v128.store(y + size, e);
  if (vectors === 1) return;
  v128.store(y, b, 16);
  v128.store(y, c, 32);
  v128.store(y, d, 48);
  v128.store(y + size, f, 16);
  v128.store(y + size, g, 32);
  v128.store(y + size, h, 48);
}

/** y += x times the matrix. In x, the rows lie `next` bytes apart and the columns `step`. */
function addProduct(
  y: usize,
  x: usize,
  next: usize,
  step: usize,
  matrix: usize,
  rows: usize,
  inputs: usize,
  outputs: usize,
): void {
  const size = outputs << 2;
  for (const end = y + rows * size; y < end; y += 2 * size, x += 2 * next) {
    let at: usize = 0;
    for (; at + 64 <= size; at += 64) inline.always(addBlock(4, y + at, x, next, step, matrix + at, inputs, size));
    for (; at < size; at += 16) inline.always(addBlock(1, y + at, x, next, step, matrix + at, inputs, size));
  }
}

/** y += x times the matrix. All sides are in floats, and multiples of 4. */
export function multiply(y: usize, x: usize, matrix: usize, rows: usize, inputs: usize, outputs: usize): void {
  addProduct(y, x, inputs << 2, 4, matrix, rows, inputs, outputs);
}

/** The matrix += the transpose of a, times b. Both have these rows, and widths that are multiples of 4. */
export function multiplyColumns(matrix: usize, a: usize, b: usize, rows: usize, widthA: usize, widthB: usize): void {
  inline.always(addProduct(matrix, a, 4, widthA << 2, b, widthA, rows, widthB));
}

/** In blocks of four by four. */
export function transpose(to: usize, from: usize, rows: usize, columns: usize): void {
  const down = columns << 2;
  const across = rows << 2;
  for (let row: usize = 0; row < rows; row += 4) {
    for (let column: usize = 0; column < columns; column += 4) {
      const source = from + row * down + (column << 2);
      const target = to + column * across + (row << 2);
      const a = v128.load(source);
      const b = v128.load(source + down);
      const c = v128.load(source + 2 * down);
      const d = v128.load(source + 3 * down);
      const topLeft = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
      const topRight = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
      const bottomLeft = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
      const bottomRight = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
      v128.store(target, v128.shuffle<f32>(topLeft, bottomLeft, 0, 1, 4, 5));
      v128.store(target + across, v128.shuffle<f32>(topLeft, bottomLeft, 2, 3, 6, 7));
      v128.store(target + 2 * across, v128.shuffle<f32>(topRight, bottomRight, 0, 1, 4, 5));
      v128.store(target + 3 * across, v128.shuffle<f32>(topRight, bottomRight, 2, 3, 6, 7));
    }
  }
}
