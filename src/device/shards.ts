// A batch's gradient in parts, which the pool's threads compute side by side.

import type { Losses, LossWeights } from '../model/loss.ts';
import { addLosses } from '../model/loss.ts';
import { weightCount } from '../model/network.ts';
import { SAMPLE_WORDS } from '../model/sample.ts';
import type { Snapshot } from '../model/settings.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { LearnerSettings } from './engine.ts';
import { graphGradients } from './tf/gradients.ts';
import type { Differentiate } from './tf/stepper.ts';
import { lossWeightsOf } from './tf/stepper.ts';
import * as tf from './tf/tfjs.ts';

interface Shard {
  readonly snapshot: Snapshot;
  readonly samples: Int32Array;
  readonly lossWeights: LossWeights;
  /** The thread writes the shard's gradient here. */
  readonly out: Float32Array;
}

const SHARD_GRADIENTS = defineTask(
  import.meta.url,
  async ({ snapshot, samples, lossWeights, out }: Shard): Promise<Losses> => {
    const { gradients, losses } = await graphGradients(snapshot, samples, lossWeights);
    out.set(gradients);
    return losses;
  },
);

export function inShards({ network, training }: LearnerSettings, pool: Pool): Differentiate {
  const { batchSize, shards } = training;
  const lossWeights = lossWeightsOf(training);
  const edge = (shard: number): number => Math.floor((shard * batchSize) / shards) * SAMPLE_WORDS;
  // Shared, since copies for every message would keep the garbage collectors busy. Each message still has a view of its own.
  const [shared, ...outs] = Array.from(
    { length: 1 + shards },
    () => new Float32Array(new SharedArrayBuffer(4 * weightCount(network))),
  );
  return async (weights, batch, condition) => {
    shared.set(await weights.data<'float32'>());
    const snapshot = { network, condition, weights: shared };
    const parts = await Promise.all(
      outs.map((out, shard) =>
        pool.run(SHARD_GRADIENTS, { snapshot, samples: batch.slice(edge(shard), edge(shard + 1)), lossWeights, out }),
      ),
    );
    const { policy, value, actionValues } = parts.reduce(addLosses);
    return tf.tidy(() => ({
      // Always in the same order, which fixes the bits.
      gradients: outs.map((out) => tf.tensor(out)).reduce((sum, part) => tf.add(sum, part)),
      losses: tf.tensor([policy, value, actionValues]),
    }));
  };
}
