// Among actions that are as good as each other, the one to play is that after which the opponent is likeliest to err.
import { countBits, lowestBit } from '../../env/packed.ts';
import { EDGES, NO_NODE, type Nodes } from '../nodes.ts';
import { refreshEdges } from './products.ts';

/** A sure trap is worth this much of a chance of a win: enough to settle ties, and too little to take a risk for. */
export const TRAP_WEIGHT = 0.01;
/** A loss that is proven within this many actions is one that a careful opponent sees. */
const OBVIOUS = 7;

/** The chance that a safe placement, picked at random, loses. */
function chanceOfLosingPlacement(nodes: Nodes, node: number): number {
  let sum = 0;
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    const child = nodes.children[edge];
    const obvious = child !== NO_NODE && nodes.upper[child] < 0 && nodes.distance[child] <= OBVIOUS;
    if (!obvious) sum += nodes.edgeLoss[edge];
  }
  return sum / countBits(nodes.choices[node]);
}

/** The opponent's chance to err after this edge, as far as the search has seen. */
export function trapAlong(nodes: Nodes, edge: number): number {
  const child = nodes.children[edge];
  if (child === NO_NODE || !nodes.expanded[child]) return 0;
  refreshEdges(nodes, child);
  if (!nodes.isGiving(child)) return chanceOfLosingPlacement(nodes, child);
  let best = 0;
  for (let left = nodes.tried[child]; left !== 0; left &= left - 1) {
    const give = child * EDGES + lowestBit(left);
    best = Math.max(best, (1 - nodes.edgeLoss[give]) * trapAlong(nodes, give));
  }
  return best;
}
