// Small dense matrices in a heap, for the optimizers that treat a layer's weights as one matrix.

import type { Heap } from '../message-passing/simd.ts';

/** The SIMD code takes four floats at a time, so a side is padded with zeros to a multiple of that. */
export function paddedLength(length: number): number {
  return 4 * Math.ceil(length / 4);
}

export class Matrix {
  readonly size: number;
  readonly address: number;

  /** It starts as zeros, or as a copy of `numbers`, whose rows may be shorter and fewer than its own. */
  constructor(
    readonly heap: Heap,
    readonly rows: number,
    readonly columns: number,
    numbers?: Float32Array,
    rowLength = columns,
  ) {
    this.size = rows * columns;
    this.address = heap.borrow(this.size);
    if (numbers?.length !== this.size) heap.simd.clear(this.address, this.size);
    if (numbers) copyRows(this.floats, columns, numbers, rowLength, numbers.length / rowLength);
  }

  /** The view holds until the next matrix is made. */
  get floats(): Float32Array {
    return this.heap.floats(this.address, this.size);
  }

  times(other: Matrix): Matrix {
    const product = new Matrix(this.heap, this.rows, other.columns);
    this.heap.simd.multiply(product.address, this.address, other.address, this.rows, this.columns, other.columns);
    return product;
  }

  transposed(): Matrix {
    const result = new Matrix(this.heap, this.columns, this.rows);
    this.heap.simd.transpose(result.address, this.address, this.rows, this.columns);
    return result;
  }

  /** In place, it becomes `own` times itself plus `share` times the other. */
  blend(own: number, other: Matrix = this, share = 0): this {
    this.heap.simd.blend(this.address, other.address, this.size, own, share);
    return this;
  }

  squaredNorm(): number {
    return this.heap.simd.dot(this.address, this.address, this.size);
  }
}

/** Copies rows between two layouts, as far as the shorter rows go. */
export function copyRows(
  to: Float32Array,
  toLength: number,
  from: Float32Array,
  fromLength: number,
  rows: number,
): void {
  if (toLength === fromLength) to.set(from.subarray(0, rows * fromLength));
  else {
    const length = Math.min(toLength, fromLength);
    for (let row = 0; row < rows; row++)
      to.set(from.subarray(row * fromLength, row * fromLength + length), row * toLength);
  }
}
