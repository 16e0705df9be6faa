// Runs a message-passing network's fused layers without TF.js: for players, who ask about one position at a time, and for browsers.

import { STATE_WORDS } from '../../env/packed.ts';
import { ACTIONS, isGive, PLACE } from '../../env/position.ts';
import type { Evaluator } from '../../mcts/evaluator.ts';
import { actionChancesAt, ILLEGAL_LOGIT, ROW_SIZES, singleEvaluator } from '../../mcts/evaluator.ts';
import { sizeOf, type Term } from '../graph.ts';
import type { Network } from '../networks/definition.ts';
import { Layers } from '../networks/layers.ts';
import { legalMasks } from '../sample-rows.ts';
import type { Snapshot } from '../settings.ts';
import { EdgeIndexer } from './edge-index.ts';
import { FusedLayers, scratchFloats } from './fused.ts';
import { HEAD_WIDTH, type Layer, type MessagePassing, weightsOf } from './layer.ts';
import { aligned, simdIn } from './simd.ts';

type Define = NonNullable<Network['messagePassing']>;

const PAGE = 65_536;

/** Writes the chances of a win, a draw and a loss, from the logits after a head's first number. */
function writeChances(row: Float32Array, at: number, floats: Float32Array, head: number): void {
  const top = Math.max(floats[head + 1], floats[head + 2], floats[head + 3]);
  let total = 0;
  for (let outcome = 0; outcome < 3; outcome++) {
    row[at + outcome] = Math.exp(floats[head + 1 + outcome] - top);
    total += row[at + outcome];
  }
  for (let outcome = 0; outcome < 3; outcome++) row[at + outcome] /= total;
}

class Instance {
  readonly #network: MessagePassing;
  readonly #indexer: EdgeIndexer;
  readonly #fused: FusedLayers;
  readonly #addresses = new Map<Layer | Term, number>();
  readonly #pairs: number;
  readonly #scratch: number;
  readonly #floats: Float32Array;
  readonly #words: Int32Array;
  readonly #row = new Float32Array(ROW_SIZES.questions);
  #loaded: Float32Array | undefined;

  constructor(define: Define, { network, condition }: Snapshot) {
    this.#network = define(new Layers(), network);
    const { layers } = this.#network;
    this.#indexer = new EdgeIndexer(this.#network, condition.rules);
    let end = 0;
    function take(floats: number): number {
      end += 4 * floats;
      return end - 4 * floats;
    }
    // The weights come first, in their stored order. No position has more tokens than the empty board.
    for (const weights of layers.flatMap(weightsOf)) this.#addresses.set(weights, take(sizeOf(weights.shape)));
    const most = this.#indexer.index(new Int32Array(STATE_WORDS));
    end = aligned(end);
    for (const layer of layers) this.#addresses.set(layer, take(aligned(most.tokens(layer.kind) * layer.width)));
    this.#scratch = take(Math.max(...layers.map((layer) => scratchFloats(layer, most))));
    this.#pairs = take(most.pairs.length);
    const memory = new WebAssembly.Memory({ initial: Math.ceil(end / PAGE) });
    this.#fused = new FusedLayers(simdIn(memory));
    [this.#floats, this.#words] = [new Float32Array(memory.buffer), new Int32Array(memory.buffer)];
  }

  evaluate(weights: Float32Array, state: Int32Array): Float32Array {
    const [floats, row] = [this.#floats, this.#row];
    if (this.#loaded !== weights) floats.set(weights);
    this.#loaded = weights;
    const pass = { edges: this.#indexer.index(state), pairs: this.#pairs, scratch: this.#scratch };
    this.#words.set(pass.edges.pairs, this.#pairs / 4);
    const at = (of: Layer | Term): number => this.#addresses.get(of) as number;
    const { layers, heads } = this.#network;
    for (const layer of layers) this.#fused.forward(layer, at, pass);

    const legal = legalMasks(state);
    for (let action = 0; action < ACTIONS; action++) {
      const head = at(isGive(action) ? heads.gives : heads.placements) / 4 + HEAD_WIDTH * (action % PLACE);
      row[action] = legal[action] ? floats[head] : ILLEGAL_LOGIT;
      writeChances(row, actionChancesAt(action), floats, head);
    }
    writeChances(row, ACTIONS, floats, at(heads.value) / 4);
    return row;
  }
}

// One instance for each shape of network, since a WebAssembly memory is freed late and a run has thousands of weights.
const instances = new Map<string, Instance>();

export function messagePassingEvaluator(define: Define, snapshot: Snapshot): Evaluator<Float32Array> {
  const key = JSON.stringify([snapshot.network, snapshot.condition.rules]);
  const instance = instances.get(key) ?? new Instance(define, snapshot);
  instances.set(key, instance);
  return singleEvaluator('questions', (state) => instance.evaluate(snapshot.weights, state));
}
