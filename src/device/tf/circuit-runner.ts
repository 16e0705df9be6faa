// Runs a circuit on wasm, with one fused operation for each layer.

import { ACTIONS, PLACE } from '../../env/position.ts';
import type { Rules } from '../../env/rules.ts';
import type { Circuit } from '../../model/networks/relational/circuit.ts';
import { HEAD_WIDTH, nameOf, weightsOf } from '../../model/networks/relational/circuit.ts';
import type { Links } from '../../model/networks/relational/links.ts';
import { Linker } from '../../model/networks/relational/links.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import type { Tensors } from './fused-operations.ts';
import { applyLayer, passGradientBack } from './fused-operations.ts';
import type { HeadTensors, RunInputs, Runner } from './runner.ts';
import * as tf from './tfjs.ts';
import { View } from './view.ts';

export function circuitRunner(network: NetworkSettings, circuit: Circuit, rules: Rules): Runner {
  const { layers, heads } = circuit;
  const linker = new Linker(circuit, rules);
  const weights = layers.flatMap(weightsOf);

  function forward({ parameters, states }: RunInputs): { values: Tensors; links: Links; pairs: tf.Tensor } {
    const links = linker.link(states);
    const pairs = tf.tensor(links.pairs, [links.pairs.length], 'int32');
    const values: Tensors = new Map(weights.map((each) => [each, (parameters.get(nameOf(each)) as View).stored]));
    for (const layer of layers) applyLayer({ layer, links }, pairs, values);
    return { values, links, pairs };
  }

  function headsOf(values: Tensors): Required<HeadTensors> {
    const halves = [heads.gives, heads.placements].map((head) =>
      tf.reshape(values.get(head) as tf.Tensor, [-1, PLACE * HEAD_WIDTH]),
    );
    const [policy, chances] = tf.split(tf.reshape(tf.concat(halves, 1), [-1, HEAD_WIDTH]), [1, 3], 1);
    return {
      policy: tf.reshape(policy, [-1, ACTIONS]),
      value: tf.slice(values.get(heads.value) as tf.Tensor, [0, 1]),
      actionValues: tf.reshape(chances, [-1, ACTIONS, 3]),
    };
  }

  /** The way back through `headsOf`. */
  function seedsOf({ policy, value, actionValues }: Required<HeadTensors>): Tensors {
    const actions = tf.concat([tf.reshape(policy, [-1, 1]), tf.reshape(actionValues, [-1, 3])], 1);
    const [gives, placements] = tf.split(tf.reshape(actions, [-1, ACTIONS * HEAD_WIDTH]), 2, 1);
    return new Map([
      [heads.gives, gives],
      [heads.placements, placements],
      [
        heads.value,
        tf.pad(value, [
          [0, 0],
          [1, 0],
        ]),
      ],
    ]);
  }

  return {
    network,
    method: 'questions',
    evaluate: (inputs) => headsOf(forward(inputs).values),
    gradients(inputs: RunInputs, ofHeads: (heads: HeadTensors) => HeadTensors): Map<string, View> {
      const { values, links, pairs } = forward(inputs);
      const gradients = seedsOf(ofHeads(headsOf(values)) as Required<HeadTensors>);
      for (const layer of layers.toReversed()) passGradientBack({ layer, links }, pairs, values, gradients);
      return new Map(weights.map((each) => [nameOf(each), new View(gradients.get(each) as tf.Tensor)]));
    },
  };
}
