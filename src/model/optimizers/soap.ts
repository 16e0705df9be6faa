// SOAP (Vyas and others, 2024): Adam, in the eigenbases of the covariances of a gradient's rows and of its columns.

import { EPSILON } from '../optimizer.ts';
import { Matrix } from './matrix.ts';

const BETA_1 = 0.95;
const BETA_2 = 0.99;
/** The bases change slowly, so after the first steps they are refreshed only this often. */
const REFRESH_STEPS = 20;
/** The covariances only serve those refreshes, and every second gradient is enough for them. */
const COVARIANCE_STEPS = 2;
/** This share of the old basis keeps the new one at full rank. */
const OLD_SHARE = 1e-5;
const NEGLIGIBLE = 1e-25;

/** A matrix's state is its two moments, then the bases of its rows and columns, and then their covariances. */
function shapesOf(rows: number, columns: number): [number, number][] {
  const sides = [rows, columns, rows, columns].map((side): [number, number] => [side, side]);
  return [[rows, columns], [rows, columns], ...sides];
}

export function soapStateSize(rows: number, columns: number): number {
  return shapesOf(rows, columns).reduce((sum, [a, b]) => sum + a * b, 0);
}

/** One step of power iteration on the rows of a basis. Gives the new basis, largest first, and each row's old place. */
function refreshed(basis: Matrix, covariance: Matrix): { basis: Matrix; order: number[] } {
  const { heap, rows: side } = basis;
  const [product, next] = [basis.times(covariance), new Matrix(heap, side, side)];
  const rowOf = (matrix: Matrix, row: number): number => matrix.address + 4 * row * side;
  const sizes = Array.from({ length: side }, (_, row) => heap.simd.dot(rowOf(product, row), rowOf(basis, row), side));
  const order = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]);
  product.blend(1 / Math.max(NEGLIGIBLE, ...sizes), basis, OLD_SHARE);
  for (const [row, old] of order.entries()) heap.simd.copy(rowOf(next, row), rowOf(product, old), side);
  heap.simd.orthonormalise(next.address, side);
  return { basis: next, order };
}

/** Takes a gradient into `state`, which starts as zeros, and gives the direction of the step with this number. */
export function soapDirection(gradient: Matrix, state: Float32Array, step: number): Matrix {
  const { heap, rows, columns } = gradient;
  const parts: Float32Array[] = [];
  let end = 0;
  const shapes = shapesOf(rows, columns);
  for (const [a, b] of shapes) {
    parts.push(state.subarray(end, end + a * b));
    end += a * b;
  }
  const load = (part: number): Matrix => new Matrix(heap, ...shapes[part], parts[part]);
  const isNew = parts[2].every((each) => each === 0);
  if (isNew)
    for (const part of [2, 3]) for (let at = 0; at < parts[part].length; at += shapes[part][0] + 1) parts[part][at] = 1;

  // Both moments are kept in the bases.
  const [first, second, left, right] = [0, 1, 2, 3].map(load);
  const rotated = left.times(gradient).times(right.transposed());
  const unbiased = Math.sqrt(1 - BETA_2 ** step) / (1 - BETA_1 ** step);
  heap.simd.adam(rotated.address, first.address, second.address, rotated.size, BETA_1, BETA_2, EPSILON, unbiased);
  const rotatedBack = (matrix: Matrix): Matrix => left.transposed().times(matrix).times(right);
  const direction = rotatedBack(rotated);
  parts[0].set(first.floats);
  parts[1].set(second.floats);

  const isEarly = step < REFRESH_STEPS;
  if (!isEarly && step % COVARIANCE_STEPS !== 0) return direction;
  const [kept, transposed] = [BETA_2 ** COVARIANCE_STEPS, gradient.transposed()];
  const covariances = [gradient.times(transposed), transposed.times(gradient)].map((recent, side) => {
    const covariance = load(4 + side).blend(kept, recent, 1 - kept);
    heap.simd.flush(covariance.address, covariance.size, NEGLIGIBLE);
    parts[4 + side].set(covariance.floats);
    return covariance;
  });

  if (!isEarly && step % REFRESH_STEPS !== 0) return direction;
  const [down, across] = [refreshed(left, covariances[0]), refreshed(right, covariances[1])];
  parts[0].set(down.basis.times(rotatedBack(first)).times(across.basis.transposed()).floats);
  const squares = second.floats;
  for (const [row, oldRow] of down.order.entries()) {
    for (const [column, oldColumn] of across.order.entries())
      parts[1][row * columns + column] = squares[oldRow * columns + oldColumn];
  }
  parts[2].set(down.basis.floats);
  parts[3].set(across.basis.floats);
  return direction;
}
