// A batch's gradient in parts, which the pool's threads compute side by side.

import type { LossWeights } from '../model/loss.ts';
import { addLosses } from '../model/loss.ts';
import { kernelOf } from '../model/network.ts';
import { SAMPLE_WORDS } from '../model/sample.ts';
import type { Weighted } from '../model/settings.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { Student } from './device.ts';
import { graphGradients } from './tf/gradients.ts';
import type { Differentiate } from './tf/steps.ts';
import { lossWeightsOf } from './tf/steps.ts';
import * as tf from './tf/tfjs.ts';

interface Shard {
  readonly weighted: Weighted;
  readonly samples: Int32Array;
  readonly lossWeights: LossWeights;
}

const SHARD_GRADIENTS = defineTask(import.meta.url, ({ weighted, samples, lossWeights }: Shard) =>
  (kernelOf(weighted.network)?.gradients ?? graphGradients)(weighted, samples, lossWeights),
);

export function inShards({ network, training }: Student, pool: Pool): Differentiate {
  const { batchSize, shards } = training;
  const lossWeights = lossWeightsOf(training);
  const edge = (shard: number): number => Math.floor((shard * batchSize) / shards) * SAMPLE_WORDS;
  return async (weights, batch, condition) => {
    const weighted = { network, condition, weights: await weights.data<'float32'>() };
    const parts = await Promise.all(
      Array.from({ length: shards }, (_, shard) =>
        pool.run(SHARD_GRADIENTS, { weighted, samples: batch.slice(edge(shard), edge(shard + 1)), lossWeights }),
      ),
    );
    const { policy, value, actionValues } = parts.map(({ losses }) => losses).reduce(addLosses);
    return tf.tidy(() => ({
      // Always in the same order, which fixes the bits.
      gradients: parts.map(({ gradients }) => tf.tensor(gradients)).reduce((sum, part) => tf.add(sum, part)),
      losses: tf.tensor([policy, value, actionValues]),
    }));
  };
}
