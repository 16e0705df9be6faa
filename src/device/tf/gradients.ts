// The loss of some samples and its gradients, in TF.js.

import { ILLEGAL_LOGIT } from '../../mcts/evaluator.ts';
import { methodOf } from '../../methods/index.ts';
import type { Gradients, Losses, LossWeights, Target } from '../../model/loss.ts';
import { SAMPLE_WORDS, statesOf } from '../../model/sample.ts';
import type { Snapshot } from '../../model/settings.ts';
import { type Batch, type Batching, batchesOf } from './batches.ts';
import { readOnce } from './operations.ts';
import { joinTensors, partsOf, type Runner, softmax, splitTensor } from './runner.ts';
import { runnerOf } from './runners.ts';
import * as tf from './tfjs.ts';

/** Stands for 0 under a logarithm. */
const TINY = 1e-30;

/** A head's loss, and the gradient of `weight` times that. Written out, since TF.js's own takes four times the calls. */
interface HeadLoss {
  readonly loss: tf.Tensor;
  readonly gradient?: tf.Tensor;
}

/** For a head that gives one value in place of three chances. */
function asValues({ weight, shares, counts }: Extract<Target, { counts: unknown }>): Target {
  return { weight, values: counts.map((_, row) => shares[3 * row] - shares[3 * row + 2]), mask: counts };
}

function lossOf(head: tf.Tensor, given: Target): HeadLoss {
  const target = 'counts' in given && head.shape.at(-1) === 1 ? asValues(given) : given;
  const like = (numbers: Float32Array): tf.Tensor => tf.tensor(numbers, head.shape);
  const { weight, mask } = target;
  if ('values' in target) {
    const error = tf.mul(tf.sub(head, like(target.values)), like(target.mask));
    return { loss: tf.sum(tf.mul(error, error)), gradient: weight === 0 ? undefined : tf.mul(error, 2 * weight) };
  }
  const logits = mask ? tf.add(tf.mul(head, like(mask)), like(mask.map((each) => (each ? 0 : ILLEGAL_LOGIT)))) : head;
  const [chances, shares] = [softmax(logits), like(target.shares)];
  const gradient = tf.sub(tf.mul(chances, tf.tensor(target.counts, logits.shape.with(-1, 1))), shares);
  const loss = tf.neg(tf.sum(tf.mul(shares, tf.log(tf.add(chances, TINY)))));
  return { loss, gradient: weight === 1 ? gradient : tf.mul(gradient, weight) };
}

/** Sums over some samples, left on the device: a flat vector, and the three losses. */
export type GradientTensors = Record<keyof Gradients, tf.Tensor>;

export function lossesFrom([policy, value, actionValues]: Float32Array): Losses {
  return { policy, value, actionValues };
}

/** Call it inside `tf.tidy`. */
export function gradientTensors(
  runner: Runner,
  weights: tf.Tensor,
  samples: Int32Array,
  lossWeights: LossWeights,
  batching: Batching,
): GradientTensors {
  const { network } = runner;
  function ofBatch({ slots, records }: Batch): GradientTensors {
    const inputs = { parameters: splitTensor(partsOf(runner), weights), states: statesOf(records), slots };
    const kept: tf.Tensor[] = [];
    try {
      const gradients = runner.gradients(inputs, (heads) => {
        const targets = methodOf(network).targetsOf(records, lossWeights);
        const [policy, value, actionValues] = (['policy', 'value', 'actionValues'] as const).map(
          (name) => heads[name] && targets[name] && lossOf(heads[name], targets[name]),
        );
        // TF.js disposes of all else that is made while it differentiates.
        kept.push(tf.keep(tf.stack([policy, value, actionValues].map((head) => head?.loss ?? tf.scalar(0)))));
        return { policy: policy?.gradient, value: value?.gradient, actionValues: actionValues?.gradient };
      });
      return { gradients: joinTensors(partsOf(runner), gradients), losses: tf.clone(kept[0]) };
    } finally {
      tf.dispose(kept);
    }
  }
  const batches = batchesOf(network, samples, SAMPLE_WORDS, batching);
  const parts = batches.map((batch) => tf.tidy(() => ofBatch(batch)));
  return parts.reduce((a, b) => ({ gradients: tf.add(a.gradients, b.gradients), losses: tf.add(a.losses, b.losses) }));
}

/** The same, from weights and to numbers in this thread's memory. */
export async function graphGradients(
  { network, condition, weights }: Snapshot,
  samples: Int32Array,
  lossWeights: LossWeights,
  batching: Batching = 'split',
): Promise<Gradients> {
  const runner = await runnerOf(network, condition);
  const sums = tf.tidy(() => gradientTensors(runner, tf.tensor(weights), samples, lossWeights, batching));
  const [gradients, losses] = await Promise.all([readOnce(sums.gradients), readOnce(sums.losses)]);
  return { gradients, losses: lossesFrom(losses) };
}
