import { STATE_WORDS } from '../env/packed.ts';

/** Each node has room for an edge to every piece, or to every cell. */
export const EDGES = 16;
export const NO_NODE = -1;

type Column = Int8Array | Uint8Array | Uint16Array | Int32Array | Float32Array;

function doubled<T extends Column>(column: T): T {
  const larger = new (column.constructor as new (length: number) => T)(2 * column.length);
  larger.set(column);
  return larger;
}

const FIRST_CAPACITY = 256;

/** The nodes of a search, in columns that are reused from one search to the next. Values are for a node's side to act. */
export class Nodes {
  count = 0;
  states = new Int32Array(FIRST_CAPACITY * STATE_WORDS);
  /** A bit for each piece or cell that the search may choose; 0 once the game is over. */
  choices = new Uint16Array(FIRST_CAPACITY);
  /** A bit for each choice that has a child. */
  tried = new Uint16Array(FIRST_CAPACITY);
  /** What is proven about the value: -1, 0 or 1. */
  lower = new Int8Array(FIRST_CAPACITY);
  upper = new Int8Array(FIRST_CAPACITY);
  /** For a proven win or loss: the actions that its proof takes. */
  distance = new Uint8Array(FIRST_CAPACITY);
  /** 1 once a descent can go on from the node. */
  expanded = new Uint8Array(FIRST_CAPACITY);
  /** The sum of its edges' visits. */
  visits = new Int32Array(FIRST_CAPACITY);
  /** The chances of a win and of a loss by the search, and by the evaluator alone. */
  win = new Float32Array(FIRST_CAPACITY);
  loss = new Float32Array(FIRST_CAPACITY);
  ownWin = new Float32Array(FIRST_CAPACITY);
  ownLoss = new Float32Array(FIRST_CAPACITY);
  // Visits are counted on edges, since a transposition gives a node several parents.
  edgeVisits = new Int32Array(FIRST_CAPACITY * EDGES);
  children = new Int32Array(FIRST_CAPACITY * EDGES);
  // A prior comes from the policy, and is 1 if the network has none.
  priors = new Float32Array(FIRST_CAPACITY * EDGES);
  // For turns: each edge's chances; for a placement, the safe pieces after it; for a give, where its scores start.
  edgeWin = new Float32Array(FIRST_CAPACITY * EDGES);
  edgeLoss = new Float32Array(FIRST_CAPACITY * EDGES);
  replies = new Uint8Array(FIRST_CAPACITY * EDGES);
  scoresAt = new Int32Array(FIRST_CAPACITY * EDGES);
  /** The scores of turns, which wait here until a descent needs a node for their piece. */
  scores = new Float32Array(FIRST_CAPACITY * EDGES);
  scoreCount = 0;

  #keys = new Int32Array(FIRST_CAPACITY * 2);
  #nextInBucket = new Int32Array(FIRST_CAPACITY);
  #buckets = new Int32Array(FIRST_CAPACITY).fill(NO_NODE);

  clear(): void {
    for (let node = 0; node < this.count; node++) this.#buckets[this.#bucketOf(this.#keys[2 * node])] = NO_NODE;
    this.count = this.scoreCount = 0;
  }

  reserveScores(count: number): void {
    if (this.scoreCount + count > this.scores.length) this.scores = doubled(this.scores);
  }

  isProven(node: number): boolean {
    return this.lower[node] === this.upper[node];
  }

  isGiving(node: number): boolean {
    return this.states[node * STATE_WORDS + 2] >> 16 === 0;
  }

  find(keyLow: number, keyHigh: number): number {
    let node = this.#buckets[this.#bucketOf(keyLow)];
    while (node !== NO_NODE && (this.#keys[2 * node] !== keyLow || this.#keys[2 * node + 1] !== keyHigh)) {
      node = this.#nextInBucket[node];
    }
    return node;
  }

  add(state: Int32Array, keyLow: number, keyHigh: number): number {
    if (this.count === this.choices.length) this.#grow();
    const node = this.count++;
    for (let word = 0; word < STATE_WORDS; word++) this.states[node * STATE_WORDS + word] = state[word];
    for (let edge = node * EDGES; edge < (node + 1) * EDGES; edge++) {
      this.children[edge] = NO_NODE;
      this.edgeVisits[edge] = 0;
      this.priors[edge] = 1;
    }
    this.lower[node] = -1;
    this.upper[node] = 1;
    this.tried[node] = this.distance[node] = this.expanded[node] = this.visits[node] = 0;
    this.win[node] = this.loss[node] = this.ownWin[node] = this.ownLoss[node] = 0;
    this.#keys[2 * node] = keyLow;
    this.#keys[2 * node + 1] = keyHigh;
    this.#index(node);
    return node;
  }

  #bucketOf(keyLow: number): number {
    return (keyLow >>> 8) & (this.#buckets.length - 1);
  }

  #index(node: number): void {
    const bucket = this.#bucketOf(this.#keys[2 * node]);
    this.#nextInBucket[node] = this.#buckets[bucket];
    this.#buckets[bucket] = node;
  }

  #grow(): void {
    for (const [name, column] of Object.entries(this)) {
      if (ArrayBuffer.isView(column) && column !== this.scores)
        Object.assign(this, { [name]: doubled(column as Column) });
    }
    this.#keys = doubled(this.#keys);
    this.#nextInBucket = doubled(this.#nextInBucket);
    this.#buckets = doubled(this.#buckets).fill(NO_NODE);
    for (let node = 0; node < this.count; node++) this.#index(node);
  }
}
