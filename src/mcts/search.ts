// Joins a tree to an evaluator: the rules that suit it, and the loop that feeds it.
import { EVALUATION_SIZE, type Evaluator } from './evaluator.ts';
import { type PuctSettings, puctSearch } from './puct.ts';
import { type TurnSettings, turnSearch } from './questions/search.ts';
import type { SearchRules, Tree } from './tree.ts';

export function rulesFor(evaluator: Evaluator, settings: PuctSettings & TurnSettings): SearchRules {
  return evaluator.scoreTurns ? turnSearch(settings) : puctSearch(settings);
}

const evaluation = new Float32Array(EVALUATION_SIZE);

/** Ends the simulation that waits at the tree's leaf. */
export function evaluateLeaf(tree: Tree, evaluator: Evaluator): void {
  if (evaluator.scoreTurns) {
    tree.expand(evaluator.scoreTurns(tree.leaf), 0);
  } else {
    evaluator.evaluate(tree.leaf, 1, evaluation);
    tree.expand(evaluation, 0);
  }
}

export function runSearch(tree: Tree, evaluator: Evaluator, simulations: number): void {
  tree.simulationsLeft = simulations;
  while (tree.nextLeaf()) evaluateLeaf(tree, evaluator);
}
