// The search by questions, for a network that tells the chances of actions before they are tried.

import { EDGES } from '../nodes.ts';
import type { SearchStrategy, Tree } from '../tree.ts';
import { backUpProducts, refreshEdges } from './products.ts';
import { QuestionSelection } from './question.ts';
import { optionsByChances } from './results.ts';
import { CAREFUL_OPENING, EVEN } from './win-weight.ts';

export interface QuestionSettings {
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

/** Replaces the selection at the root, for a search that is after training targets and not after the best action. */
interface RootRule {
  ask(tree: Tree): number;
  goesOn(tree: Tree): boolean;
}

/** How a node's edges get their first chances. */
type Expansion = Pick<SearchStrategy, 'prepare' | 'expand'>;

export function questionSearch(
  expansion: Expansion,
  { transpositions, competes = false }: QuestionSettings,
  root?: RootRule,
): SearchStrategy {
  const winWeightOf = competes ? CAREFUL_OPENING : EVEN;
  const selection = new QuestionSelection(winWeightOf, root?.ask);
  return {
    pruneUnsafe: true,
    transpositions,
    goesOn: competes ? mayHaveOtherDraws : root?.goesOn,
    chancesOnEdges: true,
    ...expansion,
    select: (tree, node) => selection.select(tree, node),
    backUp: backUpProducts,
    options: (nodes, node) => optionsByChances(nodes, node, winWeightOf(nodes, node), competes),
  };
}
