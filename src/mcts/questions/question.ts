// The selection: each descent asks one question about one of the root's actions, "does it win?" or "does it lose?",
// and follows the actions that are likeliest to settle it. This is close to probability-based proof number search
// (Song, Iida and van den Herik, 2019), with learned leaves and a term for exploration.

import { lowestBit } from '../../env/packed.ts';
import { EDGES, type Nodes } from '../nodes.ts';
import { NO_CHOICE, type Tree } from '../tree.ts';
import { bounded, refreshEdges } from './products.ts';
import type { WinWeight } from './win-weight.ts';

/** At the root: the weight of an action's doubt, and how fast that fades with its visits. */
const EXPLORATION = 2;
const BONUS_DECAY = 0.4;
/** Below the root: how fast an action's odds are discounted with its visits. */
const ODDS_DECAY = 0.3;
/** Root noise is added to values, which span twice what priors do. */
const NOISE_SCALE = 2;
const TABULATED_VISITS = 4096;

/** A prior counts to this power beside an action's odds. */
const PRIOR_POWER = 0.5;

/** The largest of the logits from `first` on that have a bit in `choices`. */
export function topLogit(logits: Float32Array, first: number, choices: number): number {
  let top = Number.NEGATIVE_INFINITY;
  for (let left = choices; left !== 0; left &= left - 1) top = Math.max(top, logits[first + lowestBit(left)]);
  return top;
}

/** The prior that this search gives an action, beside that of the policy's favourite. */
export function priorOf(logit: number, top: number): number {
  return bounded(Math.exp(PRIOR_POWER * (logit - top)));
}

/** (1 + visits) to the power of minus `exponent`. */
function powerDecay(exponent: number): (visits: number) => number {
  const table = Float64Array.from({ length: TABULATED_VISITS }, (_, visits) => (1 + visits) ** -exponent);
  return (visits) => (visits < TABULATED_VISITS ? table[visits] : (1 + visits) ** -exponent);
}

const bonusDiscount = powerDecay(BONUS_DECAY);
const oddsDiscount = powerDecay(ODDS_DECAY);

export class QuestionSelection {
  /** For the side to act where the descent now is: "can it win?", or else "can it avoid losing?". */
  #aboutWin = true;

  /** `askOf` picks the root's action in place of the usual rule. */
  constructor(
    private readonly winWeightOf: WinWeight,
    private readonly askOf?: (tree: Tree) => number,
  ) {}

  select(tree: Tree, node: number): number {
    refreshEdges(tree.nodes, node);
    const choice = node === tree.root ? this.#ask(tree) : this.#pursue(tree.nodes, node);
    // One side's win is the other's loss.
    if (tree.nodes.isGiving(node)) this.#aboutWin = !this.#aboutWin;
    return choice;
  }

  /** The action with the best value plus a bonus for doubt, and the question about it that is more in doubt. */
  #ask(tree: Tree): number {
    const { nodes, root, noise, noiseShare } = tree;
    if (this.askOf) {
      const choice = this.askOf(tree);
      const [win, loss] = [nodes.edgeWin[root * EDGES + choice], nodes.edgeLoss[root * EDGES + choice]];
      this.#aboutWin = win * (1 - win) > loss * (1 - loss);
      return choice;
    }
    // A side that is sure of a draw has nothing to lose, until it knows that it cannot win either.
    const lossWeight = nodes.lower[root] < 0 || nodes.isProven(root) ? 1 : 0;
    const winWeight = lossWeight > 0 ? this.winWeightOf(nodes, root) : 1;
    const exploration = EXPLORATION * Math.log(nodes.visits[root] + 2) ** BONUS_DECAY;
    let best = NO_CHOICE;
    let bestScore = Number.NEGATIVE_INFINITY;
    for (let left = nodes.choices[root]; left !== 0; left &= left - 1) {
      const edge = root * EDGES + lowestBit(left);
      const win = nodes.edgeWin[edge];
      const loss = nodes.edgeLoss[edge];
      const winDoubt = winWeight ** 2 * win * (1 - win);
      const lossDoubt = lossWeight * loss * (1 - loss);
      if (winDoubt + lossDoubt === 0) continue;
      const bonus = exploration * Math.sqrt(winDoubt + lossDoubt) * bonusDiscount(nodes.edgeVisits[edge]);
      const score = winWeight * win - lossWeight * loss + bonus + NOISE_SCALE * noiseShare * noise[lowestBit(left)];
      if (score > bestScore) {
        best = lowestBit(left);
        bestScore = score;
        this.#aboutWin = winDoubt > lossDoubt;
      }
    }
    return best;
  }

  /** The action with the best odds of a "yes" times its prior, less for its visits and for the replies that a proof must answer. */
  #pursue({ choices, edgeWin, edgeLoss, edgeVisits, replies, priors }: Nodes, node: number): number {
    let best = NO_CHOICE;
    let bestScore = 0;
    for (let left = choices[node]; left !== 0; left &= left - 1) {
      const edge = node * EDGES + lowestBit(left);
      const yes = this.#aboutWin ? edgeWin[edge] : 1 - edgeLoss[edge];
      // Another path has settled the question.
      if (yes === 1) return NO_CHOICE;
      const score = (yes * priors[edge] * oddsDiscount(edgeVisits[edge])) / ((1 - yes) * (1 + replies[edge]));
      if (score > bestScore) {
        best = lowestBit(left);
        bestScore = score;
      }
    }
    return best;
  }
}
