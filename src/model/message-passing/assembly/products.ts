// Matrix products for the optimizers and for the weights' gradients. A layer's own product is `addTerms` in steps.ts.
// Matrices are stored row by row. The products skip zeros, which half of what leaves a ReLU is.
import { nonZero16, nonZero32, settle, storeBlock } from '../../assembly/block';

/** For each bit i of `mask`: `vectors` vectors at `to` += the float at `scales + i * step` times those at `rows + i * stride`. */
function addRows(vectors: usize, to: usize, mask: u32, scales: usize, step: usize, rows: usize, stride: usize): void {
  let a = v128.load(to);
  let b = vectors > 1 ? v128.load(to, 16) : a;
  let c = vectors > 1 ? v128.load(to, 32) : a;
  let d = vectors > 1 ? v128.load(to, 48) : a;
  let e = vectors > 4 ? v128.load(to, 64) : a;
  let f = vectors > 4 ? v128.load(to, 80) : a;
  let g = vectors > 4 ? v128.load(to, 96) : a;
  let h = vectors > 4 ? v128.load(to, 112) : a;
  for (let left = mask; left; left &= left - 1) {
    const index = ctz(left) as usize;
    const scale = v128.load32_splat(scales + index * step);
    const row = rows + index * stride;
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
  if (vectors > 4) inline.always(storeBlock(to, a, b, c, d, e, f, g, h));
  else v128.store(to, a);
  if (vectors !== 4) return;
  v128.store(to, b, 16);
  v128.store(to, c, 32);
  v128.store(to, d, 48);
}

/** The same for a whole row of `size` bytes, which is also the stride. */
function addWholeRows(to: usize, mask: u32, scales: usize, step: usize, rows: usize, size: usize): void {
  let at: usize = 0;
  for (; at + 128 <= size; at += 128) inline.always(addRows(8, to + at, mask, scales, step, rows + at, size));
  for (; at + 64 <= size; at += 64) inline.always(addRows(4, to + at, mask, scales, step, rows + at, size));
  for (; at < size; at += 16) inline.always(addRows(1, to + at, mask, scales, step, rows + at, size));
}

/** y += x times the matrix. Widths are in floats, and multiples of 4. */
export function multiply(y: usize, x: usize, matrix: usize, rows: usize, inputs: usize, outputs: usize): void {
  const size = outputs << 2;
  for (; rows > 0; rows--, x += inputs << 2, y += size) {
    for (let first: usize = 0; first < inputs; ) {
      const from = x + (first << 2);
      const left = inputs - first;
      let mask: u32 = 15;
      if (left >= 32) mask = inline.always(nonZero32(from));
      else if (left >= 16) mask = inline.always(nonZero16(from));
      inline.always(addWholeRows(y, mask, from, 4, matrix + first * size, size));
      first += left >= 32 ? 32 : left >= 16 ? 16 : 4;
    }
  }
}

/** The matrix += the transpose of a, times b. It skips the zeros of a. */
export function multiplyColumns(matrix: usize, a: usize, b: usize, rows: usize, widthA: usize, widthB: usize): void {
  const sizeA = widthA << 2;
  const sizeB = widthB << 2;
  for (let first: usize = 0; first < rows; first += 32, a += sizeA << 5, b += sizeB << 5) {
    const last = a + (min(rows - first, 32) - 1) * sizeA;
    for (let column: usize = 0; column < sizeA; column += 16) {
      // For each of four columns, a bit for each row. A true comparison is -1.
      let masks = i32x4.splat(0);
      for (let at = last + column; at !== a + column - sizeA; at -= sizeA) {
        masks = i32x4.sub(i32x4.add(masks, masks), f32x4.ne(v128.load(at), f32x4.splat(0)));
      }
      for (let at = column; at < column + 16; at += 4) {
        inline.always(addWholeRows(matrix + (at >> 2) * sizeB, i32x4.extract_lane(masks, 0), a + at, sizeA, b, sizeB));
        masks = v128.shuffle<i32>(masks, masks, 1, 2, 3, 0);
      }
    }
  }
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
