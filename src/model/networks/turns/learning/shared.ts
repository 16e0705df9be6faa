// The typed interface of assembly/: the optimizer's state in a memory that threads share, and the parts of a step.
import { compileWasm } from '../../../../base/webassembly.ts';
import type { WinCondition } from '../../../../env/rules.ts';
import { decaysOf, type OptimizerSettings, type OptimizerState, type StepFactors } from '../../../optimizer.ts';
import { SAMPLE_BYTES, SAMPLE_WORDS } from '../../../sample.ts';
import type { NetworkSettings } from '../../../settings.ts';
import { Allocator, type CommonExports, type Places, prepareInstance, writeRuleTables } from '../memory.ts';
import { WASM_BASE64 } from './wasm.generated.ts';

/** A batch is learned in chunks of this many samples, and its gradient is summed and applied in this many slices. */
export const CHUNK = 256;
export const SLICES = 16;
/** As in assembly/asconfig.json. */
const MOST_PAGES = 16_384;
/** In the order in which assembly/index.ts expects them. */
const VECTORS = ['weights', 'gradients', 'firstMoment', 'secondMoment', 'averaged', 'decays'] as const;

interface Exports extends CommonExports {
  chunkBytes(): number;
  workBytes(): number;
  learnChunk(chunk: number, samples: number, count: number, work: number, valueWeight: number): void;
  lossOf(chunk: number): number;
  sumSlice(slice: number, gradients: number, firstChunk: number, chunks: number): number;
  stepPart(part: number, stride: number, scale: number, rate: number, unbiased: number, share: number): void;
}

/** Plain data, from which any thread can join in. */
export interface Workspace extends Places {
  readonly memory: WebAssembly.Memory;
  readonly network: NetworkSettings;
  readonly weightCount: number;
  /** The bytes from one vector to the next. */
  readonly stride: number;
  readonly chunks: number;
  readonly firstChunk: number;
  /** For each slice, the sum of its squared gradients. */
  readonly squares: number;
  /** For each thread, the places that are its own. */
  readonly threads: readonly Readonly<Record<'lanes' | 'work' | 'samples', number>>[];
}

let compiled: WebAssembly.Module | undefined;

function instantiate(memory: WebAssembly.Memory): Exports {
  compiled ??= compileWasm(WASM_BASE64);
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Exports;
}

export function vectorOf(
  { memory, weights, stride, weightCount }: Workspace,
  name: (typeof VECTORS)[number],
): Float32Array {
  return new Float32Array(memory.buffer, weights + VECTORS.indexOf(name) * stride, weightCount);
}

export function createWorkspace(
  network: NetworkSettings,
  condition: WinCondition,
  settings: OptimizerSettings & { readonly batchSize: number },
  state: OptimizerState,
  workers: number,
): Workspace {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  const code = instantiate(memory);
  const allocator = new Allocator(memory, code.heapAddress());
  // The extra bytes keep the same weight of each vector from competing for one line of the cache.
  const stride = Math.ceil(state.weights.byteLength / 4096) * 4096 + 640;
  const places = { ...writeRuleTables(allocator, condition), weights: allocator.take(VECTORS.length * stride) };
  prepareInstance(code, network, condition, places, 0);
  const chunks = Math.ceil(settings.batchSize / CHUNK);
  const workspace = {
    ...places,
    memory,
    network,
    weightCount: state.weights.length,
    stride,
    chunks,
    firstChunk: allocator.take(chunks * code.chunkBytes()),
    squares: allocator.take(4 * SLICES),
    threads: Array.from({ length: workers }, () => ({
      lanes: allocator.take(code.lanesBytes()),
      work: allocator.take(code.workBytes()),
      samples: allocator.take(CHUNK * SAMPLE_BYTES),
    })),
  };
  const contents = { ...state, decays: decaysOf(network, settings) };
  for (const name of VECTORS) if (name !== 'gradients') vectorOf(workspace, name).set(contents[name]);
  return workspace;
}

/** One thread's view of a workspace. A step is every chunk, then every slice, then every part. */
export class WorkspaceThread {
  /** Where `learnChunk` reads its samples. */
  readonly samples: Int32Array;
  readonly #code: Exports;
  readonly #work: number;
  readonly #squares: Float32Array;

  constructor(
    private readonly workspace: Workspace,
    condition: WinCondition,
    thread: number,
  ) {
    const { memory, network, threads, squares } = workspace;
    this.#code = instantiate(memory);
    prepareInstance(this.#code, network, condition, workspace, threads[thread].lanes);
    this.samples = new Int32Array(memory.buffer, threads[thread].samples, CHUNK * SAMPLE_WORDS);
    this.#work = threads[thread].work;
    this.#squares = new Float32Array(memory.buffer, squares, SLICES);
  }

  #addressOf(chunk: number): number {
    return this.workspace.firstChunk + chunk * this.#code.chunkBytes();
  }

  learnChunk(chunk: number, count: number, valueWeight: number): void {
    this.#code.learnChunk(this.#addressOf(chunk), this.samples.byteOffset, count, this.#work, valueWeight);
  }

  /** The value loss of the batch, summed over its samples. */
  loss(): number {
    let loss = 0;
    for (let chunk = 0; chunk < this.workspace.chunks; chunk++) loss += this.#code.lossOf(this.#addressOf(chunk));
    return loss;
  }

  sumSlice(slice: number): void {
    const { weights, stride, firstChunk, chunks } = this.workspace;
    this.#squares[slice] = this.#code.sumSlice(slice, weights + stride, firstChunk, chunks);
  }

  /** The squared length of the summed gradient. */
  squares(): number {
    return this.#squares.reduce((sum, squares) => sum + squares);
  }

  stepPart(part: number, { scale, rate, unbiased, averagingShare }: StepFactors): void {
    this.#code.stepPart(part, this.workspace.stride, scale, rate, unbiased, averagingShare);
  }
}
