// The search for networks that score turns.

import { EDGES } from '../nodes.ts';
import type { SearchRules, Tree } from '../tree.ts';
import { CAREFUL_OPENING, EVEN } from './ambition.ts';
import { expandTurns, inheritScores } from './expansion.ts';
import { backUpProducts, refreshEdges } from './products.ts';
import { OneQuestionSelection } from './question.ts';
import { optionsByChances } from './results.ts';

export interface TurnSettings {
  readonly transpositions: boolean;
  /** For play, not for learning: be careful in the opening, and in a proven draw look for a trap. */
  readonly competes?: boolean;
}

function mayHaveOtherDraws({ nodes, root }: Tree): boolean {
  if (nodes.lower[root] !== 0 || !nodes.expanded[root]) return false;
  refreshEdges(nodes, root);
  return nodes.edgeLoss
    .subarray(root * EDGES, (root + 1) * EDGES)
    .some((loss, choice) => (nodes.choices[root] >> choice) & 1 && loss > 0 && loss < 1);
}

export function turnSearch({ transpositions, competes = false }: TurnSettings): SearchRules {
  const ambition = competes ? CAREFUL_OPENING : EVEN;
  const selection = new OneQuestionSelection(ambition);
  return {
    pruneUnsafe: true,
    transpositions,
    goesOn: competes ? mayHaveOtherDraws : undefined,
    prepare: inheritScores,
    expand: expandTurns,
    select: (tree, node) => selection.select(tree, node),
    backUp: backUpProducts,
    options: (nodes, node) => optionsByChances(nodes, node, ambition(nodes, node), competes),
  };
}
