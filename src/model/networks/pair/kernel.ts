// The typed face of the WebAssembly kernel in assembly/.

import { compileWasm } from '../../../base/webassembly.ts';
import { packedEmptyCells, STATE_WORDS } from '../../../env/packed.ts';
import { LINES, type WinCondition, winnableTraits } from '../../../env/rules.ts';
import { EVALUATION_SIZE, type Evaluator, singleEvaluator } from '../../../mcts/evaluator.ts';
import type { Shape, SparseCounts } from '../../graph.ts';
import type { Gradients, LossWeights } from '../../loss.ts';
import { SAMPLE_WORDS } from '../../sample.ts';
import type { Snapshot } from '../../settings.ts';
import type { Kernel } from '../definition.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

interface KernelExports {
  readonly memory: WebAssembly.Memory;
  lineCellsAddress(): number;
  sampleAddress(): number;
  outputAddress(): number;
  weightsAddress(): number;
  gradientsAddress(): number;
  configure(lines: number, traits: number, width: number, depth: number, weightCount: number, dual: boolean): void;
  pairListsAddress(): number;
  positionListAddress(): number;
  describe(): void;
  evaluate(): void;
  clearGradients(): void;
  learn(valueWeight: number, actionValueWeight: number): void;
}

/** A list of features is a byte for their number, then a byte for each. */
const LIST_BYTES = 16;

let compiled: WebAssembly.Module | undefined;

class Instance {
  readonly #code: KernelExports;
  readonly #sample: Int32Array;
  readonly #output: Float32Array;
  readonly #weights: Float32Array;
  readonly #gradients: Float32Array;
  #loaded: Float32Array | undefined;

  constructor({ network, condition, weights }: Snapshot, dual: boolean) {
    compiled ??= compileWasm(WASM_BASE64);
    const code = new WebAssembly.Instance(compiled).exports as unknown as KernelExports;
    const lines = LINES[condition.rules];
    code.configure(lines.length, winnableTraits(condition), network.width, network.depth, weights.length, dual);
    const { buffer } = code.memory;
    new Uint8Array(buffer).set(lines.flat(), code.lineCellsAddress());
    this.#code = code;
    this.#sample = new Int32Array(buffer, code.sampleAddress(), SAMPLE_WORDS);
    this.#output = new Float32Array(buffer, code.outputAddress(), EVALUATION_SIZE);
    this.#weights = new Float32Array(buffer, code.weightsAddress(), weights.length);
    this.#gradients = new Float32Array(buffer, code.gradientsAddress(), weights.length);
  }

  #load(weights: Float32Array): void {
    if (this.#loaded !== weights) this.#weights.set(weights);
    this.#loaded = weights;
  }

  evaluate(weights: Float32Array, state: Int32Array): Float32Array {
    this.#load(weights);
    for (let word = 0; word < STATE_WORDS; word++) this.#sample[word] = state[word];
    this.#code.evaluate();
    return this.#output;
  }

  features(states: Int32Array, part: FeaturePart, shape: Shape): SparseCounts {
    const count = states.length / STATE_WORDS;
    const [slots, width] = [shape[1], shape[shape.length - 1]];
    const address = part === 'pairs' ? this.#code.pairListsAddress() : this.#code.positionListAddress();
    const bytes = new Uint8Array(this.#code.memory.buffer, address);
    const ones = new Int32Array(count * slots ** 2 * LIST_BYTES);
    let found = 0;
    for (let index = 0; index < count; index++) {
      this.#sample.set(states.subarray(index * STATE_WORDS, (index + 1) * STATE_WORDS));
      this.#code.describe();
      const used = part === 'pairs' ? packedEmptyCells(states, index * STATE_WORDS) : 1;
      for (let list = 0; list < used ** 2; list++) {
        const at = list * LIST_BYTES;
        const row = (index * slots + Math.floor(list / used)) * slots + (list % used);
        for (let entry = bytes[at]; entry > 0; entry--) ones[found++] = row * width + bytes[at + entry];
      }
    }
    return { ones: ones.slice(0, found) };
  }

  learn(weights: Float32Array, samples: Int32Array, lossWeights: LossWeights): Gradients {
    this.#load(weights);
    this.#code.clearGradients();
    const losses = { policy: 0, value: 0, actionValues: 0 };
    for (let at = 0; at < samples.length; at += SAMPLE_WORDS) {
      for (let word = 0; word < SAMPLE_WORDS; word++) this.#sample[word] = samples[at + word];
      this.#code.learn(lossWeights.value, lossWeights.actionValues);
      losses.policy += this.#output[0];
      losses.value += this.#output[1];
      losses.actionValues += this.#output[2];
    }
    return { gradients: this.#gradients.slice(), losses };
  }
}

// One instance for each shape of network, since a WebAssembly memory is freed late and a run has thousands of weights.
const instances = new Map<string, Instance>();

function instanceFor(snapshot: Snapshot, dual: boolean): Instance {
  const key = JSON.stringify([snapshot.network, snapshot.condition, snapshot.weights.length, dual]);
  const instance = instances.get(key) ?? new Instance(snapshot, dual);
  instances.set(key, instance);
  return instance;
}

/** With `dual`, the first half of the weights gives and the second places. */
export function pairKernel({ dual }: { readonly dual: boolean }): Kernel {
  return {
    evaluator(snapshot: Snapshot): Evaluator<Float32Array> {
      const instance = instanceFor(snapshot, dual);
      return singleEvaluator('puct', (state) => instance.evaluate(snapshot.weights, state));
    },
    gradients: (snapshot, samples, lossWeights) =>
      instanceFor(snapshot, dual).learn(snapshot.weights, samples, lossWeights),
  };
}

export type FeaturePart = 'pairs' | 'position';

/** One part of features.ts, with zeros in the spare slots of `shape`. */
export function kernelFeatures(
  condition: WinCondition,
  states: Int32Array,
  part: FeaturePart,
  shape: Shape,
): SparseCounts {
  const network = { type: 'pair', width: 32, depth: 1 } as const;
  return instanceFor({ network, condition, weights: new Float32Array() }, false).features(states, part, shape);
}
