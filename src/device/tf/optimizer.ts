import { mapWeights } from '../../model/network.ts';
import {
  BETA_1,
  BETA_2,
  decaysOf,
  EPSILON,
  type OptimizerSettings,
  type OptimizerState,
  stepFactors,
} from '../../model/optimizer.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { muonDirection } from './muon.ts';
import { readOnce } from './operations.ts';
import * as tf from './tfjs.ts';

const VECTORS = ['weights', 'averaged', 'firstMoment', 'secondMoment'] as const;

/** Keeps the moments of unused weights out of the subnormal floats. */
const TRACE = 1e-15;

function blend(old: tf.Tensor, recent: tf.Tensor, share: number): tf.Tensor {
  return tf.add(tf.mul(old, 1 - share), tf.mul(recent, share));
}

/**
 * AdamW, or Muon with AdamW for all but the matrices, on one flat vector. The first moment serves both.
 * TF.js's own Adam has no weight decay, and cannot be restored to the bit.
 */
export class Optimizer {
  readonly #settings: OptimizerSettings;
  readonly #network: NetworkSettings;
  readonly #decays: tf.Tensor;
  /** 0 for the frozen weights, if there are any. */
  readonly #learned?: tf.Tensor;
  #steps: number;
  #tensors: Record<(typeof VECTORS)[number], tf.Tensor>;

  constructor(network: NetworkSettings, settings: OptimizerSettings, state: OptimizerState) {
    this.#settings = settings;
    this.#network = network;
    this.#decays = tf.tensor(decaysOf(network, settings));
    const learned = mapWeights(network, ({ frozen }) => Number(!frozen));
    if (learned.includes(0)) this.#learned = tf.tensor(learned);
    this.#steps = state.steps;
    const [weights, averaged, firstMoment, secondMoment] = VECTORS.map((name) => tf.tensor(state[name].slice()));
    this.#tensors = { weights, averaged, firstMoment, secondMoment };
  }

  get weights(): tf.Tensor {
    return this.#tensors.weights;
  }

  /**
   * `given` is the sum of the gradients of `samples` samples. A step waits once for the device, and gives from that read the
   * squared length of that sum, and then the numbers of the vector `readAlong`.
   */
  async step(given: tf.Tensor, samples: number, learningRate: number, readAlong?: tf.Tensor): Promise<Float32Array> {
    const steps = ++this.#steps;
    const old = this.#tensors;
    const isMuon = this.#settings.optimizer === 'muon';
    const learned = this.#learned;
    const sum = tf.tidy(() => {
      const traced = tf.add(given, TRACE * samples);
      return learned ? tf.mul(traced, learned) : traced;
    });
    const squares = tf.mul(sum, sum);
    const read = await readOnce(
      tf.tidy(() => tf.concat([tf.sum(squares, 0, true), ...(readAlong ? [readAlong] : [])])),
    );
    const gradient = { samples, squares: read[0] };
    const { scale, rate, unbiased, averagingShare } = stepFactors(this.#settings, steps, learningRate, gradient);
    this.#tensors = tf.tidy(() => {
      const firstMoment = tf.add(tf.mul(old.firstMoment, BETA_1), tf.mul(sum, (1 - BETA_1) * scale));
      const secondMoment = tf.add(tf.mul(old.secondMoment, BETA_2), tf.mul(squares, (1 - BETA_2) * scale ** 2));
      let direction = tf.mul(tf.div(firstMoment, tf.add(tf.sqrt(secondMoment), EPSILON)), unbiased);
      if (isMuon) {
        // Nesterov's momentum, which looks a step ahead.
        const ahead = tf.add(tf.mul(firstMoment, BETA_1), tf.mul(sum, (1 - BETA_1) * scale));
        direction = muonDirection(this.#network, ahead, direction);
      }
      let weights = tf.sub(old.weights, tf.mul(tf.add(direction, tf.mul(old.weights, this.#decays)), rate));
      if (learned) weights = tf.add(weights, tf.mul(tf.mul(given, tf.sub(1, learned)), 1 / samples));
      const averaged = blend(old.averaged, weights, averagingShare);
      return { weights, averaged, firstMoment, secondMoment };
    });
    tf.dispose([old, squares, sum]);
    return read;
  }

  async state(): Promise<OptimizerState> {
    const [weights, averaged, firstMoment, secondMoment] = await Promise.all(
      VECTORS.map(async (name) => (await this.#tensors[name].data<'float32'>()).slice()),
    );
    return { steps: this.#steps, weights, averaged, firstMoment, secondMoment };
  }

  dispose(): void {
    tf.dispose([this.#tensors, this.#decays, this.#learned ?? []]);
  }
}
