import { lowestBit } from '../env/packed.ts';
import { EDGES, NO_NODE, type Nodes } from './nodes.ts';

export function prove(nodes: Nodes, node: number, value: number, distance: number): void {
  nodes.lower[node] = nodes.upper[node] = value;
  nodes.distance[node] = distance;
  nodes.win[node] = value > 0 ? 1 : 0;
  nodes.loss[node] = value < 0 ? 1 : 0;
}

/** A node's bounds are the best bounds of its children. */
export function updateBounds(nodes: Nodes, node: number): void {
  // Placing is followed by the same player's give, so only a give turns the value around.
  const flips = nodes.isGiving(node);
  let lower = -1;
  let upper = -1;
  let fastestWin = 255;
  let slowestLoss = 0;
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const child = nodes.children[node * EDGES + lowestBit(left)];
    if (child === NO_NODE) {
      upper = 1;
      continue;
    }
    const least = flips ? 0 - nodes.upper[child] : nodes.lower[child];
    const most = flips ? 0 - nodes.lower[child] : nodes.upper[child];
    if (least > lower) lower = least;
    if (most > upper) upper = most;
    if (least > 0) fastestWin = Math.min(fastestWin, nodes.distance[child]);
    slowestLoss = Math.max(slowestLoss, nodes.distance[child]);
  }
  nodes.lower[node] = lower;
  nodes.upper[node] = upper;
  if (lower === upper) prove(nodes, node, lower, 1 + (lower > 0 ? fastestWin : slowestLoss));
}

export type Backup = 'best' | 'mean';

/** How many visits the evaluator's own chances count for. */
const OWN_WEIGHT: Readonly<Record<Backup, number>> = { best: 2, mean: 1 };

/**
 * Blends a node's own chances with its children's, within what is proven. The mean by visits counts the
 * search's experiments as if they were played, and so makes a drawn game look sharp; "best" does not.
 */
export function updateChances(nodes: Nodes, node: number, backup: Backup, proofs: boolean): void {
  const flips = nodes.isGiving(node);
  const lower = nodes.lower[node];
  const choices = nodes.choices[node];
  let visits = 0;
  let winSum = 0;
  let lossSum = 0;
  let bestValue = -2;
  let bestWin = 0;
  let leastLoss = 1;
  let lossProduct = 1;
  for (let left = choices; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    const child = nodes.children[edge];
    if (child === NO_NODE) continue;
    // Nobody would take an action that is proven to be no better than another.
    if (proofs && (flips ? -nodes.lower[child] : nodes.upper[child]) <= lower) continue;
    const win = flips ? nodes.loss[child] : nodes.win[child];
    const loss = flips ? nodes.win[child] : nodes.loss[child];
    visits += nodes.edgeVisits[edge];
    winSum += nodes.edgeVisits[edge] * win;
    lossSum += nodes.edgeVisits[edge] * loss;
    if (win - loss > bestValue) {
      bestValue = win - loss;
      bestWin = win;
    }
    if (loss < leastLoss) leastLoss = loss;
    lossProduct *= loss;
  }
  if (backup === 'best') {
    winSum = visits * bestWin;
    // A position is lost only if every action is: the product if their fates are independent, the least if they are tied.
    lossSum = (visits * (lossProduct + leastLoss)) / 2;
  }
  // A forced node is passed through without an evaluation, so it has no chances of its own.
  const own = (choices & (choices - 1)) === 0 ? 0 : OWN_WEIGHT[backup];
  nodes.win[node] = nodes.upper[node] > 0 ? (own * nodes.ownWin[node] + winSum) / (own + visits) : 0;
  nodes.loss[node] = lower < 0 ? (own * nodes.ownLoss[node] + lossSum) / (own + visits) : 0;
}
