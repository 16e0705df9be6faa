// Monte Carlo tree search. One tree serves every method, which brings its own rules of expansion, selection and backup.
// The tree yields the positions that it needs evaluated, so its caller can batch those of many games.

import { playPacked, STATE_WORDS } from '../env/packed.ts';
import { PLACE } from '../env/position.ts';
import type { WinCondition } from '../env/rules.ts';
import { prove } from './backup.ts';
import type { Coroutine } from './coroutine.ts';
import { EDGES, NO_NODE, Nodes } from './nodes.ts';
import type { Option } from './results.ts';
import { Tactics } from './tactics.ts';

/** How a search expands, selects and backs up. Each method brings its own. */
export interface SearchStrategy {
  /** Take wins at once, and leave out unsafe actions. */
  readonly pruneUnsafe: boolean;
  /** Let move orders that reach the same future share a node. */
  readonly transpositions: boolean;
  /** Whether every edge has chances of its own, also before it is tried. */
  readonly chancesOnEdges: boolean;
  /** Whether there is still something to find out at a root that is proven. */
  goesOn?(tree: Tree): boolean;
  /** Sees each new, unproven node while `tactics` describes it. True if the node needs no evaluation. */
  prepare(tree: Tree, node: number, parent: number): boolean;
  /** Takes in a node's evaluation. */
  expand(tree: Tree, node: number, row: Float32Array): void;
  /** The choice that a descent follows, or NO_CHOICE if other paths have left it nothing to learn here. */
  select(tree: Tree, node: number): number;
  /** Brings an expanded, unproven node up to date with its children. */
  backUp(nodes: Nodes, node: number): void;
  options(nodes: Nodes, node: number): Option[];
}

export const NO_CHOICE = -1;
const NO_CHOICES: readonly number[] = [];
const LONGEST_GAME = 33;

/** A search that leaves evaluating to its caller, so that many trees can share a batch. */
export class Tree {
  readonly nodes = new Nodes();
  root = NO_NODE;
  /** A distribution over the root's choices, and how much it sways the selection there. */
  readonly noise = new Float32Array(EDGES);
  noiseShare = 0;

  readonly tactics: Tactics;
  readonly #leaf = new Int32Array(STATE_WORDS);
  readonly #path = new Int32Array(LONGEST_GAME);
  #depth = 0;

  constructor(
    readonly condition: WinCondition,
    readonly strategy: SearchStrategy,
  ) {
    this.tactics = new Tactics(condition);
  }

  /** Forgets every node, and starts again at a packed state. */
  start(state: Int32Array): void {
    this.nodes.clear();
    this.#leaf.set(state);
    this.root = this.#nodeForLeaf(NO_NODE);
  }

  /** Moves the root along a choice. What is known below it stays. */
  advance(choice: number): void {
    this.root = this.childOf(this.root, choice);
  }

  actionOf(choice: number): number {
    return this.nodes.isGiving(this.root) ? choice : PLACE + choice;
  }

  /** Runs simulations until they or the evaluations are used up, or the root is proven. */
  *search(simulations: number, evaluations: number = simulations): Coroutine<void> {
    const { nodes, strategy } = this;
    for (let done = 0, asked = 0; done < simulations && asked < evaluations; done++) {
      if (nodes.isProven(this.root) && !strategy.goesOn?.(this)) return;
      const node = this.#descend(NO_CHOICES);
      if (this.#needsEvaluation(node)) {
        this.expand(node, yield this.#leaf);
        asked++;
      }
      this.#backUp();
    }
  }

  /** Runs one simulation that begins with these choices, even through nodes that are proven. */
  *simulate(choices: readonly number[]): Coroutine<void> {
    const node = this.#descend(choices);
    if (this.#needsEvaluation(node)) this.expand(node, yield this.#leaf);
    this.#backUp();
  }

  /** Also copies the node's state to `#leaf`, which is what the search then yields. */
  #needsEvaluation(node: number): boolean {
    this.#copyToLeaf(node);
    return !this.nodes.expanded[node] && !this.nodes.isProven(node);
  }

  /** Takes in a node's evaluation. */
  expand(node: number, row: Float32Array): void {
    this.strategy.expand(this, node, row);
    this.nodes.expanded[node] = 1;
  }

  /** What the search has found for each choice at a node. */
  options(node: number = this.root): Option[] {
    return this.strategy.options(this.nodes, node);
  }

  #descend(given: readonly number[]): number {
    const { nodes } = this;
    let node = this.root;
    for (this.#depth = 0; ; this.#depth++) {
      this.#path[this.#depth] = node;
      const isGiven = this.#depth < given.length;
      if (!isGiven && (!nodes.expanded[node] || (this.#depth > 0 && nodes.isProven(node)))) return node;
      const choice = isGiven ? given[this.#depth] : this.strategy.select(this, node);
      if (choice === NO_CHOICE) return node;
      nodes.visits[node]++;
      nodes.edgeVisits[node * EDGES + choice]++;
      node = this.childOf(node, choice);
    }
  }

  #backUp(): void {
    for (let depth = this.#depth; depth >= 0; depth--) this.update(this.#path[depth]);
  }

  /** Brings a node up to date with what is known of its children. */
  update(node: number): void {
    const { nodes } = this;
    if (nodes.expanded[node] && !nodes.isProven(node)) this.strategy.backUp(nodes, node);
  }

  #copyToLeaf(node: number): void {
    for (let word = 0; word < STATE_WORDS; word++) this.#leaf[word] = this.nodes.states[node * STATE_WORDS + word];
  }

  /** Makes the child if the node has none for this choice. */
  childOf(node: number, choice: number): number {
    const edge = node * EDGES + choice;
    if (this.nodes.children[edge] === NO_NODE) {
      this.#copyToLeaf(node);
      playPacked(this.#leaf, 0, this.nodes.isGiving(node) ? choice : PLACE + choice);
      // Adding a node may replace the columns, so this comes before `children` is read again.
      const child = this.#nodeForLeaf(node);
      this.nodes.children[edge] = child;
      this.nodes.tried[node] |= 1 << choice;
    }
    return this.nodes.children[edge];
  }

  #nodeForLeaf(parent: number): number {
    const { nodes, tactics } = this;
    tactics.inspect(this.#leaf, 0);
    const known = this.strategy.transpositions ? nodes.find(tactics.keyLow, tactics.keyHigh) : NO_NODE;
    if (known !== NO_NODE) return known;
    const node = nodes.add(this.#leaf, tactics.keyLow, tactics.keyHigh);
    let choices = tactics.won ? 0 : tactics.legal;
    if (choices === 0) prove(nodes, node, tactics.won ? 1 : 0, 0);
    else if (this.strategy.pruneUnsafe) {
      if (tactics.wins !== 0) prove(nodes, node, 1, 1);
      else if (tactics.safe === 0) prove(nodes, node, -1, nodes.isGiving(node) ? 2 : 3);
      choices = tactics.wins || tactics.safe || choices;
    }
    nodes.choices[node] = choices;
    if (!nodes.isProven(node) && this.strategy.prepare(this, node, parent)) nodes.expanded[node] = 1;
    return node;
  }
}
