// The textbook's search: an evaluation gives one node its priors and its value, and PUCT spreads the visits.
import { lowestBit } from '../env/packed.ts';
import { ACTIONS, PLACE } from '../env/position.ts';
import { type Backup, updateBounds, updateChances } from './backup.ts';
import { EDGES, NO_NODE, type Nodes } from './nodes.ts';
import { optionsByVisits } from './results.ts';
import { NO_CHOICE, type SearchStrategy, type Tree } from './tree.ts';

export interface PuctSettings {
  /** The constant c of PUCT. */
  readonly exploration: number;
  readonly pruneUnsafe: boolean;
  /** Back up proven wins, draws and losses. */
  readonly proofs: boolean;
  readonly transpositions: boolean;
  readonly backup: Backup;
}

function setPriors(nodes: Nodes, node: number, row: Float32Array): void {
  const logits = nodes.isGiving(node) ? 0 : PLACE;
  const choices = nodes.choices[node];
  let top = Number.NEGATIVE_INFINITY;
  for (let left = choices; left !== 0; left &= left - 1) top = Math.max(top, row[logits + lowestBit(left)]);
  let sum = 0;
  for (let left = choices; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    nodes.priors[edge] = Math.exp(row[logits + lowestBit(left)] - top);
    sum += nodes.priors[edge];
  }
  for (let left = choices; left !== 0; left &= left - 1) nodes.priors[node * EDGES + lowestBit(left)] /= sum;
  nodes.win[node] = nodes.ownWin[node] = row[ACTIONS];
  nodes.loss[node] = nodes.ownLoss[node] = row[ACTIONS + 2];
}

function selectByPuct(tree: Tree, node: number, { exploration, proofs }: PuctSettings): number {
  const { nodes } = tree;
  const { children, edgeVisits, priors, win, loss, lower, upper } = nodes;
  const flips = nodes.isGiving(node);
  // A side that is sure of a draw has nothing to lose.
  const lossWeight = lower[node] < 0 ? 1 : 0;
  const noiseShare = node === tree.root ? tree.noiseShare : 0;
  const bonusScale = exploration * Math.sqrt(nodes.visits[node] + 1);
  const untried = win[node] - lossWeight * loss[node];
  let best = NO_CHOICE;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const choice = lowestBit(left);
    const edge = node * EDGES + choice;
    const child = children[edge];
    let value = untried;
    if (child !== NO_NODE) {
      if (proofs && (flips ? -lower[child] : upper[child]) <= lower[node]) continue;
      value = flips ? loss[child] - lossWeight * win[child] : win[child] - lossWeight * loss[child];
    }
    const prior = priors[edge] + noiseShare * (tree.noise[choice] - priors[edge]);
    const score = value + (bonusScale * prior) / (1 + edgeVisits[edge]);
    if (!(score <= bestScore)) {
      best = choice;
      bestScore = score;
    }
  }
  return best;
}

export function puctSearch(settings: PuctSettings): SearchStrategy {
  return {
    pruneUnsafe: settings.pruneUnsafe,
    transpositions: settings.transpositions,
    chancesOnEdges: false,
    prepare({ nodes }: Tree, node: number): boolean {
      return (nodes.choices[node] & (nodes.choices[node] - 1)) === 0;
    },
    expand: ({ nodes }, node, row) => setPriors(nodes, node, row),
    select: (tree, node) => selectByPuct(tree, node, settings),
    backUp(nodes: Nodes, node: number): void {
      if (nodes.visits[node] === 0) return;
      if (settings.proofs) updateBounds(nodes, node);
      if (!nodes.isProven(node)) updateChances(nodes, node, settings.backup, settings.proofs);
    },
    options: optionsByVisits,
  };
}
