// The loss of some samples and its gradients, in TF.js.

import { methodOf } from '../../methods/index.ts';
import type { ChancesTarget, Gradients, Losses, LossWeights, Target } from '../../model/loss.ts';
import { SAMPLE_WORDS, statesOf } from '../../model/sample.ts';
import type { Snapshot } from '../../model/settings.ts';
import { type Batch, type Batching, batchesOf } from './batches.ts';
import { type CrossEntropy, stockCrossEntropy } from './cross-entropy.ts';
import { readOnce } from './operations.ts';
import { type HeadTensors, joinTensors, parameterTensors, type Runner } from './runner.ts';
import { runnerOf } from './runners.ts';
import * as tf from './tfjs.ts';

const HEADS = ['policy', 'value', 'actionValues'] as const;

/** The target for a head that gives one value in place of three chances. */
function asValues({ weight, shares, counts }: ChancesTarget): Target {
  return { weight, values: counts.map((_, row) => shares[3 * row] - shares[3 * row + 2]), mask: counts };
}

function lossOf(head: tf.Tensor, given: Target, crossEntropy: CrossEntropy): tf.Tensor {
  const target = 'counts' in given && head.shape.at(-1) === 1 ? asValues(given) : given;
  if ('counts' in target) return crossEntropy(head, target);
  const error = tf.mul(tf.sub(head, tf.tensor(target.values, head.shape)), tf.tensor(target.mask, head.shape));
  return tf.sum(tf.mul(error, error));
}

/** Sums over some samples, left on the device: a flat vector, and the three losses. */
type GradientTensors = Record<keyof Gradients, tf.Tensor>;

export function lossesFrom([policy, value, actionValues]: Iterable<number>): Losses {
  return { policy, value, actionValues };
}

/** Call it inside `tf.tidy`. */
export function gradientTensors(
  runner: Runner,
  parameters: ReadonlyMap<string, tf.Tensor>,
  samples: Int32Array,
  lossWeights: LossWeights,
  batching: Batching,
): GradientTensors {
  const { network, crossEntropy = stockCrossEntropy } = runner;
  function ofBatch({ slots, records }: Batch): GradientTensors {
    const targets = methodOf(network).targetsOf(records, lossWeights);
    const kept: tf.Tensor[] = [];
    function totalLoss(heads: HeadTensors): tf.Scalar {
      const ofHeads = HEADS.map((name) =>
        heads[name] && targets[name] ? lossOf(heads[name], targets[name], crossEntropy) : tf.scalar(0),
      );
      // TF.js disposes of all else that is made while it differentiates.
      kept.push(...ofHeads.map((loss) => tf.keep(tf.clone(loss))));
      return tf.addN(HEADS.map((name, head) => tf.mul(ofHeads[head], targets[name]?.weight ?? 0)));
    }
    try {
      const gradients = runner.gradients({ parameters, states: statesOf(records), slots }, totalLoss);
      return { gradients: joinTensors(runner, gradients), losses: tf.stack(kept) };
    } finally {
      tf.dispose(kept);
    }
  }
  const parts = batchesOf(network, samples, SAMPLE_WORDS, batching).map((batch) => tf.tidy(() => ofBatch(batch)));
  return parts.reduce((a, b) => ({ gradients: tf.add(a.gradients, b.gradients), losses: tf.add(a.losses, b.losses) }));
}

/** Gives the same sums as numbers in this thread's memory. */
export async function graphGradients(
  { network, condition, weights }: Snapshot,
  samples: Int32Array,
  lossWeights: LossWeights,
  batching: Batching = 'split',
): Promise<Gradients> {
  const runner = await runnerOf(network, condition);
  const both = await readOnce(
    tf.tidy(() => {
      const parameters = parameterTensors(runner, weights);
      return tf.concat(Object.values(gradientTensors(runner, parameters, samples, lossWeights, batching)));
    }),
  );
  return { gradients: both.subarray(0, weights.length), losses: lossesFrom(both.subarray(weights.length)) };
}
