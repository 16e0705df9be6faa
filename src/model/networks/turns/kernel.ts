// The typed face of the WebAssembly kernel in assembly/, which scores turns.
import { compileWasm } from '../../../base/wasm.ts';
import { STATE_WORDS } from '../../../env/packed.ts';
import type { WinCondition } from '../../../env/rules.ts';
import { type Evaluator, TURN_SCORES_SIZE } from '../../../mcts/evaluator.ts';
import { turnEvaluator } from '../../../mcts/questions/evaluator.ts';
import type { Weighted } from '../../network.ts';
import { Allocator, type CommonExports, prepareInstance, writeRuleTables } from './memory.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

interface Exports extends CommonExports {
  readonly memory: WebAssembly.Memory;
  stateAddress(): number;
  scoresAddress(): number;
  listAddress(): number;
  scoreTurns(): number;
  describe(): number;
}

let compiled: WebAssembly.Module | undefined;

class Instance {
  readonly #wasm: Exports;
  readonly #state: Int32Array;
  readonly #scores: Float32Array;
  readonly #weights: Float32Array;
  #loaded: Float32Array | undefined;

  constructor({ network, condition, weights }: Weighted) {
    compiled ??= compileWasm(WASM_BASE64);
    const wasm = new WebAssembly.Instance(compiled).exports as unknown as Exports;
    const allocator = new Allocator(wasm.memory, wasm.heapAddress());
    const places = { ...writeRuleTables(allocator, condition), weights: allocator.take(weights.byteLength) };
    prepareInstance(wasm, network, condition, places, allocator.take(wasm.lanesBytes()));
    const { buffer } = wasm.memory;
    this.#wasm = wasm;
    this.#state = new Int32Array(buffer, wasm.stateAddress(), STATE_WORDS);
    this.#scores = new Float32Array(buffer, wasm.scoresAddress(), TURN_SCORES_SIZE);
    this.#weights = new Float32Array(buffer, places.weights, weights.length);
  }

  scoreTurns(weights: Float32Array, state: Int32Array): Float32Array {
    if (this.#loaded !== weights) this.#weights.set(weights);
    this.#loaded = weights;
    for (let word = 0; word < STATE_WORDS; word++) this.#state[word] = state[word];
    this.#wasm.scoreTurns();
    return this.#scores;
  }

  codesOf(state: Int32Array): Uint16Array {
    this.#state.set(state);
    return new Uint16Array(this.#wasm.memory.buffer, this.#wasm.listAddress(), this.#wasm.describe());
  }
}

// One instance for each shape of network, since a WebAssembly memory is freed late and a run has thousands of weights.
const instances = new Map<string, Instance>();

function instanceFor(weighted: Weighted): Instance {
  const key = JSON.stringify([weighted.network, weighted.condition, weighted.weights.length]);
  const instance = instances.get(key) ?? new Instance(weighted);
  instances.set(key, instance);
  return instance;
}

export function turnsEvaluator(weighted: Weighted): Evaluator {
  const instance = instanceFor(weighted);
  return turnEvaluator(weighted.condition, (state) => instance.scoreTurns(weighted.weights, state));
}

/** What it returns lists the codes of a state's own features, which hold until the next call. */
export function codeFinder(condition: WinCondition): (state: Int32Array) => Uint16Array {
  const instance = instanceFor({
    network: { type: 'turns', width: 0, depth: 0 },
    condition,
    weights: new Float32Array(),
  });
  return (state) => instance.codesOf(state);
}
