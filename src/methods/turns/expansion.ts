// One evaluation, where a piece is to be given, scores every turn that can follow. So every edge has chances before
// it is tried, and a node in which to place needs no evaluation of its own.

import { countBits, lowestBit, packedHand, STATE_WORDS } from '../../env/packed.ts';
import { turnScoreAt } from '../../mcts/evaluator.ts';
import { EDGES, type Nodes } from '../../mcts/nodes.ts';
import { backUpProducts, bounded, Product } from '../../mcts/questions/products.ts';
import { priorOf, topLogit } from '../../mcts/questions/question.ts';
import type { Tactics } from '../../mcts/tactics.ts';
import type { Tree } from '../../mcts/tree.ts';

const product = new Product();

/** The logits of a network that also has a policy: for each piece, and for each piece on each cell. */
interface PolicyLogits {
  readonly gives: Float32Array;
  readonly turns: Float32Array;
}

/** Keeps the chances of a piece's safe placements in the order of their cells, and multiplies them into `product`. */
function keepScores(nodes: Nodes, tactics: Tactics, piece: number, scores: Float32Array, policy?: PolicyLogits): void {
  // After a safe placement that leaves one cell or none, the game is drawn.
  const drawn = countBits(tactics.empty) <= 2;
  const kept = nodes.scores;
  product.start();
  const safe = tactics.safeCells(piece);
  const top = policy ? topLogit(policy.turns, 16 * piece, safe) : 0;
  for (let cells = safe; cells !== 0; cells &= cells - 1) {
    const at = turnScoreAt(piece, lowestBit(cells));
    const win = drawn ? 0 : bounded(scores[at]);
    const loss = drawn ? 0 : bounded(scores[at + 1]);
    kept[nodes.scoreCount++] = win;
    kept[nodes.scoreCount++] = loss;
    kept[nodes.scoreCount++] = policy ? priorOf(policy.turns[16 * piece + lowestBit(cells)], top) : 1;
    product.add(win, loss);
  }
}

/** `tactics` has inspected the node, and its scores are kept from `at` on. */
function fillPlacements(nodes: Nodes, tactics: Tactics, node: number, at: number): void {
  const piece = packedHand(nodes.states, node * STATE_WORDS);
  for (let left = nodes.choices[node], from = at; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    nodes.edgeWin[edge] = nodes.scores[from++];
    nodes.edgeLoss[edge] = nodes.scores[from++];
    nodes.priors[edge] = nodes.scores[from++];
    nodes.replies[edge] = countBits(tactics.safeAfter(piece, lowestBit(left)));
  }
}

export function expandTurns({ nodes, tactics }: Tree, node: number, scores: Float32Array, policy?: PolicyLogits): void {
  tactics.inspect(nodes.states, node * STATE_WORDS);
  nodes.reserveScores(3 * EDGES * EDGES);
  if (!nodes.isGiving(node)) {
    const start = nodes.scoreCount;
    keepScores(nodes, tactics, packedHand(nodes.states, node * STATE_WORDS), scores, policy);
    fillPlacements(nodes, tactics, node, start);
    return;
  }
  const top = policy ? topLogit(policy.gives, 0, nodes.choices[node]) : 0;
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    nodes.scoresAt[edge] = nodes.scoreCount;
    keepScores(nodes, tactics, lowestBit(left), scores, policy);
    if (policy) nodes.priors[edge] = priorOf(policy.gives[lowestBit(left)], top);
    nodes.edgeWin[edge] = product.loss();
    nodes.edgeLoss[edge] = product.win();
    nodes.replies[edge] = 0;
  }
}

/** Gives a new node in which to place the scores that its parent's evaluation left for it. */
export function inheritScores({ nodes, tactics }: Tree, node: number, parent: number): boolean {
  if (parent < 0 || nodes.isGiving(node) || !nodes.expanded[parent]) return false;
  fillPlacements(nodes, tactics, node, nodes.scoresAt[parent * EDGES + packedHand(nodes.states, node * STATE_WORDS)]);
  backUpProducts(nodes, node);
  return true;
}
