import { sum } from '../statistics.ts';

export type Matrix = readonly (readonly number[])[];

export function dot(a: readonly number[], b: readonly number[]): number {
  return sum(a.map((value, index) => value * b[index]));
}

export function times(matrix: Matrix, vector: readonly number[]): number[] {
  return matrix.map((row) => dot(row, vector));
}

/** By Gauss-Jordan elimination. The matrix is positive definite, so no pivot is 0. */
export function inverse(matrix: Matrix): Matrix {
  const rows = matrix.map((row, index) => [...row, ...row.map((_, column) => Number(column === index))]);
  for (const step of rows.keys()) {
    const pivot = rows[step].map((value) => value / rows[step][step]);
    for (const [index, row] of rows.entries()) {
      rows[index] = index === step ? pivot : row.map((value, column) => value - row[step] * pivot[column]);
    }
  }
  return rows.map((row) => row.slice(matrix.length));
}
