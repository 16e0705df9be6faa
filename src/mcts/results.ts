// What a search has found at a node: the action to play, and what to learn from it.
import { lowestBit } from '../env/packed.ts';
import { EDGES, NO_NODE, type Nodes } from './nodes.ts';

/** How much of an action's value is discounted after one visit; it fades with the root of the visits. */
const DOUBT = 0.3;
/** Below 1, so that a policy that is trained on its own priors forgets a habit that no value supports. */
const PRIOR_POWER = 0.5;
const VALUE_SCALE = 12;

/** One choice at a node, as its side to act sees it. */
export interface Option {
  readonly choice: number;
  readonly prior: number;
  readonly visits: number;
  /** From -1 to 1; the node's own value for a choice that was never tried. */
  readonly value: number;
  readonly lower: number;
  readonly upper: number;
  /** The option with the most is the one to play. */
  readonly merit: number;
}

/** Win as fast as possible, and lose as slowly. */
export function provenMerit(value: number, distance: number): number {
  return value * (100 - distance);
}

export function optionsByVisits(nodes: Nodes, node: number): Option[] {
  const flips = nodes.isGiving(node);
  const options: Option[] = [];
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const choice = lowestBit(left);
    const edge = node * EDGES + choice;
    const child = nodes.children[edge];
    const tried = child !== NO_NODE;
    const [prior, visits] = [nodes.priors[edge], nodes.edgeVisits[edge]];
    const value = tried
      ? (flips ? -1 : 1) * (nodes.win[child] - nodes.loss[child])
      : nodes.win[node] - nodes.loss[node];
    const lower = tried ? (flips ? 0 - nodes.upper[child] : nodes.lower[child]) : -1;
    const upper = tried ? (flips ? 0 - nodes.lower[child] : nodes.upper[child]) : 1;
    const doubt = lower === 0 ? 0 : DOUBT / Math.sqrt(visits + 0.01);
    const merit = (lower === upper ? provenMerit(lower, nodes.distance[child]) : value - doubt) + prior / 1000;
    options.push({ choice, prior, visits, value, lower, upper, merit });
  }
  return options;
}

/** The options that no proof rules out. */
function contenders(options: readonly Option[]): readonly Option[] {
  const sure = Math.max(...options.map(({ lower }) => lower));
  const kept = options.filter(({ lower, upper }) => upper > sure || (lower === sure && sure >= 0));
  return kept.length > 0 ? kept : options;
}

export function bestOption(options: readonly Option[]): Option {
  return contenders(options).reduce((best, option) => (option.merit > best.merit ? option : best));
}

export type PolicyTarget = 'values' | 'visits';

/** Weights for the options, the largest 1: by their visits, or their priors shifted towards the better values. */
export function improvedPolicy(options: readonly Option[], target: PolicyTarget): number[] {
  const kept = contenders(options);
  const weights = options.map((option) => {
    if (target === 'visits') return option.visits;
    return kept.includes(option) ? (option.prior + 1e-6) ** PRIOR_POWER * Math.exp(VALUE_SCALE * option.value) : 0;
  });
  const top = Math.max(...weights);
  return weights.map((weight) => (top > 0 ? weight / top : 1));
}
