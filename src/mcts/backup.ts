import { lowestBit } from '../env/packed.ts';
import { T } from './knobs.ts';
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
  const turns = nodes.isGiving(node);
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
    const least = turns ? 0 - nodes.upper[child] : nodes.lower[child];
    const most = turns ? 0 - nodes.lower[child] : nodes.upper[child];
    if (least > lower) lower = least;
    if (most > upper) upper = most;
    if (least > 0) fastestWin = Math.min(fastestWin, nodes.distance[child]);
    slowestLoss = Math.max(slowestLoss, nodes.distance[child]);
  }
  nodes.lower[node] = lower;
  nodes.upper[node] = upper;
  if (lower === upper) prove(nodes, node, lower, 1 + (lower > 0 ? fastestWin : slowestLoss));
}

/** A node's chances are the mean of its own and its children's, by visits, within what is proven. */
export function updateChances(nodes: Nodes, node: number, proofs: boolean): void {
  const turns = nodes.isGiving(node);
  const lower = nodes.lower[node];
  const choices = nodes.choices[node];
  // A forced node is passed through without an evaluation, so it has no chances of its own.
  let weight = (choices & (choices - 1)) === 0 ? 0 : T.own;
  let win = weight * nodes.ownWin[node];
  let loss = weight * nodes.ownLoss[node];
  for (let left = choices; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    const child = nodes.children[edge];
    if (child === NO_NODE) continue;
    // Nobody would take an action that is proven to be no better than another.
    if (proofs && (turns ? -nodes.lower[child] : nodes.upper[child]) <= lower) continue;
    const visits = T.pow === 1 ? nodes.edgeVisits[edge] : nodes.edgeVisits[edge] ** T.pow;
    win += visits * (turns ? nodes.loss[child] : nodes.win[child]);
    loss += visits * (turns ? nodes.win[child] : nodes.loss[child]);
    weight += visits;
  }
  nodes.win[node] = nodes.upper[node] > 0 ? win / weight : 0;
  nodes.loss[node] = lower < 0 ? loss / weight : 0;
}
