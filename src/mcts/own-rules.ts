// PUCT with a user's rule of selection or of backup. The rules see plain objects, and every value is for the node's side to act.

import { InputError } from '../base/errors.ts';
import { lowestBit } from '../env/packed.ts';
import { chancesOfValue } from './evaluator.ts';
import { EDGES, NO_NODE, type Nodes } from './nodes.ts';
import { type PuctSettings, puctSearch } from './puct.ts';
import { NO_CHOICE, type SearchStrategy } from './tree.ts';

export interface SearchEdge {
  readonly prior: number;
  readonly visits: number;
  /** From -1 to 1, once the action has been tried. */
  readonly value?: number;
}

export interface SearchNode {
  readonly visits: number;
  /** The evaluator's own value. */
  readonly estimate: number;
  /** The value that was last backed up. */
  readonly value: number;
  /** Without the actions that are proven to be no better than another. */
  readonly edges: readonly SearchEdge[];
}

export interface OwnRules {
  /** The edge that a descent follows. */
  select?(node: SearchNode): SearchEdge;
  /** The node's new value, from -1 to 1. */
  backUp?(node: SearchNode): number;
}

function viewOf(nodes: Nodes, node: number, proofs: boolean): SearchNode & { readonly choices: number[] } {
  const sign = nodes.isGiving(node) ? -1 : 1;
  const [edges, choices]: [SearchEdge[], number[]] = [[], []];
  for (let left = nodes.choices[node]; left !== 0; left &= left - 1) {
    const edge = node * EDGES + lowestBit(left);
    const child = nodes.children[edge];
    const isTried = child !== NO_NODE;
    if (proofs && isTried && (sign < 0 ? -nodes.lower[child] : nodes.upper[child]) <= nodes.lower[node]) continue;
    const value = isTried ? sign * (nodes.win[child] - nodes.loss[child]) : undefined;
    edges.push({ prior: nodes.priors[edge], visits: nodes.edgeVisits[edge], value });
    choices.push(lowestBit(left));
  }
  const [estimate, value] = [nodes.ownWin[node] - nodes.ownLoss[node], nodes.win[node] - nodes.loss[node]];
  return { visits: nodes.visits[node], estimate, value, edges, choices };
}

export function puctWith({ select, backUp }: OwnRules, settings: PuctSettings): SearchStrategy {
  const puct = puctSearch(settings);
  // A node with one action is passed through without an evaluation.
  const isForced = (nodes: Nodes, node: number): boolean => (nodes.choices[node] & (nodes.choices[node] - 1)) === 0;
  return {
    ...puct,
    select(tree, node) {
      if (!select || isForced(tree.nodes, node)) return puct.select(tree, node);
      const { choices, ...view } = viewOf(tree.nodes, node, settings.proofs);
      if (choices.length === 0) return NO_CHOICE;
      const edges = [...view.edges];
      const choice = choices[edges.indexOf(select(view))];
      if (choice === undefined) throw new InputError("`select` must return one of the node's edges");
      return choice;
    },
    backUp(nodes, node) {
      const before = nodes.win[node] - nodes.loss[node];
      puct.backUp(nodes, node);
      if (!backUp || nodes.visits[node] === 0 || nodes.isProven(node) || isForced(nodes, node)) return;
      const { choices: _, ...view } = viewOf(nodes, node, settings.proofs);
      const value = backUp({ ...view, value: before });
      if (!Number.isFinite(value)) throw new InputError(`\`backUp\` must return a number from -1 to 1, not ${value}`);
      const proven = Math.max(nodes.lower[node], Math.min(nodes.upper[node], value));
      [nodes.win[node], , nodes.loss[node]] = chancesOfValue(proven);
    },
  };
}
