// Muon (Jordan and others, 2024): a matrix steps along its momentum, with all singular values brought near 1.

import type { Parameter } from '../../model/graph.ts';
import { sizeOf } from '../../model/graph.ts';
import { parametersOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { flip, matrixProduct, onWasm } from './fast-operations.ts';
import { joinTensors, splitTensor } from './runner.ts';
import * as tf from './tfjs.ts';
import { View } from './view.ts';
import { wasmOperation } from './wasm-operation.ts';

/** Thinner matrices, such as those of the heads, are left to AdamW. */
const LEAST_SIDE = 16;
/** Of the Newton-Schulz iteration x = a x + (b g + c g g) x, where g is x times its transpose. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ITERATIONS = 5;
const TINY = 1e-20;
/** Products of smaller shares than this, as those of a dead unit, would be subnormal floats, which are slow. */
const NEGLIGIBLE = 1e-8;
/** Gives a step the root mean square that AdamW's has, so that one rate suits both (Liu and others, 2025). */
const STEP_SIZE = 0.2;

/** The rows and columns of a parameter that Muon trains. A filter's rows are all that it reads. */
function matrixShapeOf({ shape, spread, isTable }: Parameter): [number, number] | undefined {
  const [rows, columns] = [sizeOf(shape.slice(0, -1)), shape[shape.length - 1]];
  return spread > 0 && !isTable && Math.min(rows, columns) >= LEAST_SIDE ? [rows, columns] : undefined;
}

function stepSize(rows: number, columns: number): number {
  return STEP_SIZE * Math.sqrt(Math.max(rows, columns));
}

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
  const [momenta, directions] = [splitTensor(network, momentum), splitTensor(network, otherwise)];
  for (const parameter of parametersOf(network)) {
    const [rows, columns] = matrixShapeOf(parameter) ?? [];
    if (!rows || !columns) continue;
    const matrix = momenta.get(parameter.name) as View;
    const isFused = onWasm() && rows % 4 === 0 && columns % 4 === 0;
    const step = isFused
      ? orthogonalisedAtOnce({ matrix: matrix.stored }, { rows, columns })[0]
      : orthogonalised(matrix.rows);
    directions.set(parameter.name, new View(step));
  }
  return joinTensors(network, directions);
}
