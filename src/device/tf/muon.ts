// Muon's step in TF.js.

import { matricesOf, NEWTON_SCHULZ, stepSize, TINY } from '../../model/muon.ts';
import { parametersOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { orthogonaliseAll } from '../webgpu/muon.ts';
import { flip, matrixProduct, onWasm, onWebGpu } from './fast-operations.ts';
import { joinTensors, splitTensor } from './runner.ts';
import * as tf from './tfjs.ts';
import { View } from './view.ts';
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
  (bench, { matrix }, { rows, columns }: { rows: number; columns: number }) => {
    const { parts } = bench;
    const [short, long, size] = [Math.min(rows, columns), Math.max(rows, columns), rows * columns];
    const result = bench.output([size]);
    const [x, flipped, next, gram, factor] = [size, size, size, short ** 2, short ** 2].map((floats) =>
      bench.scratch(floats),
    );
    const given = bench.addressOf(matrix);
    const floats = bench.floatsAt(given, size);
    let squares = 0;
    for (let at = 0; at < size; at++) squares += floats[at] * floats[at];
    parts.scale(next, given, size, 1 / (Math.sqrt(squares) + TINY));
    const scaled = bench.floatsAt(next, size);
    for (let at = 0; at < size; at++) if (Math.abs(scaled[at]) < NEGLIGIBLE) scaled[at] = 0;
    if (rows > columns) parts.transpose(x, next, rows, columns);
    else parts.copy(x, next, size);
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      parts.transpose(flipped, x, short, long);
      parts.clear(gram, short ** 2);
      parts.multiply(gram, x, flipped, short, long, short);
      parts.scale(factor, gram, short ** 2, B / C);
      parts.multiply(factor, gram, gram, short, short, short);
      parts.scale(next, x, size, A / C);
      parts.multiply(next, factor, x, short, short, long);
      parts.scale(x, next, size, C);
    }
    parts.scale(next, x, size, stepSize(rows, columns));
    if (rows > columns) parts.transpose(bench.addressOf(result), next, short, long);
    else parts.copy(bench.addressOf(result), next, size);
    return [result];
  },
);

/** From flat vectors: `otherwise`, with each matrix replaced by its orthogonalised momentum. Call it inside `tf.tidy`. */
export function muonDirection(network: NetworkSettings, momentum: tf.Tensor, otherwise: tf.Tensor): tf.Tensor {
  const [matrices, parameters] = [matricesOf(network), parametersOf(network)];
  if (onWebGpu() && matrices.length > 0) return orthogonaliseAll({ momentum, otherwise }, { matrices })[0];
  const [momenta, directions] = [splitTensor(parameters, momentum), splitTensor(parameters, otherwise)];
  for (const { name, rows, columns } of matrices) {
    const matrix = momenta.get(name) as View;
    const isFused = onWasm() && rows % 4 === 0 && columns % 4 === 0;
    const step = isFused
      ? orthogonalisedAtOnce({ matrix: matrix.stored }, { rows, columns })[0]
      : orthogonalised(matrix.rows);
    directions.set(name, new View(step));
  }
  return joinTensors(parameters, directions);
}
