// Two pair networks that share nothing: one gives, and the other places.

import type { Heads, Network, NetworkContext } from './definition.ts';
import { choose, placingFlag } from './layers.ts';
import { findFeatures } from './pair/features.ts';
import { buildPair } from './pair/network.ts';

export const dual: Network = {
  method: 'puct',
  reads: 'hand-made features',
  symmetric: true,
  usesSlots: true,
  build(context: NetworkContext): Heads {
    const features = findFeatures(context.state, context.condition, context.slots);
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
