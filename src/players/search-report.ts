// What a player's search has found, in the actions of the position that the player was asked about.
import type { Random } from '../base/random.ts';
import type { Position } from '../env/position.ts';
import { inverseSymmetry, mapAction, type Symmetry } from '../env/symmetry.ts';
import { EDGES, NO_NODE } from '../mcts/nodes.ts';
import type { Chances, Prediction } from '../mcts/prediction.ts';
import { bestOption } from '../mcts/results.ts';
import type { Tree } from '../mcts/tree.ts';
import type { Player } from './player.ts';

/** One action, as the side that takes it sees it. */
export interface ActionReport {
  readonly action: number;
  readonly visits: number;
  /** Missing for an action that the search has not evaluated. */
  readonly chances?: Chances;
  /** What is proven about its value: -1, 0 or 1. */
  readonly lower: number;
  readonly upper: number;
  /** The action, and what the search expects to follow. */
  readonly line: readonly number[];
}

export interface SearchReport {
  /** What `act` gives with the same generator. */
  readonly choice: number;
  /** What the evaluator predicts without search. */
  readonly prediction: Prediction;
  /** A report for each action that the search may choose. */
  readonly actions: readonly ActionReport[];
}

/** A symbol, so that no method of a user's own player is mistaken for it. */
export const EXPLAIN = Symbol('explain');

export interface ExplainingPlayer extends Player {
  [EXPLAIN](position: Position, random: Random): SearchReport | Promise<SearchReport>;
}

export function explains(player: Player): player is ExplainingPlayer {
  return EXPLAIN in player;
}

/** The tree holds the position's image under `symmetry`. */
export function actionBefore(symmetry: Symmetry, action: number): number {
  return mapAction(inverseSymmetry(symmetry), action);
}

export function bestAction(tree: Tree, symmetry: Symmetry): number {
  return actionBefore(symmetry, tree.actionOf(bestOption(tree.options()).choice));
}

function chancesAlong({ nodes, root, strategy }: Tree, choice: number): Chances | undefined {
  const chances = (win: number, loss: number): Chances => ({ win, draw: Math.max(0, 1 - win - loss), loss });
  const edge = root * EDGES + choice;
  const child = nodes.children[edge];
  if (strategy.chancesOnEdges) return chances(nodes.edgeWin[edge], nodes.edgeLoss[edge]);
  if (child === NO_NODE) return undefined;
  const [win, loss] = [nodes.win[child], nodes.loss[child]];
  return nodes.isGiving(root) ? chances(loss, win) : chances(win, loss);
}

/** Follows the best options until it reaches a node that is neither evaluated nor proven. */
function lineAlong(tree: Tree, first: number): number[] {
  const { nodes, root } = tree;
  const line: number[] = [];
  for (let choice = first; ; choice = bestOption(tree.options()).choice) {
    line.push(tree.actionOf(choice));
    tree.advance(choice);
    if (nodes.choices[tree.root] === 0 || !(nodes.expanded[tree.root] || nodes.isProven(tree.root))) break;
  }
  tree.root = root;
  return line;
}

export function readSearch(tree: Tree, symmetry: Symmetry): ActionReport[] {
  const { nodes, root } = tree;
  // A root that was proven by the rules alone was never evaluated, and all its choices are alike.
  const unsearched = nodes.expanded[root] ? undefined : { lower: nodes.lower[root], upper: nodes.upper[root] };
  const read = tree.options().map((option) => ({
    ...option,
    ...unsearched,
    chances: unsearched ? undefined : chancesAlong(tree, option.choice),
  }));
  // Lines come last, since following one adds nodes to the tree.
  return read.map(({ choice, visits, chances, lower, upper }) => {
    const line = lineAlong(tree, choice).map((action) => actionBefore(symmetry, action));
    return { action: line[0], visits, chances, lower, upper, line };
  });
}
