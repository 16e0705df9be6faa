// The root's selection in self-play. Every action's chances are a target, so each is tried, and then the most doubtful.

import { countBits, lowestBit, packedEmptyCells, STATE_WORDS } from '../../env/packed.ts';
import { EDGES } from '../../mcts/nodes.ts';
import { refreshEdges } from '../../mcts/questions/products.ts';
import { NO_CHOICE, type Tree } from '../../mcts/tree.ts';
import { FEWEST_EMPTY } from './samples.ts';

/** An action that was never tried scores above every other. */
const UNTRIED = 100;

function doubtOf(chance: number): number {
  return chance * (1 - chance);
}

function mostDoubtful({ nodes, root, noise, noiseShare }: Tree): number {
  const choices = countBits(nodes.choices[root]);
  let best = NO_CHOICE;
  let bestScore = -1;
  for (let left = nodes.choices[root]; left !== 0; left &= left - 1) {
    const edge = root * EDGES + lowestBit(left);
    const doubt = doubtOf(nodes.edgeWin[edge]) + doubtOf(nodes.edgeLoss[edge]);
    if (doubt === 0) continue;
    const prior = 1 - noiseShare + noiseShare * choices * noise[lowestBit(left)];
    const visits = nodes.edgeVisits[edge];
    const score = visits === 0 ? UNTRIED + prior : (prior * doubt) / visits;
    if (score > bestScore) {
      best = lowestBit(left);
      bestScore = score;
    }
  }
  return best;
}

/** The search goes on after the root is proven, while another of its actions has uncertain chances. */
function hasOpenActions(tree: Tree): boolean {
  const { nodes, root } = tree;
  if (!nodes.expanded[root] || packedEmptyCells(nodes.states, root * STATE_WORDS) < FEWEST_EMPTY) return false;
  refreshEdges(nodes, root);
  return mostDoubtful(tree) !== NO_CHOICE;
}

export const DOUBT_SELECTION = { ask: mostDoubtful, goesOn: hasOpenActions };
