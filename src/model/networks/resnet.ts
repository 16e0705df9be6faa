// The textbook network: residual blocks of 3x3 convolutions on the raw planes.
import type { Term } from '../graph.ts';
import type { Heads, Network, NetworkContext } from './definition.ts';
import type { Layers } from './layers.ts';

const HEAD_CHANNELS = 8;

function convolve(layers: Layers, name: string, channels: number, x: Term, gain: number): Term {
  const filter = layers.parameter(`${name}/filter`, [3, 3, x.width, channels], gain / Math.sqrt(9 * x.width));
  return x.conv3x3(filter).add(layers.parameter(`${name}/bias`, [channels], 0));
}

/** `ofActions` makes the third head, from what the policy reads. */
function build({ state, layers, width, depth }: NetworkContext, ofActions: (choices: Term) => Term): Heads {
  let x = convolve(layers, 'stem', width, state.transpose(0, 2, 1).reshape(4, 4, 8), Math.SQRT2).relu();
  for (let block = 1; block <= depth; block++) {
    const inner = convolve(layers, `block${block}/first`, width, x, Math.SQRT2).relu();
    // A small branch stands in for batch normalisation, under which an evaluation would depend on its batch.
    x = x.add(convolve(layers, `block${block}/second`, width, inner, 0.5 / Math.sqrt(depth))).relu();
  }
  const flat = (name: string): Term =>
    layers
      .dense(name, HEAD_CHANNELS, [x])
      .relu()
      .reshape(16 * HEAD_CHANNELS);
  const choices = flat('choices');
  return {
    policy: layers.project('policy', 32, choices),
    value: layers.project('value', 3, layers.dense('verdict', width, [flat('summary')]).relu()),
    actionValues: ofActions(choices),
  };
}

export const resnet: Network = {
  method: 'puct',
  reads: 'the raw planes',
  symmetric: false,
  usesSlots: false,
  build: (context) => build(context, (choices) => context.layers.project('values', 32, choices)),
};

/** With the heads of `relational`, and so its search and its targets: the control for that architecture. */
export const resnetChances: Network = {
  ...resnet,
  method: 'questions',
  build: (context) => build(context, (choices) => context.layers.project('chances', 32 * 3, choices).reshape(32, 3)),
};
