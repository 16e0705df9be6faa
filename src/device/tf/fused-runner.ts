// Runs a message-passing network on wasm, with one fused operation for each layer.

import { ACTIONS, PLACE } from '../../env/position.ts';
import type { Rules } from '../../env/rules.ts';
import type { EdgeIndex } from '../../model/message-passing/edge-index.ts';
import { EdgeIndexer } from '../../model/message-passing/edge-index.ts';
import type { MessagePassing } from '../../model/message-passing/layer.ts';
import { HEAD_WIDTH, nameOf, weightsOf } from '../../model/message-passing/layer.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import type { Tensors } from './fused-operations.ts';
import { applyLayer, passGradientBack } from './fused-operations.ts';
import type { HeadTensors, RunInputs, Runner } from './runner.ts';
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

/** Turns the heads' gradients into those of the three last layers. */
export function seedsOf(gradients: HeadTensors): tf.Tensor[] {
  const { policy, value, actionValues } = gradients as Required<HeadTensors>;
  const actions = tf.concat([tf.reshape(policy, [-1, 1]), tf.reshape(actionValues, [-1, 3])], 1);
  const padded = tf.pad(value, [
    [0, 0],
    [1, 0],
  ]);
  return [...tf.split(tf.reshape(actions, [-1, ACTIONS * HEAD_WIDTH]), 2, 1), padded];
}

export function fusedRunner(network: NetworkSettings, messagePassing: MessagePassing, rules: Rules): Runner {
  const { layers, heads } = messagePassing;
  const indexer = new EdgeIndexer(messagePassing, rules);
  const weights = layers.flatMap(weightsOf);

  function forward({ parameters, states }: RunInputs): { values: Tensors; edges: EdgeIndex; pairs: tf.Tensor } {
    const edges = indexer.index(states);
    const pairs = tf.tensor(edges.pairs, [edges.pairs.length], 'int32');
    const values: Tensors = new Map(weights.map((each) => [each, parameters.get(nameOf(each)) as tf.Tensor]));
    for (const layer of layers) applyLayer({ layer, edges }, pairs, values);
    return { values, edges, pairs };
  }

  const last = [heads.gives, heads.placements, heads.value];
  const headsIn = (values: Tensors): HeadTensors => headsOf(last.map((head) => values.get(head) as tf.Tensor));

  return {
    network,
    method: 'questions',
    evaluate: (inputs) => headsIn(forward(inputs).values),
    gradients(inputs: RunInputs, ofHeads: (heads: HeadTensors) => HeadTensors): Map<string, tf.Tensor> {
      const { values, edges, pairs } = forward(inputs);
      const gradients: Tensors = new Map(seedsOf(ofHeads(headsIn(values))).map((seed, head) => [last[head], seed]));
      for (const layer of layers.toReversed()) passGradientBack({ layer, edges }, pairs, values, gradients);
      return new Map(weights.map((each) => [nameOf(each), gradients.get(each) as tf.Tensor]));
    },
  };
}
