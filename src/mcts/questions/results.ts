import { lowestBit } from '../../env/packed.ts';
import { EDGES, type Nodes } from '../nodes.ts';
import { type Option, provenMerit } from '../results.ts';
import { distanceAlong, lowerBound, refreshEdges, upperBound } from './products.ts';
import { TRAP_WEIGHT, trapAlong } from './traps.ts';

export function optionsByChances(nodes: Nodes, node: number, winWeight: number, setsTraps: boolean): Option[] {
  const options: Option[] = [];
  refreshEdges(nodes, node);
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    // Without an evaluation, the node was proven on sight, and all its choices are alike.
    const win = nodes.expanded[node] ? nodes.edgeWin[edge] : nodes.win[node];
    const loss = nodes.expanded[node] ? nodes.edgeLoss[edge] : nodes.loss[node];
    const [lower, upper, distance] = [lowerBound(win, loss), upperBound(win, loss), distanceAlong(nodes, edge)];
    const worth = lower === upper ? provenMerit(lower, distance) : winWeight * win - loss;
    const merit = worth + (setsTraps ? winWeight * TRAP_WEIGHT * trapAlong(nodes, edge) : 0);
    options.push({
      choice: lowestBit(left),
      prior: 1,
      visits: nodes.edgeVisits[edge],
      value: win - loss,
      lower,
      upper,
      merit,
    });
  }
  return options;
}
