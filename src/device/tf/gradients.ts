// The loss of some samples and its gradients, in TF.js.

import { bytesOf } from '../../base/bytes.ts';
import { packedHand } from '../../env/packed.ts';
import { ACTIONS, NONE, PLACE } from '../../env/position.ts';
import { ILLEGAL_LOGIT } from '../../mcts/evaluator.ts';
import type { Gradients, Losses, LossWeights } from '../../model/loss.ts';
import { scoresTurns, type Weighted } from '../../model/network.ts';
import {
  ACTION_VALUE_TARGET,
  actionValueOf,
  POLICY_TARGET,
  SAMPLE_BYTES,
  SAMPLE_WORDS,
  statesOf,
  VALUE_TARGET,
} from '../../model/sample.ts';
import { writeShares } from '../../model/sample-rows.ts';
import { type Batch, type Batching, batchesOf, legalMasks } from './batches.ts';
import { type Heads, joinTensors, type Runner, runnerOf, splitTensor } from './runner.ts';
import * as tf from './tfjs.ts';

/** Stands for 0 under a logarithm. */
const TINY = 1e-30;

/** A row of probabilities for each sample, and each row's sum: 1, or 0 where there is nothing to learn. */
class Shares {
  readonly values: Float32Array;
  readonly sums: Float32Array;

  constructor(
    count: number,
    readonly width: number,
  ) {
    [this.values, this.sums] = [new Float32Array(count * width), new Float32Array(count)];
  }

  write(row: number, first: number, bytes: Uint8Array): void {
    this.sums[row] = Number(writeShares(this.values, row * this.width + first, bytes));
  }
}

interface Targets {
  readonly policy: Shares;
  readonly value: Shares;
  readonly actionValues: Float32Array;
  /** 1 for the action values that are given. */
  readonly known: Float32Array;
}

/** A score is trained only where a piece is to be given. */
function targetsOf(samples: Int32Array, ofScore: boolean): Targets {
  const count = samples.length / SAMPLE_WORDS;
  const [policy, value] = [new Shares(count, ACTIONS), new Shares(count, 3)];
  const [actionValues, known] = [new Float32Array(count * ACTIONS), new Float32Array(count * ACTIONS)];
  const all = bytesOf(samples);
  for (let row = 0; row < count; row++) {
    const bytes = all.subarray(row * SAMPLE_BYTES);
    const giving = packedHand(samples, row * SAMPLE_WORDS) === NONE;
    const half = giving ? 0 : PLACE;
    policy.write(row, half, bytes.subarray(POLICY_TARGET, POLICY_TARGET + 16));
    if (giving || !ofScore) value.write(row, 0, bytes.subarray(VALUE_TARGET, VALUE_TARGET + 3));
    for (let choice = 0; choice < 16; choice++) {
      const code = bytes[ACTION_VALUE_TARGET + choice];
      actionValues[row * ACTIONS + half + choice] = actionValueOf(code);
      known[row * ACTIONS + half + choice] = code === 0 ? 0 : 1;
    }
  }
  return { policy, value, actionValues, known };
}

/** A head's loss, and the gradient of `weight` times that. Written out, since TF.js's own takes four times the calls. */
interface HeadLoss {
  readonly loss: tf.Tensor;
  readonly gradient?: tf.Tensor;
}

function crossEntropy(logits: tf.Tensor, { values, sums }: Shares, weight: number): HeadLoss {
  const [chances, targets] = [tf.softmax(logits), tf.tensor(values, logits.shape)];
  const gradient = tf.sub(tf.mul(chances, tf.tensor(sums, [sums.length, 1])), targets);
  const loss = tf.neg(tf.sum(tf.mul(targets, tf.log(tf.add(chances, TINY)))));
  return { loss, gradient: weight === 1 ? gradient : tf.mul(gradient, weight) };
}

function squaredError(found: tf.Tensor, { actionValues, known }: Targets, weight: number): HeadLoss {
  const error = tf.mul(tf.sub(found, tf.tensor(actionValues, found.shape)), tf.tensor(known, found.shape));
  return { loss: tf.sum(tf.mul(error, error)), gradient: weight === 0 ? undefined : tf.mul(error, 2 * weight) };
}

/** Of the policy, the value and the action values, from the heads that `Runner.gradients` gives. */
function lossesOf(heads: Heads, samples: Int32Array, weights: LossWeights): Partial<Record<keyof Losses, HeadLoss>> {
  const targets = targetsOf(samples, !heads.policy);
  const legal = new Float32Array(legalMasks(statesOf(samples)));
  const masked = (logits: tf.Tensor): tf.Tensor =>
    tf.add(
      tf.mul(logits, tf.tensor(legal, logits.shape)),
      tf.tensor(
        legal.map((each) => (each ? 0 : ILLEGAL_LOGIT)),
        logits.shape,
      ),
    );
  return {
    policy: heads.policy && crossEntropy(masked(heads.policy), targets.policy, 1),
    value: heads.value && crossEntropy(heads.value, targets.value, weights.value),
    actionValues: heads.actionValues && squaredError(heads.actionValues, targets, weights.actionValues),
  };
}

export function lossesFrom([policy, value, actionValues]: Float32Array): Losses {
  return { policy, value, actionValues };
}

/** Sums over the samples, left on the device: a flat vector, and the three losses. Call it inside `tf.tidy`. */
export function gradientTensors(
  runner: Runner,
  weights: tf.Tensor,
  samples: Int32Array,
  lossWeights: LossWeights,
  batching: Batching,
): Record<keyof Gradients, tf.Tensor> {
  const { network } = runner;
  function ofBatch({ slots, records }: Batch): Record<keyof Gradients, tf.Tensor> {
    const inputs = { parameters: splitTensor(network, weights), states: statesOf(records), slots };
    const kept: tf.Tensor[] = [];
    try {
      const gradients = runner.gradients(inputs, (heads) => {
        const { policy, value, actionValues } = lossesOf(heads, records, lossWeights);
        // TF.js disposes of all else that is made while it differentiates.
        kept.push(tf.keep(tf.stack([policy, value, actionValues].map((head) => head?.loss ?? tf.scalar(0)))));
        return { policy: policy?.gradient, value: value?.gradient, actionValues: actionValues?.gradient };
      });
      return { gradients: joinTensors(network, gradients), losses: tf.clone(kept[0]) };
    } finally {
      tf.dispose(kept);
    }
  }
  // A score needs no slots.
  const batches = batchesOf(network, samples, SAMPLE_WORDS, scoresTurns(network) ? 'whole' : batching);
  const parts = batches.map((batch) => tf.tidy(() => ofBatch(batch)));
  return parts.reduce((a, b) => ({ gradients: tf.add(a.gradients, b.gradients), losses: tf.add(a.losses, b.losses) }));
}

/** The same, from weights and to numbers in this thread's memory. */
export async function graphGradients(
  { network, condition, weights }: Weighted,
  samples: Int32Array,
  lossWeights: LossWeights,
  batching: Batching = 'split',
): Promise<Gradients> {
  const runner = await runnerOf(network, condition);
  const sums = tf.tidy(() => gradientTensors(runner, tf.tensor(weights.slice()), samples, lossWeights, batching));
  const found = {
    gradients: sums.gradients.dataSync<'float32'>(),
    losses: lossesFrom(sums.losses.dataSync<'float32'>()),
  };
  tf.dispose(sums);
  return found;
}
