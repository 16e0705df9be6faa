// The search by questions, for a network that gives a policy, a value and each action's chances.

import { ACTIONS } from '../../env/position.ts';
import { puctSearch } from '../../mcts/puct.ts';
import { questionSearch } from '../../mcts/questions/search.ts';
import type { SearchRules } from '../../mcts/tree.ts';
import type { Target } from '../../model/loss.ts';
import { ACTION_VALUE_TARGET, POLICY_TARGET, SAMPLE_WORDS, VALUE_TARGET } from '../../model/sample.ts';
import { writeShares } from '../../model/sample-rows.ts';
import type { Method, SearchSettings } from '../method.ts';
import { networkPrediction } from '../method.ts';
import { PUCT_PATHS } from '../search-keys.ts';
import { forEachSample, policyTarget, valueTarget } from '../targets.ts';
import { CHANCES_BY_CODE } from './chances-code.ts';
import { expandActions, fillEdgesFromRules, prepareActions } from './expansion.ts';
import { DOUBT_SELECTION } from './root-selection.ts';
import { FEWEST_EMPTY, questionSamples } from './samples.ts';

/** A sample has about five known actions. This share gives their loss the size of one action's. */
const ACTION_SHARE = 1 / 5;

function chancesTarget(samples: Int32Array, weight: number): Target {
  const counts = new Float32Array((samples.length / SAMPLE_WORDS) * ACTIONS);
  const shares = new Float32Array(3 * counts.length);
  const value = new Float32Array(3);
  forEachSample(samples, (bytes, row, half) => {
    const codes = bytes.subarray(ACTION_VALUE_TARGET, ACTION_VALUE_TARGET + 16);
    // A record or a dataset has no chances by action, so its best actions get those of the position.
    const isExample =
      codes.every((code) => code === 0) && writeShares(value, 0, bytes.subarray(VALUE_TARGET, VALUE_TARGET + 3));
    for (const [choice, code] of codes.entries()) {
      if (isExample ? bytes[POLICY_TARGET + choice] < 255 : code === 0) continue;
      const action = row * ACTIONS + half + choice;
      counts[action] = ACTION_SHARE;
      for (let outcome = 0; outcome < 3; outcome++)
        shares[3 * action + outcome] =
          ACTION_SHARE * (isExample ? value[outcome] : CHANCES_BY_CODE[3 * code + outcome]);
    }
  });
  return { weight, shares, counts };
}

/** In self-play, the tree proves a position with fewer empty cells than this sooner than it could be evaluated. */
const FEWEST_EVALUATED = 6;

/** PUCT selects, but the edges still get their chances, since the samples need them. */
function puctRules(settings: SearchSettings): SearchRules {
  const puct = puctSearch({ ...settings, pruneUnsafe: true });
  return {
    ...puct,
    prepare(tree, node, parent) {
      fillEdgesFromRules(tree, node);
      return puct.prepare(tree, node, parent);
    },
    expand(tree, node, row) {
      expandActions(tree, node, row);
      puct.expand(tree, node, row);
    },
  };
}

function rules(settings: SearchSettings): SearchRules {
  if (settings.method === 'puct') return puctRules(settings);
  const fewest = settings.competes ? FEWEST_EMPTY : FEWEST_EVALUATED;
  const prepare: SearchRules['prepare'] = (tree, node, parent) => prepareActions(tree, node, parent, fewest);
  return questionSearch({ prepare, expand: expandActions }, settings, settings.competes ? undefined : DOUBT_SELECTION);
}

export const questionsMethod: Method = {
  searches: ['questions', 'puct'],
  // Its networks never learn the positions that the rules decide, so even PUCT must prune.
  unusedKeys: ({ search }) => [
    ...(search.method === 'puct' ? ['search.pruneUnsafe'] : PUCT_PATHS),
    'targets.outcomeShare',
    'targets.innerVisits',
  ],
  caches: false,
  rules,
  predict: networkPrediction,
  samplesOf: questionSamples,
  targetsOf: (samples, weights) => ({
    policy: policyTarget(samples),
    value: valueTarget(samples, weights.value),
    actionValues: chancesTarget(samples, weights.actionValues),
  }),
};
