// The learner decides how many steps of the optimizer an iteration takes, and at what rate. device/stepper.ts takes
// them: batch, loss, gradient and update.

import { createRandom } from '../base/random.ts';
import type { FullConfig } from '../config/schema.ts';
import type { Engine, Stepper } from '../device/engine.ts';
import { batchEvaluator } from '../device/evaluators.ts';
import { runOne } from '../mcts/coroutine.ts';
import { methodOf } from '../methods/index.ts';
import type { Losses } from '../model/loss.ts';
import type { OptimizerState } from '../model/optimizer.ts';
import { countExamples, drawFrom } from '../model/sampling.ts';
import type { Replay } from './replay.ts';
import { conditionAt, learningRateAt } from './schedule.ts';

/** How many samples measure the policy of a network that does not train it. */
const POLICY_SAMPLES = 512;

export interface MeanLosses extends Losses {
  readonly gradientNorm: number;
}

export class Learner {
  readonly #stepper: Stepper;

  constructor(
    readonly config: FullConfig,
    /** The optimizer's state after the last call of `train`. */
    public state: OptimizerState,
    engine: Engine,
  ) {
    this.#stepper = engine.stepper(state);
  }

  /** Counts these samples as a batch would. */
  examplesIn(samples: Int32Array): number {
    return countExamples(samples, methodOf(this.config.network).groupsSamples);
  }

  /** Trains on about this many examples from the buffer, and gives their mean losses. */
  async train(
    replay: Replay,
    examples: number,
    iteration: number,
    onProgress: (share: number) => void,
    seconds = 0,
  ): Promise<MeanLosses> {
    const { config } = this;
    const { network, training } = config;
    const condition = conditionAt(config, iteration);
    const steps = replay.size === 0 ? 0 : Math.ceil(examples / training.batchSize);
    const seed = [config.seed, 'batches', iteration, replay.size].join('/');
    const learningRate = learningRateAt(config, iteration, seconds);
    const request = { replay: replay.view(), steps, learningRate, condition, seed };
    const { losses: sums, samples: drawn, gradientNorms } = await this.#stepper.learn(request, onProgress);
    this.state = this.#stepper.state();
    const { weights, averaged } = this.state;
    if (!Object.values(sums).every(Number.isFinite) || !weights.every(Number.isFinite)) throw diverged(iteration);
    const count = Math.max(1, steps * training.batchSize);
    const losses = {
      policy: sums.policy / Math.max(1, drawn),
      value: sums.value / count,
      actionValues: sums.actionValues / Math.max(1, drawn),
      gradientNorm: gradientNorms / Math.max(1, steps),
    };
    const { policyLoss } = methodOf(network);
    if (!policyLoss || replay.size === 0) return losses;
    const measuring = policyLoss(condition, replay.draw(POLICY_SAMPLES, createRandom(seed)));
    return {
      ...losses,
      policy: await runOne(measuring, await batchEvaluator({ network, condition, weights: averaged })),
    };
  }

  /** The mean value loss on a batch of samples that it has not yet trained on. */
  async heldOutLoss(samples: Int32Array, iteration: number): Promise<number> {
    const { seed, training, network } = this.config;
    const batch = drawFrom(
      samples,
      training.batchSize,
      createRandom(seed, 'held out', iteration),
      methodOf(network).groupsSamples,
    );
    return (await this.#stepper.measure(batch, conditionAt(this.config, iteration))).value / training.batchSize;
  }
}

function diverged(iteration: number): Error {
  return new Error(
    `the loss is not a number in iteration ${iteration}, so no checkpoint was written for it; try a lower training.learningRate`,
  );
}
