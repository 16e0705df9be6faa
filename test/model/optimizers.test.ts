import { Matrix as PlainMatrix, SingularValueDecomposition } from 'ml-matrix';
import { expect, test } from 'vitest';
import { createRandom, randomNormal } from '../../src/base/random.ts';
import { Heap } from '../../src/model/message-passing/simd.ts';
import { splitWeights } from '../../src/model/network.ts';
import { Matrix } from '../../src/model/optimizers/matrix.ts';
import { muonDirection } from '../../src/model/optimizers/muon.ts';
import { soapDirection, soapStateSize } from '../../src/model/optimizers/soap.ts';
import { untrainedModel } from '../support/models.ts';
import { plainOptimizer } from '../support/optimizer.ts';
import { largestDifference } from '../support/samples.ts';

const heap = new Heap();
const SETTINGS = { weightDecay: 0, gradientClip: 1, averagingSteps: 1 };

function noise(length, seed) {
  const random = createRandom(seed);
  return Float32Array.from({ length }, () => randomNormal(random));
}

test.each([
  [16, 48],
  [112, 16],
  [20, 36],
])("Muon's step for a %i by %i matrix has even singular values", (rows, columns) => {
  // One direction is far stronger than the others, as in a real gradient.
  const step = [
    ...muonDirection(
      new Matrix(
        heap,
        rows,
        columns,
        noise(rows * columns, 1).map((each) => each + 5),
      ),
    ).floats,
  ];
  const { diagonal } = new SingularValueDecomposition(PlainMatrix.from1DArray(rows, columns, step), {
    autoTranspose: true,
  });
  expect(Math.max(...diagonal) / Math.min(...diagonal)).toBeLessThan(2);
  expect(Math.hypot(...step) / Math.sqrt(step.length)).toBeCloseTo(0.2, 1);
});

test("SOAP's bases become the singular vectors of a steady gradient, and its step then ignores their values", () => {
  const [rows, columns] = [12, 8];
  const state = new Float32Array(soapStateSize(rows, columns));
  const [u, v] = [rows, columns].map((side) => {
    const square = PlainMatrix.from1DArray(side, side, [...noise(side * side, side)]);
    return new SingularValueDecomposition(square).leftSingularVectors.subMatrix(0, side - 1, 0, 2);
  });
  const gradient = Float32Array.from(
    u
      .mmul(PlainMatrix.diag([4, 1, 0.25]))
      .mmul(v.transpose())
      .to1DArray(),
  );
  let step = [];
  for (let number = 1; number <= 600; number++) {
    heap.release();
    step = [...soapDirection(new Matrix(heap, rows, columns, gradient), state, number).floats];
  }
  const alongThem = u
    .transpose()
    .mmul(PlainMatrix.from1DArray(rows, columns, step))
    .mmul(v);
  expect(largestDifference(alongThem.diag(), [1, 1, 1])).toBeLessThan(0.05);
});

test('AdamW takes the steps of its formula', () => {
  const { info, weights } = untrainedModel('standard', 'resnet', { depth: 1 });
  const optimizer = plainOptimizer(info.network, { ...SETTINGS, optimizer: 'adamw', gradientClip: 1e6 }, weights);
  const [first, second, wanted] = [weights.map(() => 0), weights.map(() => 0), weights.slice()];
  for (const step of [1, 2, 3]) {
    const gradient = noise(weights.length, step);
    optimizer.step(gradient.slice(), 1, 0.3);
    for (const [at, each] of gradient.entries()) {
      first[at] = 0.9 * first[at] + 0.1 * each;
      second[at] = 0.99 * second[at] + 0.01 * each ** 2;
      // The rate warms up over 30 steps.
      wanted[at] -= (0.01 * step * first[at]) / (1 - 0.9 ** step) / Math.sqrt(second[at] / (1 - 0.99 ** step));
    }
  }
  expect(largestDifference(optimizer.state.weights, wanted)).toBeLessThan(1e-3);
});

test.each([
  ['muon', 'relational', 'round1/cellTraits/matrix', ['cells/table', 'gives/matrix', 'gives/bias']],
  ['muon', 'pair', 'mix/0', ['mix/bias']],
  ['soap', 'gnn', 'heads/turns/matrix', ['traits/table', 'cells/bias', 'heads/turns/bias']],
  ['soap', 'resnet', 'value', ['stem/bias']],
])('%s, in %s, takes %s and leaves tables and biases to AdamW', (name, type, taken, left) => {
  const { info, weights } = untrainedModel('standard', type);
  const [adamw, other] = ['adamw', name].map((each) => {
    const optimizer = plainOptimizer(info.network, { ...SETTINGS, optimizer: each }, weights);
    for (const step of [1, 2]) optimizer.step(noise(weights.length, step), 1, 1);
    return splitWeights(info.network, optimizer.state.weights);
  });
  for (const part of left) expect(other.get(part), part).toEqual(adamw.get(part));
  expect(largestDifference(other.get(taken), adamw.get(taken))).toBeGreaterThan(1e-3);
});
