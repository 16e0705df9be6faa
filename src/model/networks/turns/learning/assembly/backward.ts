// The gradients of ../../assembly/layers.ts, for one position.
import { addRow, addScaledRow, BLOCK, nonZero32 } from '../../../../assembly/block';
import { depth, dot, embeddingBytes, matrixBytes, OUTCOMES, rowSize, STAGES, weights } from '../../assembly/layers';

/** The bytes of the layers that follow the embedding. */
export function layersBytes(): usize {
  return STAGES * (matrixBytes(rowSize) + (depth - 1) * matrixBytes(BLOCK) + (depth + OUTCOMES) * BLOCK);
}

/** Adds to the matrix's gradient, and writes that of `x`, which left a ReLU. */
function denseBack(dx: usize, x: usize, inputBytes: usize, dy: usize, matrix: usize, gradient: usize): void {
  for (let first: usize = 0; first < inputBytes; first += BLOCK) {
    for (let at: usize = 0; at < BLOCK; at += 16) v128.store(dx + first + at, f32x4.splat(0));
    for (let left = inline.always(nonZero32(x + first)); left; left &= left - 1) {
      const input = first + ((ctz(left) as usize) << 2);
      const row = (input >> 2) * BLOCK;
      v128.store32_lane(dx + input, inline.always(dot(dy, matrix + row)), 0);
      inline.always(addScaledRow(gradient + row, dy, load<f32>(x + input), BLOCK));
    }
  }
}

/**
 * From the gradient of the logits, adds those of the layers to `gradients`, and writes that of the embedding's sum
 * to `dSum`. `spare` has room for the gradient of each hidden layer.
 */
export function backward(
  dSum: usize,
  gradients: usize,
  activations: usize,
  spare: usize,
  dLogits: v128,
  stage: usize,
): void {
  const layers = weights + embeddingBytes;
  let layer = layersBytes() - STAGES * OUTCOMES * BLOCK;
  let y = activations + rowSize + (depth - 1) * BLOCK;
  let dy = spare;
  const head = layer + stage * OUTCOMES * BLOCK;
  const dWin = v128.shuffle<f32>(dLogits, dLogits, 0, 0, 0, 0);
  const dDraw = v128.shuffle<f32>(dLogits, dLogits, 1, 1, 1, 1);
  const dLoss = v128.shuffle<f32>(dLogits, dLogits, 2, 2, 2, 2);
  for (let at: usize = 0; at < BLOCK; at += 16) {
    const hidden = v128.load(y + at);
    const from = layers + head + at;
    const to = gradients + head + at;
    v128.store(to, f32x4.add(v128.load(to), f32x4.mul(dWin, hidden)));
    v128.store(to, f32x4.add(v128.load(to, BLOCK), f32x4.mul(dDraw, hidden)), BLOCK);
    v128.store(to, f32x4.add(v128.load(to, 2 * BLOCK), f32x4.mul(dLoss, hidden)), 2 * BLOCK);
    const decided = f32x4.add(f32x4.mul(dWin, v128.load(from)), f32x4.mul(dLoss, v128.load(from, 2 * BLOCK)));
    const sum = f32x4.add(decided, f32x4.mul(dDraw, v128.load(from, BLOCK)));
    v128.store(dy + at, v128.and(sum, f32x4.gt(hidden, f32x4.splat(0))));
  }
  for (let index = depth; index > 0; index--, dy += BLOCK) {
    const inputBytes = index > 1 ? BLOCK : rowSize;
    const biases = layer - STAGES * BLOCK;
    layer = biases - STAGES * matrixBytes(inputBytes);
    y -= inputBytes;
    const matrix = layer + stage * matrixBytes(inputBytes);
    addRow(gradients + biases + stage * BLOCK, dy, BLOCK);
    denseBack(index > 1 ? dy + BLOCK : dSum, y, inputBytes, dy, layers + matrix, gradients + matrix);
  }
}
