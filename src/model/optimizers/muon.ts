// Muon (Jordan and others, 2024): a matrix steps along its momentum, with all singular values brought near 1.

import type { Matrix } from './matrix.ts';

/** The Newton-Schulz iteration is x = A x + (B g + C g g) x, where g is x times its transpose. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ITERATIONS = 5;
/** Gives a step the root mean square that AdamW's has, so that one rate suits both (Liu and others, 2025). */
const STEP_SIZE = 0.2;
const TINY = 1e-20;
/** Products of smaller shares than this, as those of a dead unit, would be subnormal floats, which are slow. */
const NEGLIGIBLE = 1e-8;

export function muonDirection(momentum: Matrix): Matrix {
  const { rows, columns, heap } = momentum;
  momentum.blend(1 / (Math.sqrt(momentum.squaredNorm()) + TINY));
  heap.simd.flush(momentum.address, momentum.size, NEGLIGIBLE);
  let x = rows > columns ? momentum.transposed() : momentum;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const gram = x.times(x.transposed());
    x = gram.times(gram).blend(C, gram, B).times(x).blend(1, x, A);
  }
  return (rows > columns ? x.transposed() : x).blend(STEP_SIZE * Math.sqrt(Math.max(rows, columns)));
}
