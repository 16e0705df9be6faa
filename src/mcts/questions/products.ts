// The backup: a side wins if some action wins, and loses if all do. A chance of exactly 0 or 1 is a proof.
import { lowestBit } from '../../env/packed.ts';
import { prove } from '../backup.ts';
import { EDGES, NO_NODE, type Nodes } from '../nodes.ts';

/** How near an unproven chance may come to 0 and to 1. */
export const LEAST_DOUBT = 1e-6;
/** No network is trusted beyond this, so that only the rules prove anything. */
export const LEAST_CHANCE = 1e-4;
/** An action that wins or loses on sight does so by the end of the next turn. */
const DISTANCE_ON_SIGHT = 3;

/** Written so that a chance that is not a number is bounded too. */
export function bounded(chance: number): number {
  return chance > LEAST_CHANCE ? Math.min(chance, 1 - LEAST_CHANCE) : LEAST_CHANCE;
}

/**
 * The chance that all of a position's actions fail. It would be the product of their chances if their fates were
 * independent, and the least of them if they were tied. The truth lies between, and this is the geometric mean.
 */
function allFail(product: number, least: number): number {
  if (least === 0 || least === 1) return least;
  return Math.min(Math.max(Math.sqrt(product * least), LEAST_DOUBT), 1 - LEAST_DOUBT);
}

/** Takes in the chances of a position's actions, and gives its own. */
export class Product {
  #noWin = 1;
  #bestWin = 0;
  #allLose = 1;
  #leastLoss = 1;

  start(): void {
    this.#noWin = this.#allLose = this.#leastLoss = 1;
    this.#bestWin = 0;
  }

  add(win: number, loss: number): void {
    this.#noWin *= 1 - win;
    this.#allLose *= loss;
    if (win > this.#bestWin) this.#bestWin = win;
    if (loss < this.#leastLoss) this.#leastLoss = loss;
  }

  win(): number {
    return 1 - allFail(this.#noWin, 1 - this.#bestWin);
  }

  loss(): number {
    return allFail(this.#allLose, this.#leastLoss);
  }
}

const product = new Product();

/** Copies the chances of a node's children to its edges, as its side to act sees them. */
export function refreshEdges(nodes: Nodes, node: number): void {
  const { children, edgeWin, edgeLoss } = nodes;
  // Placing is followed by the same player's give, so only a give turns the chances around.
  const wins = nodes.isGiving(node) ? nodes.loss : nodes.win;
  const losses = nodes.isGiving(node) ? nodes.win : nodes.loss;
  for (let left = nodes.tried[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    edgeWin[edge] = wins[children[edge]];
    edgeLoss[edge] = losses[children[edge]];
  }
}

export function lowerBound(win: number, loss: number): number {
  if (win === 1) return 1;
  return loss === 0 ? 0 : -1;
}

export function upperBound(win: number, loss: number): number {
  return 0 - lowerBound(loss, win);
}

export function distanceAlong(nodes: Nodes, edge: number): number {
  return nodes.children[edge] === NO_NODE ? DISTANCE_ON_SIGHT : nodes.distance[nodes.children[edge]];
}

/** The winner hurries, and the loser resists. */
function proofLength(nodes: Nodes, node: number, value: number): number {
  let length = value > 0 ? 255 : 0;
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    if (value <= 0) length = Math.max(length, distanceAlong(nodes, edge));
    else if (nodes.edgeWin[edge] === 1) length = Math.min(length, distanceAlong(nodes, edge));
  }
  return 1 + length;
}

export function backUpProducts(nodes: Nodes, node: number): void {
  refreshEdges(nodes, node);
  const { edgeWin, edgeLoss } = nodes;
  product.start();
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    product.add(edgeWin[edge], edgeLoss[edge]);
  }
  const win = product.win();
  const loss = product.loss();
  nodes.win[node] = win;
  nodes.loss[node] = loss;
  nodes.lower[node] = lowerBound(win, loss);
  nodes.upper[node] = upperBound(win, loss);
  if (nodes.isProven(node)) prove(nodes, node, nodes.lower[node], proofLength(nodes, node, nodes.lower[node]));
}
