// Runs a circuit on wasm, with one fused operation for each layer.

import type { Rules } from '../../env/rules.ts';
import type { Circuit } from '../../model/networks/relational/circuit.ts';
import { nameOf, weightsOf } from '../../model/networks/relational/circuit.ts';
import type { Links } from '../../model/networks/relational/links.ts';
import { Linker } from '../../model/networks/relational/links.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { headsOf, seedsOf } from './circuit-heads.ts';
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

  const last = [heads.gives, heads.placements, heads.value];
  const headsIn = (values: Tensors): HeadTensors => headsOf(last.map((head) => values.get(head) as tf.Tensor));

  return {
    network,
    method: 'questions',
    evaluate: (inputs) => headsIn(forward(inputs).values),
    gradients(inputs: RunInputs, ofHeads: (heads: HeadTensors) => HeadTensors): Map<string, View> {
      const { values, links, pairs } = forward(inputs);
      const gradients: Tensors = new Map(seedsOf(ofHeads(headsIn(values))).map((seed, head) => [last[head], seed]));
      for (const layer of layers.toReversed()) passGradientBack({ layer, links }, pairs, values, gradients);
      return new Map(weights.map((each) => [nameOf(each), new View(gradients.get(each) as tf.Tensor)]));
    },
  };
}
