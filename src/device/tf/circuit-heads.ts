// Between a circuit's three last layers, for the gives, the placements and the value, and the heads that are trained.

import { ACTIONS, PLACE } from '../../env/position.ts';
import { HEAD_WIDTH } from '../../model/networks/relational/circuit.ts';
import type { HeadTensors } from './runner.ts';
import * as tf from './tfjs.ts';

export function headsOf([gives, placements, value]: readonly tf.Tensor[]): HeadTensors {
  const halves = [gives, placements].map((half) => tf.reshape(half, [-1, PLACE * HEAD_WIDTH]));
  const [policy, chances] = tf.split(tf.reshape(tf.concat(halves, 1), [-1, HEAD_WIDTH]), [1, 3], 1);
  return {
    policy: tf.reshape(policy, [-1, ACTIONS]),
    value: tf.slice(value, [0, 1]),
    actionValues: tf.reshape(chances, [-1, ACTIONS, 3]),
  };
}

/** The way back, for their gradients. */
export function seedsOf(gradients: HeadTensors): tf.Tensor[] {
  const { policy, value, actionValues } = gradients as Required<HeadTensors>;
  const actions = tf.concat([tf.reshape(policy, [-1, 1]), tf.reshape(actionValues, [-1, 3])], 1);
  const padded = tf.pad(value, [
    [0, 0],
    [1, 0],
  ]);
  return [...tf.split(tf.reshape(actions, [-1, ACTIONS * HEAD_WIDTH]), 2, 1), padded];
}
