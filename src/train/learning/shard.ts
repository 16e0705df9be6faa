import { graphGradients } from '../../device/tf/gradients.ts';
import type { Gradients, LossWeights } from '../../model/loss.ts';
import { kernelOf, type Weighted } from '../../model/network.ts';
import { defineTask } from '../../node/task.ts';

/** A part of a batch. */
export interface Shard {
  readonly weighted: Weighted;
  readonly samples: Int32Array;
  readonly lossWeights: LossWeights;
}

async function shardGradients({ weighted, samples, lossWeights }: Shard): Promise<Gradients> {
  const fused = kernelOf(weighted.network)?.gradients;
  if (fused) return fused(weighted, samples, lossWeights);
  return graphGradients(weighted, samples, lossWeights);
}

export const SHARD_GRADIENTS = defineTask(import.meta.url, shardGradients);
