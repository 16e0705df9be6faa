// Two pair networks that share nothing: one gives, and the other places.
import { findFeatures } from './features.ts';
import { choose, type Heads, type Network, type NetworkContext, placingFlag } from './layers.ts';
import { buildPair } from './pair.ts';

export const dual: Network = {
  symmetric: true,
  usesSlots: true,
  build(context: NetworkContext): Heads {
    const features = findFeatures(context.state, context.variant, context.slots);
    const [giver, placer] = ['giver', 'placer'].map((name) =>
      buildPair({ ...context, layers: context.layers.within(name) }, features),
    );
    const placing = placingFlag(context.state).reshape(1);
    return {
      policy: choose(placing, placer.policy, giver.policy),
      value: choose(placing, placer.value, giver.value),
      actionValues: choose(placing, placer.actionValues, giver.actionValues),
    };
  },
};
