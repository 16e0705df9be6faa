// The typed face of the WebAssembly kernel in assembly/.
import { EVALUATION_SIZE, type Evaluator } from '../env/evaluator.ts';
import { STATE_WORDS } from '../env/packed.ts';
import { LINES, winnableTraits } from '../env/rules.ts';
import { SAMPLE_WORDS } from '../env/sample.ts';
import { compileWasm } from '../env/wasm.ts';
import { type FeaturePart, type Shape, sizeOf } from './graph.ts';
import type { Gradients, LossWeights } from './loss.ts';
import { type Model, weightedOf } from './model.ts';
import type { NetworkSettings, Weighted } from './network.ts';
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

class Kernel {
  readonly #wasm: KernelExports;
  readonly #sample: Int32Array;
  readonly #output: Float32Array;
  readonly #weights: Float32Array;
  readonly #gradients: Float32Array;
  #loaded: Float32Array | undefined;

  constructor({ network, variant, weights }: Weighted) {
    compiled ??= compileWasm(WASM_BASE64);
    const wasm = new WebAssembly.Instance(compiled).exports as unknown as KernelExports;
    const lines = LINES[variant.rules];
    wasm.configure(
      lines.length,
      winnableTraits(variant),
      network.width,
      network.depth,
      weights.length,
      network.type === 'dual',
    );
    const { buffer } = wasm.memory;
    new Uint8Array(buffer).set(lines.flat(), wasm.lineCellsAddress());
    this.#wasm = wasm;
    this.#sample = new Int32Array(buffer, wasm.sampleAddress(), SAMPLE_WORDS);
    this.#output = new Float32Array(buffer, wasm.outputAddress(), EVALUATION_SIZE);
    this.#weights = new Float32Array(buffer, wasm.weightsAddress(), weights.length);
    this.#gradients = new Float32Array(buffer, wasm.gradientsAddress(), weights.length);
  }

  #load(weights: Float32Array): void {
    if (this.#loaded !== weights) this.#weights.set(weights);
    this.#loaded = weights;
  }

  evaluate(weights: Float32Array, states: Int32Array, count: number, out: Float32Array): void {
    this.#load(weights);
    for (let index = 0; index < count; index++) {
      for (let word = 0; word < STATE_WORDS; word++) this.#sample[word] = states[index * STATE_WORDS + word];
      this.#wasm.evaluate();
      out.set(this.#output, index * EVALUATION_SIZE);
    }
  }

  features(states: Int32Array, part: FeaturePart, shape: Shape): Float32Array {
    const count = states.length / STATE_WORDS;
    const [lists, width] = [sizeOf(shape.slice(1, -1)), shape[shape.length - 1]];
    const address = part === 'pairs' ? this.#wasm.pairListsAddress() : this.#wasm.positionListAddress();
    const bytes = new Uint8Array(this.#wasm.memory.buffer, address);
    const out = new Float32Array(count * lists * width);
    for (let index = 0; index < count; index++) {
      this.#sample.set(states.subarray(index * STATE_WORDS, (index + 1) * STATE_WORDS));
      this.#wasm.describe();
      for (let list = 0; list < lists; list++) {
        const at = list * LIST_BYTES;
        for (let entry = bytes[at]; entry > 0; entry--) out[(index * lists + list) * width + bytes[at + entry]]++;
      }
    }
    return out;
  }

  learn(weights: Float32Array, samples: Int32Array, lossWeights: LossWeights): Gradients {
    this.#load(weights);
    this.#wasm.clearGradients();
    const losses = { policy: 0, value: 0, actionValues: 0 };
    for (let at = 0; at < samples.length; at += SAMPLE_WORDS) {
      for (let word = 0; word < SAMPLE_WORDS; word++) this.#sample[word] = samples[at + word];
      this.#wasm.learn(lossWeights.value, lossWeights.actionValues);
      losses.policy += this.#output[0];
      losses.value += this.#output[1];
      losses.actionValues += this.#output[2];
    }
    return { gradients: this.#gradients.slice(), losses };
  }
}

// One instance for each shape of network, since a WebAssembly memory is freed late and a run has thousands of weights.
const kernels = new Map<string, Kernel>();

function kernelFor(weighted: Weighted): Kernel {
  const key = JSON.stringify([weighted.network, weighted.variant]);
  const kernel = kernels.get(key) ?? new Kernel(weighted);
  kernels.set(key, kernel);
  return kernel;
}

export function isFused({ type }: NetworkSettings): boolean {
  return type === 'pair' || type === 'dual';
}

export function kernelEvaluator(weighted: Weighted): Evaluator {
  const kernel = kernelFor(weighted);
  return { evaluate: (states, count, out) => kernel.evaluate(weighted.weights, states, count, out) };
}

export function kernelGradients(weighted: Weighted, samples: Int32Array, lossWeights: LossWeights): Gradients {
  return kernelFor(weighted).learn(weighted.weights, samples, lossWeights);
}

/** One part of networks/features.ts, for states whose empty cells fill all the slots of `shape`. */
export function kernelFeatures(weighted: Weighted, states: Int32Array, part: FeaturePart, shape: Shape): Float32Array {
  return kernelFor(weighted).features(states, part, shape);
}

export function hasFusedKernel(model: Model): boolean {
  return isFused(model.info.network);
}

export function fusedEvaluator(model: Model): Evaluator {
  return kernelEvaluator(weightedOf(model));
}
