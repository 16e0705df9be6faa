// One evaluation gives a node's edges their chances and their priors, before any of them is tried.

import { countBits, lowestBit, packedHand, STATE_WORDS } from '../../env/packed.ts';
import { NONE, PLACE } from '../../env/position.ts';
import { actionChancesAt } from '../../mcts/evaluator.ts';
import { EDGES, NO_NODE, type Nodes } from '../../mcts/nodes.ts';
import { backUpProducts, bounded } from '../../mcts/questions/products.ts';
import { priorOf, topLogit } from '../../mcts/questions/question.ts';
import type { Tree } from '../../mcts/tree.ts';

/** Fills in what the rules say of each edge, and gives the choices that they leave open. `tactics` describes the node. */
export function fillEdgesFromRules({ nodes, tactics }: Tree, node: number): number {
  const hand = packedHand(nodes.states, node * STATE_WORDS);
  let open = 0;
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const [choice, edge] = [lowestBit(left), node * EDGES + lowestBit(left)];
    const replies = countBits(hand === NONE ? tactics.safeCells(choice) : tactics.safeAfter(hand, choice));
    const isWin = hand === NONE && replies === 0;
    nodes.replies[edge] = replies;
    nodes.edgeWin[edge] = Number(isWin);
    nodes.edgeLoss[edge] = 0;
    // After a safe placement that leaves one cell or none, the game is drawn.
    if (!isWin && countBits(tactics.empty) > 2) open |= 1 << choice;
  }
  return open;
}

/**
 * A node needs no evaluation if the rules decide it, if it has one action, or if it has fewer than `fewestEmpty` empty
 * cells. Its open actions then start with the chances that its parent gave it.
 */
export function prepareActions(tree: Tree, node: number, parent: number, fewestEmpty: number): boolean {
  const { nodes } = tree;
  const choices = nodes.choices[node];
  const open = fillEdgesFromRules(tree, node);
  const isForced = (choices & (choices - 1)) === 0 && parent !== NO_NODE && nodes.expanded[parent] === 1;
  if (open === choices && !isForced && countBits(tree.tactics.empty) >= fewestEmpty) return false;
  for (let left = open; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    const [win, loss] = parent === NO_NODE ? [0, 0] : chancesInto(nodes, node, parent);
    nodes.edgeWin[edge] = bounded(win);
    nodes.edgeLoss[edge] = bounded(loss);
  }
  backUpProducts(nodes, node);
  return true;
}

/** What the parent's edge says of a node, as the node's side sees it. */
function chancesInto(nodes: Nodes, node: number, parent: number): [number, number] {
  const [at, from] = [node * STATE_WORDS, parent * STATE_WORDS];
  const isGiven = nodes.isGiving(parent);
  const choice = isGiven ? packedHand(nodes.states, at) : lowestBit(nodes.states[at + 2] ^ nodes.states[from + 2]);
  const [win, loss] = [nodes.edgeWin[parent * EDGES + choice], nodes.edgeLoss[parent * EDGES + choice]];
  return isGiven ? [loss, win] : [win, loss];
}

/** Gives a node's edges the network's chances and priors, where `prepareActions` could not do without. */
export function expandActions({ nodes }: Tree, node: number, row: Float32Array): void {
  const first = nodes.isGiving(node) ? 0 : PLACE;
  const top = topLogit(row, first, nodes.choices[node]);
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const [action, edge] = [first + lowestBit(left), node * EDGES + lowestBit(left)];
    nodes.edgeWin[edge] = bounded(row[actionChancesAt(action)]);
    nodes.edgeLoss[edge] = bounded(row[actionChancesAt(action) + 2]);
    nodes.priors[edge] = priorOf(row[action], top);
  }
}
