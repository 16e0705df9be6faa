// The cross-entropy of a head's logits against its target, summed over the batch: in stock operations, and fused on wasm.

import { ILLEGAL_LOGIT } from '../../mcts/evaluator.ts';
import type { ChancesTarget } from '../../model/loss.ts';
import { softmaxOfThree } from '../webgpu/chances.ts';
import { onWebGpu, ownOperation, withGradient } from './operations.ts';
import * as tf from './tfjs.ts';
import { numbersOf, outputOf } from './wasm-tensors.ts';

/** Stands for 0 under a logarithm. */
const TINY = 1e-30;
const CROSS_ENTROPY = 'QuartoZeroCrossEntropy';

export type CrossEntropy = (logits: tf.Tensor, target: ChancesTarget) => tf.Tensor;

/** The softmax over the last axis of a head. TF.js cannot differentiate it. */
export function softmax(logits: tf.Tensor): tf.Tensor {
  return onWebGpu() && logits.shape.at(-1) === 3 ? softmaxOfThree({ logits }, {})[0] : tf.softmax(logits);
}

/** Its gradient is written out, since TF.js's own takes four times the calls. */
export const stockCrossEntropy: CrossEntropy = (head, { shares, counts, mask }) => {
  const like = (numbers: Float32Array): tf.Tensor => tf.tensor(numbers, head.shape);
  const chancesOf = (logits: tf.Tensor): tf.Tensor =>
    softmax(mask ? tf.add(tf.mul(logits, like(mask)), like(mask.map((each) => (each ? 0 : ILLEGAL_LOGIT)))) : logits);
  return withGradient(
    [head],
    () => tf.neg(tf.sum(tf.mul(like(shares), tf.log(tf.add(chancesOf(head), TINY))))),
    (dy, [logits]) => {
      const expected = tf.mul(chancesOf(logits), tf.tensor(counts, logits.shape.with(-1, 1)));
      return [tf.mul(tf.sub(expected, like(shares)), dy)];
    },
  );
};

/** Gives the loss and its gradient. Most actions of a sample have no target, and it skips those. */
const crossEntropyOnWasm = ownOperation('wasm', CROSS_ENTROPY, (inputs, { target }: { target: ChancesTarget }) => {
  const { shares, counts, mask } = target;
  const outputs = [outputOf([]), outputOf((inputs.logits as tf.TensorInfo).shape)];
  const [logits, gradient] = [numbersOf(inputs.logits), numbersOf(outputs[1]).fill(0)];
  const width = logits.length / counts.length;
  let loss = 0;
  for (let row = 0, first = 0; row < counts.length; row++, first += width) {
    if (counts[row] === 0) continue;
    let [top, total] = [Number.NEGATIVE_INFINITY, 0];
    for (let at = first; at < first + width; at++) if (!mask || mask[at]) top = Math.max(top, logits[at]);
    for (let at = first; at < first + width; at++) {
      if (mask && !mask[at]) continue;
      gradient[at] = Math.exp(logits[at] - top);
      total += gradient[at];
    }
    loss += counts[row] * (top + Math.log(total));
    for (let at = first; at < first + width; at++) {
      if (shares[at] > 0) loss -= shares[at] * logits[at];
      gradient[at] = (counts[row] * gradient[at]) / total - shares[at];
    }
  }
  numbersOf(outputs[0])[0] = loss;
  return outputs;
});

tf.registerGradient({
  kernelName: CROSS_ENTROPY,
  outputsToSave: [false, true],
  gradFunc: (dy, [gradient]) => ({ logits: () => tf.mul(gradient, (dy as tf.Tensor[])[0]) }),
});

export const fusedCrossEntropy: CrossEntropy = (logits, target) => crossEntropyOnWasm({ logits }, { target })[0];
