// Steps of the TF.js optimizer, for any network.

import { setImmediate } from 'node:timers/promises';
import { createRandom } from '../../base/random.ts';
import type { WinCondition } from '../../env/rules.ts';
import type { Losses, LossWeights } from '../../model/loss.ts';
import { addLosses, NO_LOSSES } from '../../model/loss.ts';
import { definitionOf } from '../../model/network.ts';
import type { OptimizerState } from '../../model/optimizer.ts';
import { SAMPLE_WORDS } from '../../model/sample.ts';
import { augment, drawInto } from '../../model/sampling.ts';
import type { LearnerSettings, Stepper, StepStatistics, StepsRequest, TrainingSettings } from '../engine.ts';
import type { GradientTensors } from './gradients.ts';
import { gradientTensors, lossesFrom } from './gradients.ts';
import { readOnce } from './operations.ts';
import { Optimizer } from './optimizer.ts';
import { runnerOf } from './runners.ts';
import * as tf from './tfjs.ts';

/** Gives sums over a batch. The caller disposes of them. */
export type Differentiate = (
  weights: tf.Tensor,
  batch: Int32Array,
  condition: WinCondition,
) => Promise<GradientTensors>;

export function lossWeightsOf({ valueWeight, actionValueWeight }: TrainingSettings): LossWeights {
  return { value: valueWeight, actionValues: actionValueWeight };
}

/** On this thread's back end. Only the samples go to it, and only the losses and the gradient's length come back. */
export function wholeBatch({ network, training }: LearnerSettings): Differentiate {
  return async (weights, batch, condition) => {
    const runner = await runnerOf(network, condition);
    // Lets Ctrl-C through.
    await setImmediate();
    return tf.tidy(() => gradientTensors(runner, weights, batch, lossWeightsOf(training), 'whole'));
  };
}

export class TensorStepper implements Stepper {
  readonly #optimizer: Optimizer;

  constructor(
    private readonly settings: LearnerSettings,
    state: OptimizerState,
    private readonly differentiate: Differentiate,
  ) {
    this.#optimizer = new Optimizer(settings.network, settings.training, state);
  }

  async learn(
    { replay, steps, learningRate, condition, seed }: StepsRequest,
    onProgress: (share: number) => void,
  ): Promise<StepStatistics> {
    const { network, training } = this.settings;
    const random = createRandom(seed);
    let [losses, gradientNorms] = [NO_LOSSES, 0];
    for (let step = 0; step < steps && Object.values(losses).every(Number.isFinite); step++) {
      const batch = drawInto(new Int32Array(training.batchSize * SAMPLE_WORDS), replay, random);
      if (!definitionOf(network).symmetric) augment(batch, condition, random);
      const sums = await this.differentiate(this.#optimizer.weights, batch, condition);
      try {
        const read = await this.#optimizer.step(sums.gradients, training.batchSize, learningRate, sums.losses);
        losses = addLosses(losses, lossesFrom(read.subarray(1)));
        gradientNorms += Math.sqrt(read[0]) / training.batchSize;
      } finally {
        tf.dispose(sums);
      }
      onProgress((step + 1) / steps);
    }
    return { losses, gradientNorms };
  }

  async measure(batch: Int32Array, condition: WinCondition): Promise<Losses> {
    const sums = await this.differentiate(this.#optimizer.weights, batch, condition);
    sums.gradients.dispose();
    return lossesFrom(await readOnce(sums.losses));
  }

  state(): Promise<OptimizerState> {
    return this.#optimizer.state();
  }

  dispose(): void {
    this.#optimizer.dispose();
  }
}
