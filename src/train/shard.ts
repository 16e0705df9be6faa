import { isFused } from '../model/fused.ts';
import type { Gradients, LossWeights } from '../model/loss.ts';
import type { Weighted } from '../model/network.ts';
import { backendReady } from '../model/tf/backend.ts';
import { fusedGradients, graphGradients } from '../model/tf/gradients.ts';
import type { Task } from '../node/pool.ts';

/** A part of a batch. */
export interface Shard {
  readonly weighted: Weighted;
  readonly samples: Int32Array;
  readonly lossWeights: LossWeights;
}

export async function shardGradients({ weighted, samples, lossWeights }: Shard): Promise<Gradients> {
  await backendReady();
  return (isFused(weighted.network) ? fusedGradients : graphGradients)(weighted, samples, lossWeights);
}

export const SHARD_GRADIENTS: Task<Shard, Gradients> = { module: import.meta.url, run: shardGradients };
