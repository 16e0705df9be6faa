// An engine shares work among threads. On one thread, a runner gives a network's outputs and gradients as tensors.

import { encodeStates, STATE_SHAPE } from '../../env/encoding.ts';
import { STATE_WORDS } from '../../env/packed.ts';
import { ACTIONS } from '../../env/position.ts';
import type { MethodName } from '../../mcts/evaluator.ts';
import { type Parameter, sizeOf } from '../../model/graph.ts';
import type { HeadName } from '../../model/loss.ts';
import { definitionOf, parametersOf, weightCount } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { type CrossEntropy, softmax } from './cross-entropy.ts';
import * as tf from './tfjs.ts';

export interface RunInputs {
  readonly parameters: ReadonlyMap<string, tf.Tensor>;
  readonly states: Int32Array;
  readonly slots: number;
}

/** These are the tensors of `Heads` in model/networks/definition.ts. A user's network may give one value for three logits. */
export type HeadTensors = Partial<Record<HeadName | 'turns', tf.Tensor>>;

export type LossOfHeads = (heads: HeadTensors) => tf.Scalar;

/** Call its methods inside `tf.tidy`. */
export interface Runner {
  readonly network: NetworkSettings;
  /** The method whose rows it gives. The graph of `turns` gives a policy and a value, where its kernel scores turns. */
  readonly method: MethodName;
  /** How it wants the flat weights cut, if not into the network's parameters. */
  readonly parts?: readonly Pick<Parameter, 'name' | 'shape'>[];
  /** What it uses in place of the cross-entropy in stock operations. */
  readonly crossEntropy?: CrossEntropy;
  /** The bytes that a gradient of these states takes outside any tensor. */
  heapBytes?(states: Int32Array): number;
  /** Gives an evaluator's rows. They are not yet masked, since that costs less on the host. */
  evaluate(inputs: RunInputs): tf.Tensor;
  /** Gives each parameter's gradient. A frozen one has instead how far it should move, times the number of samples. */
  gradients(inputs: RunInputs, loss: LossOfHeads): Map<string, tf.Tensor>;
}

/** Cuts the flat weights into the tensors that a runner wants. */
export function parameterTensors({ parts, network }: Runner, weights: Float32Array): Map<string, tf.Tensor> {
  // Only wasm copies the numbers at once, so the other back ends need a copy that will not change.
  const numbers = tf.getBackend() === 'wasm' ? weights : weights.slice();
  const tensors = new Map<string, tf.Tensor>();
  let start = 0;
  for (const { name, shape } of parts ?? parametersOf(network)) {
    tensors.set(name, tf.tensor(numbers.subarray(start, start + sizeOf(shape)), [...shape]));
    start += sizeOf(shape);
  }
  return tensors;
}

/** Joins such tensors into a flat one, with zeros for a parameter that is left out. */
export function joinTensors({ parts, network }: Runner, tensors: ReadonlyMap<string, tf.Tensor>): tf.Tensor {
  const all = parts ?? parametersOf(network);
  if (tensors.has(ALL_WEIGHTS)) return tensors.get(ALL_WEIGHTS) as tf.Tensor;
  return tf.concat(all.map(({ name, shape }) => tf.reshape(tensors.get(name) ?? tf.fill([...shape], 0), [-1])));
}

export function stateTensor(states: Int32Array): tf.Tensor {
  const count = states.length / STATE_WORDS;
  return tf.tensor(encodeStates(states, count), [count, ...STATE_SHAPE]);
}

/** The twin of `chancesOfValue`, for a head with one value. */
function chancesOf(value: tf.Tensor): tf.Tensor {
  if (value.shape[1] === 3) return softmax(value);
  const within = tf.clipByValue(value, -1, 1);
  return tf.concat([tf.relu(within), tf.sub(1, tf.abs(within)), tf.relu(tf.neg(within))], 1);
}

/** Lays the heads out as the rows of mcts/evaluator.ts. */
export function rowsOfHeads({ policy, value, actionValues, turns }: HeadTensors): tf.Tensor {
  const parts = [policy as tf.Tensor, chancesOf(value as tf.Tensor)];
  if (actionValues) parts.push(tf.reshape(softmax(actionValues), [-1, 3 * ACTIONS]));
  if (turns) {
    const [logits, outcomes] = tf.split(tf.reshape(turns, [-1, 4]), [1, 3], 1);
    const [win, , loss] = tf.split(softmax(outcomes), 3, 1);
    parts.push(...[tf.concat([win, loss], 1), logits].map((part) => tf.reshape(part, [turns.shape[0], -1])));
  }
  return tf.concat(parts, 1);
}

export const ALL_WEIGHTS = 'all';

/** The part of a runner that fused operations have in common: they read all weights as one tensor. */
export function flatRunner(
  network: NetworkSettings,
  headsOf: (states: Int32Array, weights: tf.Tensor) => HeadTensors,
): Omit<Runner, 'evaluate'> {
  return {
    network,
    method: definitionOf(network).method,
    parts: [{ name: ALL_WEIGHTS, shape: [weightCount(network)] }],
    gradients({ states, parameters }: RunInputs, loss: LossOfHeads): Map<string, tf.Tensor> {
      const gradientAt = tf.grad((weights) => loss(headsOf(states, weights)));
      return new Map([[ALL_WEIGHTS, gradientAt(parameters.get(ALL_WEIGHTS) as tf.Tensor)]]);
    },
  };
}
