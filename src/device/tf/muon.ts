// Muon's step in TF.js.

import { matricesOf, NEWTON_SCHULZ, stepSize, TINY } from '../../model/muon.ts';
import { parametersOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { orthogonaliseAll } from '../webgpu/muon.ts';
import { flip, matrixProduct, onWasm, onWebGpu } from './operations.ts';
import { joinTensors, splitTensor } from './runner.ts';
import * as tf from './tfjs.ts';
import { wasmOperation } from './wasm-operation.ts';

const { a: A, b: B, c: C, iterations: ITERATIONS } = NEWTON_SCHULZ;
/** Products of smaller shares than this, as those of a dead unit, would be subnormal floats, which are slow. */
const NEGLIGIBLE = 1e-8;

/** Of a matrix, in stock operations. */
export function orthogonalised(matrix: tf.Tensor): tf.Tensor {
  const [rows, columns] = matrix.shape;
  let x = tf.div(rows > columns ? flip(matrix) : matrix, tf.add(tf.sqrt(tf.sum(tf.mul(matrix, matrix))), TINY));
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const gram = matrixProduct(x, x, 'second');
    x = tf.add(tf.mul(x, A), matrixProduct(tf.add(tf.mul(gram, B), tf.mul(matrixProduct(gram, gram), C)), x));
  }
  return tf.mul(rows > columns ? flip(x) : x, stepSize(rows, columns));
}

/** The same as one operation on wasm, for sides that are multiples of 4. */
export const orthogonalisedAtOnce = wasmOperation(
  'QuartoZeroOrthogonalised',
  (heap, { matrix }, { rows, columns }: { rows: number; columns: number }) => {
    const { simd } = heap;
    const [short, long, size] = [Math.min(rows, columns), Math.max(rows, columns), rows * columns];
    const result = heap.output([size]);
    const [x, flipped, next, gram, factor] = [size, size, size, short ** 2, short ** 2].map((floats) =>
      heap.scratch(floats),
    );
    const given = heap.addressOf(matrix);
    const floats = heap.floatsAt(given, size);
    let squares = 0;
    for (let at = 0; at < size; at++) squares += floats[at] * floats[at];
    simd.scale(next, given, size, 1 / (Math.sqrt(squares) + TINY));
    const scaled = heap.floatsAt(next, size);
    for (let at = 0; at < size; at++) if (Math.abs(scaled[at]) < NEGLIGIBLE) scaled[at] = 0;
    if (rows > columns) simd.transpose(x, next, rows, columns);
    else simd.copy(x, next, size);
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      simd.transpose(flipped, x, short, long);
      simd.clear(gram, short ** 2);
      simd.multiply(gram, x, flipped, short, long, short);
      simd.scale(factor, gram, short ** 2, B / C);
      simd.multiply(factor, gram, gram, short, short, short);
      simd.scale(next, x, size, A / C);
      simd.multiply(next, factor, x, short, short, long);
      simd.scale(x, next, size, C);
    }
    simd.scale(next, x, size, stepSize(rows, columns));
    if (rows > columns) simd.transpose(heap.addressOf(result), next, short, long);
    else simd.copy(heap.addressOf(result), next, size);
    return [result];
  },
);

/** From flat vectors: `otherwise`, with each matrix replaced by its orthogonalised momentum. Call it inside `tf.tidy`. */
export function muonDirection(network: NetworkSettings, momentum: tf.Tensor, otherwise: tf.Tensor): tf.Tensor {
  const [matrices, parameters] = [matricesOf(network), parametersOf(network)];
  if (onWebGpu() && matrices.length > 0) return orthogonaliseAll({ momentum, otherwise }, { matrices })[0];
  const [momenta, directions] = [splitTensor(parameters, momentum), splitTensor(parameters, otherwise)];
  for (const { name, rows, columns } of matrices) {
    const matrix = momenta.get(name) as tf.Tensor;
    const isFused = onWasm() && rows % 4 === 0 && columns % 4 === 0;
    const step = isFused
      ? orthogonalisedAtOnce({ matrix }, { rows, columns })[0]
      : orthogonalised(tf.reshape(matrix, [rows, columns]));
    directions.set(name, step);
  }
  return joinTensors(parameters, directions);
}
