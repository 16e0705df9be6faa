// The Newton-Schulz iteration of Muon for all of a network's matrices, as one operation on WebGPU.

import { type Matrix, NEWTON_SCHULZ, stepSize, TINY } from '../../model/muon.ts';
import { BINDINGS, bitsOf, GROUP, webGpuOperation } from './operation.ts';

const { a, b, c, iterations } = NEWTON_SCHULZ;

// Five vectors of the weights' size lie one after another: the result, x, the next x, x's Gram matrix, and a factor.
const SHADER = /* wgsl */ `
alias Float = f32;

// A matrix with its short side first, which its strides may turn.
struct Item { at: u32, size: u32, short: u32, long: u32, shortStride: u32, longStride: u32, stepSize: f32 }
${BINDINGS}
var<workgroup> squares: array<f32, ${GROUP}>;

fn place(m: Item, vector: u32, i: u32, j: u32) -> u32 { return vector * m.size + m.at + i * m.shortStride + j * m.longStride; }

fn square(m: Item, vector: u32, i: u32, j: u32) -> u32 { return vector * m.size + m.at + i * m.short + j; }

@compute @workgroup_size(${GROUP}) fn normalise(@builtin(global_invocation_id) id: vec3u) {
  let m = items[id.z];
  let start = m.size + m.at;
  var own = 0.0;
  for (var at = id.x; at < m.short * m.long; at += ${GROUP}) { own += floats[start + at] * floats[start + at]; }
  squares[id.x] = own;
  workgroupBarrier();
  var total = 0.0;
  for (var at = 0; at < ${GROUP}; at++) { total += squares[at]; }
  for (var at = id.x; at < m.short * m.long; at += ${GROUP}) { floats[start + at] /= sqrt(total) + ${TINY}; }
}

// From here on, \`first\` is the vector that holds x.
@compute @workgroup_size(${GROUP}) fn gram(@builtin(global_invocation_id) id: vec3u) {
  let m = items[id.z];
  let i = id.x / m.short;
  let j = id.x % m.short;
  if (i >= m.short) { return; }
  var total = 0.0;
  for (var k = 0u; k < m.long; k++) { total += floats[place(m, first, i, k)] * floats[place(m, first, j, k)]; }
  floats[square(m, 3, i, j)] = total;
}

@compute @workgroup_size(${GROUP}) fn factor(@builtin(global_invocation_id) id: vec3u) {
  let m = items[id.z];
  let i = id.x / m.short;
  let j = id.x % m.short;
  if (i >= m.short) { return; }
  var total = 0.0;
  for (var k = 0u; k < m.short; k++) { total += floats[square(m, 3, i, k)] * floats[square(m, 3, k, j)]; }
  floats[square(m, 4, i, j)] = select(0.0, ${a}, i == j) + ${b} * floats[square(m, 3, i, j)] + ${c} * total;
}

@compute @workgroup_size(${GROUP}) fn advance(@builtin(global_invocation_id) id: vec3u) {
  let m = items[id.z];
  let i = id.x / m.long;
  let j = id.x % m.long;
  if (i >= m.short) { return; }
  var total = 0.0;
  for (var k = 0u; k < m.short; k++) { total += floats[square(m, 4, i, k)] * floats[place(m, first, k, j)]; }
  floats[place(m, 3 - first, i, j)] = total;
}

@compute @workgroup_size(${GROUP}) fn finish(@builtin(global_invocation_id) id: vec3u) {
  let m = items[id.z];
  if (id.x < m.short * m.long) { floats[m.at + id.x] = m.stepSize * floats[first * m.size + m.at + id.x]; }
}
`;

function itemsOf(matrices: readonly Matrix[], size: number): Uint32Array {
  return Uint32Array.from(
    matrices.flatMap(({ start, rows, columns }) => [
      start,
      size,
      ...(rows > columns ? [columns, rows, 1, columns] : [rows, columns, columns, 1]),
      bitsOf(stepSize(rows, columns)),
    ]),
  );
}

/** From flat vectors: `otherwise`, with each matrix replaced by its orthogonalised `momentum`. */
export const orthogonaliseAll = webGpuOperation(
  'QuartoZeroMuon',
  (gpu, { momentum, otherwise }, { matrices }: { matrices: readonly Matrix[] }) => {
    const [length] = momentum.shape;
    const threads = Math.max(...matrices.map(({ rows, columns }) => rows * columns));
    const ofAll = { threads, count: matrices.length };
    const tensor = gpu.output([length]);
    gpu.run({
      shader: SHADER,
      floats: 5 * length,
      words: new Uint32Array(),
      wordCount: 0,
      items: itemsOf(matrices, length),
      inputs: [otherwise, momentum].map((each, vector) => ({ tensor: each, at: vector * length, length })),
      calls: [
        { ...ofAll, entry: 'normalise', first: 1, threads: GROUP },
        ...Array.from({ length: iterations }, (_, iteration) =>
          ['gram', 'factor', 'advance'].map((entry) => ({ ...ofAll, entry, first: 1 + (iteration % 2) })),
        ).flat(),
        { ...ofAll, entry: 'finish', first: 1 + (iterations % 2) },
      ],
      outputs: [{ tensor, at: 0, length }],
    });
    return [tensor];
  },
);
