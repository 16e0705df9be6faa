// The typed interface of the WebAssembly kernel in assembly/, which scores turns.

import { compileWasm } from '../../../base/webassembly.ts';
import { STATE_WORDS } from '../../../env/packed.ts';
import type { WinCondition } from '../../../env/rules.ts';
import { type Evaluator, singleEvaluator, TURN_SCORES_SIZE } from '../../../mcts/evaluator.ts';
import type { Snapshot } from '../../settings.ts';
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
  readonly #code: Exports;
  readonly #state: Int32Array;
  readonly #scores: Float32Array;
  readonly #weights: Float32Array;
  #loaded: Float32Array | undefined;

  constructor({ network, condition, weights }: Snapshot) {
    compiled ??= compileWasm(WASM_BASE64);
    const code = new WebAssembly.Instance(compiled).exports as unknown as Exports;
    const allocator = new Allocator(code.memory, code.heapAddress());
    const places = { ...writeRuleTables(allocator, condition), weights: allocator.take(weights.byteLength) };
    prepareInstance(code, network, condition, places, allocator.take(code.lanesBytes()));
    const { buffer } = code.memory;
    this.#code = code;
    this.#state = new Int32Array(buffer, code.stateAddress(), STATE_WORDS);
    this.#scores = new Float32Array(buffer, code.scoresAddress(), TURN_SCORES_SIZE);
    this.#weights = new Float32Array(buffer, places.weights, weights.length);
  }

  scoreTurns(weights: Float32Array, state: Int32Array): Float32Array {
    if (this.#loaded !== weights) this.#weights.set(weights);
    this.#loaded = weights;
    for (let word = 0; word < STATE_WORDS; word++) this.#state[word] = state[word];
    this.#code.scoreTurns();
    return this.#scores;
  }

  codesOf(state: Int32Array): Uint16Array {
    this.#state.set(state);
    return new Uint16Array(this.#code.memory.buffer, this.#code.listAddress(), this.#code.describe());
  }
}

// One instance for each shape of network, since a WebAssembly memory is freed late and a run has thousands of weights.
const instances = new Map<string, Instance>();

function instanceFor(snapshot: Snapshot): Instance {
  const key = JSON.stringify([snapshot.network, snapshot.condition, snapshot.weights.length]);
  const instance = instances.get(key) ?? new Instance(snapshot);
  instances.set(key, instance);
  return instance;
}

export function turnsEvaluator(snapshot: Snapshot): Evaluator<Float32Array> {
  const instance = instanceFor(snapshot);
  return singleEvaluator('turns', (state) => instance.scoreTurns(snapshot.weights, state));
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
