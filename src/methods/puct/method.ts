// The textbook's method, for a network that gives a policy and a value.

import { ACTIONS } from '../../env/position.ts';
import { puctSearch } from '../../mcts/puct.ts';
import type { Target } from '../../model/loss.ts';
import { ACTION_VALUE_TARGET, actionValueOf, SAMPLE_WORDS } from '../../model/sample.ts';
import type { Method } from '../method.ts';
import { ownOpinion } from '../method.ts';
import { forEachSample, policyTarget, valueTarget } from '../targets.ts';
import { samplesOf } from './samples.ts';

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

export const puct: Method = {
  about: 'PUCT over a policy and a value',
  // Its networks are slower than the default one, and learn from fewer samples.
  defaults: {
    iterations: 60,
    'network.width': 32,
    'search.simulations': 100,
    'search.transpositions': true,
    'selfPlay.games': 1500,
    'selfPlay.gamesPerJob': 25,
    'selfPlay.emptyBoardShare': 0.01,
    'selfPlay.minOpening': 11,
    'selfPlay.maxOpening': 16,
    'replay.capacity': 400_000,
    'training.reuse': 2.5,
    'training.batchSize': 512,
    'training.learningRate': 0.004,
    'training.scheduleIterations': 60,
    'training.weightDecay': 0.02,
    'training.averagingSteps': 100,
    'arena.games': 40,
  },
  searches: ['puct'],
  idleKeys: [],
  caches: true,
  rules: puctSearch,
  opinion: ownOpinion,
  samplesOf,
  targetsOf: (samples, weights) => ({
    policy: policyTarget(samples),
    value: valueTarget(samples, weights.value),
    actionValues: actionValueTarget(samples, weights.actionValues),
  }),
};
