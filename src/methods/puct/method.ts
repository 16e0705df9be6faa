// The textbook's method, for a network that gives a policy and a value.

import { ACTIONS } from '../../env/position.ts';
import { puctSearch } from '../../mcts/puct.ts';
import type { Target } from '../../model/loss.ts';
import { ACTION_VALUE_TARGET, actionValueOf, SAMPLE_WORDS } from '../../model/sample.ts';
import type { Method } from '../method.ts';
import { networkPrediction } from '../method.ts';
import { forEachSample, policyTarget, valueTarget } from '../targets.ts';
import { puctSamples } from './samples.ts';

function actionValueTarget(samples: Int32Array, weight: number): Target {
  const [values, mask] = [0, 0].map(() => new Float32Array((samples.length / SAMPLE_WORDS) * ACTIONS));
  forEachSample(samples, (bytes, row, half) => {
    for (let choice = 0; choice < 16; choice++) {
      const code = bytes[ACTION_VALUE_TARGET + choice];
      values[row * ACTIONS + half + choice] = actionValueOf(code);
      mask[row * ACTIONS + half + choice] = code === 0 ? 0 : 1;
    }
  });
  return { weight, values, mask };
}

export const puctMethod: Method = {
  searches: ['puct'],
  // A module with two outputs has no head for the actions' values.
  unusedKeys: ({ network }) => (network.layers ? ['training.actionValueWeight'] : []),
  caches: true,
  groupsSamples: false,
  strategy: puctSearch,
  predict: networkPrediction,
  samplesOf: puctSamples,
  targetsOf: (samples, weights) => ({
    policy: policyTarget(samples),
    value: valueTarget(samples, weights.value),
    actionValues: actionValueTarget(samples, weights.actionValues),
  }),
};
