// The search by questions, for a network that gives a policy, a value and each action's chances.

import { puctSearch } from '../../mcts/puct.ts';
import { questionSearch } from '../../mcts/questions/search.ts';
import type { SearchStrategy } from '../../mcts/tree.ts';
import { type Method, networkPrediction, PUCT_PATHS, type SearchSettings } from '../method.ts';
import { chancesTarget, policyTarget, valueTarget } from '../targets.ts';
import { expandActions, fillEdgesFromRules, prepareActions } from './expansion.ts';
import { DOUBT_SELECTION } from './root-selection.ts';
import { FEWEST_EMPTY, questionSamples } from './samples.ts';

/** In self-play, the tree proves a position with fewer empty cells than this sooner than it could be evaluated. */
const FEWEST_EVALUATED = 6;

/** PUCT selects, but the edges still get their chances, since the samples need them. */
function puctStrategy(settings: SearchSettings): SearchStrategy {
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

function strategy(settings: SearchSettings): SearchStrategy {
  if (settings.method === 'puct') return puctStrategy(settings);
  const fewest = settings.competes ? FEWEST_EMPTY : FEWEST_EVALUATED;
  const prepare: SearchStrategy['prepare'] = (tree, node, parent) => prepareActions(tree, node, parent, fewest);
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
  groupsSamples: false,
  strategy,
  predict: networkPrediction,
  samplesOf: questionSamples,
  targetsOf: (samples, weights) => ({
    policy: policyTarget(samples),
    value: valueTarget(samples, weights.value),
    actionValues: chancesTarget(samples, weights.actionValues),
  }),
};
