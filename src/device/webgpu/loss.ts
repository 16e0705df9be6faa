// The cross-entropy of a piece's heads against the rows of its targets, as a registered operation with a gradient.

import { HEAD_WIDTH } from '../../model/message-passing/layer.ts';
import * as tf from '../tf/tfjs.ts';
import { BINDINGS, GROUP, webGpuOperation } from './operation.ts';
import { HEAD_SHIFT, LOSSES, type Piece, type TrainingPart } from './parts.ts';

const CROSS_ENTROPY = 'QuartoZeroCrossEntropyShader';

// The floats are the logits, their gradient, and then for each position its three losses and their weighted sum.
const SHADER = /* wgsl */ `
alias Float = f32;
// An item is a slice of a part. The numbers in \`heads\` turn the part's places into those of the piece.
struct Item { targets: u32, start: u32, positions: u32, shift: u32, logits: u32, heads: array<u32, 3> }
${BINDINGS}
fn floatAt(word: u32) -> f32 { return bitcast<f32>(words[word]); }

fn placeOf(slice: u32, name: u32) -> u32 {
  return items[slice].heads[(name >> ${HEAD_SHIFT}) - 1] + (name & ${2 ** HEAD_SHIFT - 1});
}

fn logitOf(slice: u32, name: u32) -> f32 {
  if (name == 0) { return 0; }
  return floats[placeOf(slice, name)];
}

// A thread takes all rows of a position, since several of them may name one logit.
@compute @workgroup_size(${GROUP}) fn crossEntropy(@builtin(global_invocation_id) id: vec3u) {
  let slice = items[id.z];
  if (id.x >= slice.positions) { return; }
  let position = slice.start + id.x;
  let last = slice.targets + words[slice.targets + ${LOSSES} + position + 1];
  var losses = vec4f();
  for (var row = slice.targets + words[slice.targets + ${LOSSES} + position]; row < last; row += words[row] / 4) {
    let end = row + words[row] / 4;
    let weight = floatAt(slice.targets + words[row] % 4);
    let count = floatAt(row + 1);
    var top = logitOf(id.z, words[row + 2]);
    for (var at = row + 4; at < end; at += 2) { top = max(top, logitOf(id.z, words[at])); }
    var total = 0.0;
    for (var at = row + 2; at < end; at += 2) { total += exp(logitOf(id.z, words[at]) - top); }
    var loss = count * log(total);
    for (var at = row + 2; at < end; at += 2) {
      let logit = logitOf(id.z, words[at]) - top;
      loss -= floatAt(at + 1) * logit;
      if (words[at] == 0) { continue; }
      floats[slice.logits + placeOf(id.z, words[at])] += weight * (count * exp(logit) / total - floatAt(at + 1));
    }
    losses += loss * vec4f(vec3f(vec3u(words[row] % 4) == vec3u(0, 1, 2)), weight);
  }
  for (var each = 0u; each < 4; each++) { floats[2 * slice.logits + 4 * (position + slice.shift) + each] = losses[each]; }
}

// Four threads add the losses of \`first\` positions to those of the first.
@compute @workgroup_size(${GROUP}) fn addLosses(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= 4) { return; }
  let at = 2 * items[0].logits + id.x;
  var total = 0.0;
  for (var position = 0u; position < first; position++) { total += floats[at + 4 * position]; }
  floats[at] = total;
}
`;

interface Targets {
  readonly piece: Piece<TrainingPart>;
  /** Each head's kind as a number in KINDS, and its place among the logits. */
  readonly heads: readonly { readonly kind: number; readonly start: number }[];
}

/** Gives the weighted sum of the losses, its gradient, and the three losses. */
export const crossEntropy = webGpuOperation(CROSS_ENTROPY, (gpu, { logits }, { piece, heads }: Targets) => {
  const [length] = logits.shape;
  const [total, gradient, losses] = [[], [length], [LOSSES]].map((shape) => gpu.output(shape));
  const items: number[] = [];
  let wordCount = 0;
  for (const [index, { part, from, to }] of piece.slices.entries()) {
    const shifts = piece.shifts[index];
    const places = heads.map(({ kind, start }) => start + HEAD_WIDTH * shifts[kind]);
    items.push(wordCount, from, to - from, shifts[0], length, ...places);
    wordCount += part.targets.length;
  }
  const threads = Math.max(...piece.slices.map(({ from, to }) => to - from));
  gpu.run({
    shader: SHADER,
    floats: 2 * length + 4 * piece.positions,
    words: piece.slices.map(({ part }) => part.targets),
    wordCount,
    items: Uint32Array.from(items),
    zeros: { at: length, length },
    inputs: [{ tensor: logits, at: 0, length }],
    calls: [
      { entry: 'crossEntropy', first: 0, threads, count: piece.slices.length },
      { entry: 'addLosses', first: piece.positions, threads: 4 },
    ],
    outputs: [
      { tensor: gradient, at: length, length },
      { tensor: losses, at: 2 * length, length: LOSSES },
      { tensor: total, at: 2 * length + LOSSES, length: 1 },
    ],
  });
  return [total, gradient, losses];
});

tf.registerGradient({
  kernelName: CROSS_ENTROPY,
  outputsToSave: [false, true, false],
  gradFunc: (dy, [gradient]) => ({ logits: () => tf.mul(gradient, (dy as tf.Tensor[])[0]) }),
});
