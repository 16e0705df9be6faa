import * as tf from '@tensorflow/tfjs';
import { mapWeights, type NetworkSettings } from '../network.ts';

export interface OptimizerSettings {
  readonly weightDecay: number;
  readonly gradientClip: number;
  /** The averaged weights follow the trained ones over about this many steps. */
  readonly averagingSteps: number;
}

/** All that the optimizer knows. */
export interface OptimizerState {
  readonly steps: number;
  readonly weights: Float32Array;
  readonly averaged: Float32Array;
  readonly firstMoment: Float32Array;
  readonly secondMoment: Float32Array;
}

const BETA_1 = 0.9;
const BETA_2 = 0.99;
const EPSILON = 1e-8;
const WARM_UP_STEPS = 30;

export function freshState(weights: Float32Array): OptimizerState {
  const zeros = new Float32Array(weights.length);
  return { steps: 0, weights, averaged: weights, firstMoment: zeros, secondMoment: zeros };
}

function blend(old: tf.Tensor, recent: tf.Tensor, share: number): tf.Tensor {
  return tf.add(tf.mul(old, 1 - share), tf.mul(recent, share));
}

/**
 * AdamW on one flat vector, with clipping and a running average of the weights.
 * TF.js's own Adam has no weight decay, and cannot be restored to the bit.
 */
export class Optimizer {
  readonly #settings: OptimizerSettings;
  readonly #decays: tf.Tensor;
  #steps: number;
  #tensors: Record<Exclude<keyof OptimizerState, 'steps'>, tf.Tensor>;

  constructor(network: NetworkSettings, settings: OptimizerSettings, state: OptimizerState) {
    this.#settings = settings;
    this.#decays = tf.tensor(mapWeights(network, ({ spread }) => (spread > 0 ? settings.weightDecay : 0)));
    this.#steps = state.steps;
    const [weights, averaged, firstMoment, secondMoment] = [
      state.weights,
      state.averaged,
      state.firstMoment,
      state.secondMoment,
    ].map((values) => tf.tensor(values.slice()));
    this.#tensors = { weights, averaged, firstMoment, secondMoment };
  }

  weights(): Float32Array {
    return this.#tensors.weights.dataSync<'float32'>();
  }

  /** `shards` are sums of gradients, over `samples` samples in all. They are added in the order given. */
  step(shards: readonly Float32Array[], samples: number, learningRate: number): void {
    const steps = ++this.#steps;
    const rate = learningRate * Math.min(1, steps / WARM_UP_STEPS);
    const old = this.#tensors;
    this.#tensors = tf.tidy(() => {
      const sum = shards.map((shard) => tf.tensor(shard)).reduce((total, shard) => tf.add(total, shard));
      const squares = tf.mul(sum, sum);
      const norm = Math.sqrt(tf.sum(squares).dataSync()[0]) / samples;
      const scale = Math.min(1, this.#settings.gradientClip / norm) / samples;
      const firstMoment = tf.add(tf.mul(old.firstMoment, BETA_1), tf.mul(sum, (1 - BETA_1) * scale));
      const secondMoment = tf.add(tf.mul(old.secondMoment, BETA_2), tf.mul(squares, (1 - BETA_2) * scale ** 2));
      const unbiased = Math.sqrt(1 - BETA_2 ** steps) / (1 - BETA_1 ** steps);
      const direction = tf.mul(tf.div(firstMoment, tf.add(tf.sqrt(secondMoment), EPSILON)), unbiased);
      const weights = tf.sub(old.weights, tf.mul(tf.add(direction, tf.mul(old.weights, this.#decays)), rate));
      // Early on, a long average would mostly remember the random start.
      const averaged = blend(old.averaged, weights, 1 / Math.min(this.#settings.averagingSteps, 1 + steps / 10));
      return { weights, averaged, firstMoment, secondMoment };
    });
    tf.dispose(old);
  }

  state(): OptimizerState {
    const read = (tensor: tf.Tensor): Float32Array => tensor.dataSync<'float32'>().slice();
    const { weights, averaged, firstMoment, secondMoment } = this.#tensors;
    return {
      steps: this.#steps,
      weights: read(weights),
      averaged: read(averaged),
      firstMoment: read(firstMoment),
      secondMoment: read(secondMoment),
    };
  }

  dispose(): void {
    tf.dispose([this.#tensors, this.#decays]);
  }
}
