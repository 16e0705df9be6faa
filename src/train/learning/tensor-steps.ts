// Steps of the TF.js optimizer, for any network.

import { setImmediate } from 'node:timers/promises';
import { createRandom } from '../../base/random.ts';
import type { Recipe } from '../../config/schema.ts';
import { gradientTensors, lossesFrom } from '../../device/tf/gradients.ts';
import { Optimizer } from '../../device/tf/optimizer.ts';
import { runnerOf } from '../../device/tf/runner.ts';
import * as tf from '../../device/tf/tfjs.ts';
import type { OptimizerState } from '../../model/adam.ts';
import { addLosses, type Losses, type LossWeights, NO_LOSSES, totalLoss } from '../../model/loss.ts';
import { definitionOf } from '../../model/network.ts';
import { SAMPLE_WORDS } from '../../model/sample.ts';
import type { Pool } from '../../node/pool.ts';
import { augment } from '../replay.ts';
import { SHARD_GRADIENTS } from './shard.ts';
import type { Lesson, Stepper } from './stepper.ts';

export class TensorSteps implements Stepper {
  readonly #optimizer: Optimizer;
  readonly #lossWeights: LossWeights;

  /** With a pool, its threads compute the gradients on wasm; without, this thread's back end does. */
  constructor(
    private readonly config: Recipe,
    state: OptimizerState,
    private readonly pool: Pool | undefined,
  ) {
    this.#optimizer = new Optimizer(config.network, config.training, state);
    this.#lossWeights = { value: config.training.valueWeight, actionValues: config.training.actionValueWeight };
  }

  async learn(lesson: Lesson, onProgress: (share: number) => void): Promise<Losses> {
    const { replay, steps, condition, seed } = lesson;
    const { config, pool } = this;
    const random = createRandom(seed);
    let losses = NO_LOSSES;
    for (let step = 0; step < steps && Number.isFinite(totalLoss(losses, this.#lossWeights)); step++) {
      const batch = replay.draw(config.training.batchSize, random);
      if (!definitionOf(config.network).symmetric) augment(batch, condition, random);
      const parts = await (pool ? this.#stepInShards(pool, batch, lesson) : this.#stepOnDevice(batch, lesson));
      losses = parts.reduce(addLosses, losses);
      onProgress((step + 1) / steps);
    }
    return losses;
  }

  state(): OptimizerState {
    return this.#optimizer.state();
  }

  dispose(): void {
    this.#optimizer.dispose();
  }

  /** Only the samples go to the device, and only the losses and the gradient's length come back. */
  async #stepOnDevice(batch: Int32Array, { condition, learningRate }: Lesson): Promise<Losses[]> {
    const { network, training } = this.config;
    const optimizer = this.#optimizer;
    const runner = await runnerOf(network, condition);
    // Lets Ctrl-C through.
    await setImmediate();
    const read = tf.tidy(() => {
      const { gradients, losses } = gradientTensors(runner, optimizer.weights, batch, this.#lossWeights, 'whole');
      return optimizer.step(gradients, training.batchSize, learningRate, losses);
    });
    return [lossesFrom(read)];
  }

  async #stepInShards(pool: Pool, batch: Int32Array, { condition, learningRate }: Lesson): Promise<Losses[]> {
    const { network, training } = this.config;
    const { batchSize, shards } = training;
    const weighted = { network, condition, weights: this.#optimizer.weights.dataSync<'float32'>() };
    const edge = (shard: number): number => Math.floor((shard * batchSize) / shards) * SAMPLE_WORDS;
    const parts = await Promise.all(
      Array.from({ length: shards }, (_, shard) => {
        const samples = batch.slice(edge(shard), edge(shard + 1));
        return pool.run(SHARD_GRADIENTS, { weighted, samples, lossWeights: this.#lossWeights });
      }),
    );
    tf.tidy(() => {
      // Always in the same order, which fixes the bits.
      const sum = parts.map(({ gradients }) => tf.tensor(gradients)).reduce((total, part) => tf.add(total, part));
      this.#optimizer.step(sum, batchSize, learningRate);
    });
    return parts.map(({ losses }) => losses);
  }
}
