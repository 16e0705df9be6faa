// Runs a message-passing network and its gradient with the SIMD code of assembly/steps.ts.

import { STATE_WORDS } from '../../env/packed.ts';
import type { WinCondition } from '../../env/rules.ts';
import { POSITION_WORDS, relationWords, TokenBatch } from './batch.ts';
import type { MessagePassing } from './layer.ts';
import { type HeadStarts, rowSizeOf, writeRows } from './outputs.ts';
import { Heap } from './simd.ts';
import { bitsOf, type Step, type Steps, type StepTerm, stepsOf, type Vectors, WAYS } from './steps.ts';
import { AXES, KINDS } from './tokens.ts';

/** An `Item` of assembly/layout.ts has this many words. */
const ITEM_WORDS = 13;
/** The lists of assembly/edges.ts take at most this much room for a position. */
const LISTS_FLOATS = 1400;
/** The vectors of this many positions stay in the processor's cache from one step to the next. */
const CHUNK = 8;

/** Where a batch lies in the heap. `places[n]` is the address of the vectors with the number n. */
interface Layout {
  readonly program: number;
  readonly positions: number;
  readonly places: Uint32Array;
  readonly spare: number;
  /** The transpose of every matrix, laid out as the weights are. Only the way back has it. */
  readonly transposed: number;
}

/** A product skips the zeros of its first factor, so a matrix's gradient is added up transposed if that skips more. */
function addsTransposed(step: Step, from: Step): boolean {
  return step.relu === true && !(from.relu && step.width >= from.width);
}

export class FusedNetwork {
  /** The weights lie at its start, and the activations of the last batch after them. */
  readonly heap = new Heap();
  readonly steps: Steps;
  /** The SIMD code numbers these vectors from 1, and their gradients after them. */
  readonly #forward: Vectors[];
  readonly #numbers: ReadonlyMap<Vectors | undefined, number>;
  /** The relations, and then the items of all steps. */
  readonly #program: Uint32Array;
  readonly #itemOffsets = new Map<Step, number>();
  readonly #spareFloats: number;
  /** Each product, with the address of its matrix. */
  readonly #products: readonly { step: Step; from: Step; at: number }[];

  constructor(
    readonly network: MessagePassing,
    private readonly condition: WinCondition,
  ) {
    this.steps = stepsOf(network);
    const { forward, gradients } = this.steps;
    this.#forward = forward.flatMap((step) => [step, ...step.terms.flatMap(({ ties }) => ties ?? [])]);
    this.#numbers = new Map([undefined, ...this.#forward, ...gradients.values()].map((each, number) => [each, number]));
    const words = [...relationWords(condition.rules)];
    const all = [...forward, ...this.steps.backward];
    for (const step of all) {
      this.#itemOffsets.set(step, 4 * words.length);
      words.push(...this.#item(step), ...step.terms.flatMap((term) => this.#item(step, term)));
    }
    this.#program = Uint32Array.from(words);
    this.#products = forward.flatMap((step) =>
      step.terms.flatMap(({ way, from, weights = 0 }) =>
        way === 'product' ? { step, from: from as Step, at: 4 * weights } : [],
      ),
    );
    this.#spareFloats = CHUNK * LISTS_FLOATS + ITEM_WORDS * Math.max(...all.map(({ terms }) => terms.length));
  }

  #item(step: Step, term?: StepTerm): number[] {
    const own = term?.from ?? step;
    const number = (vectors?: Vectors): number => this.#numbers.get(vectors) as number;
    const ofVectors = [
      ...own.kind.map((axis) => AXES.indexOf(axis)),
      KINDS.indexOf(own.kind),
      number(own),
      4 * own.width,
    ];
    const ofStep = [step.terms.length, Number(step.relu ?? false), number(step.gate)];
    const ofTerm = term
      ? [WAYS.indexOf(term.way), 4 * (term.weights ?? 0), bitsOf(term.scale ?? 1), number(term.tops), number(term.ties)]
      : [];
    const fields = [...ofVectors, ...ofStep, ...ofTerm];
    return Array.from({ length: ITEM_WORDS }, (_, index) => fields[index] ?? 0);
  }

  load(weights: Float32Array): void {
    this.heap.release();
    this.heap.store(weights);
  }

  batchOf(states: Int32Array): TokenBatch {
    return new TokenBatch(states, this.condition, this.network.scoresTurns);
  }

  /** Borrows room for a batch's activations. They always get the same places, so the way back finds them. */
  #layOut(batch: TokenBatch): Layout {
    const { heap } = this;
    heap.release(4 * this.steps.weightCount);
    const [program, positions] = [heap.store(this.#program), heap.store(batch.words)];
    const places = new Uint32Array(this.#numbers.size);
    for (const [index, { kind, width }] of this.#forward.entries())
      places[1 + index] = heap.borrow(batch.tokens(kind) * width);
    return { program, positions, places, spare: heap.borrow(this.#spareFloats), transposed: 0 };
  }

  #addressOf({ places }: Layout, vectors?: Vectors): number {
    return places[this.#numbers.get(vectors) as number];
  }

  /** Without a step, it gives the end of the last one. */
  #itemOf({ program }: Layout, step?: Step): number {
    return program + (step ? (this.#itemOffsets.get(step) as number) : this.#program.byteLength);
  }

  /** Takes the steps from `first` up to `end`, for a chunk of the batch. */
  #runSteps(batch: TokenBatch, layout: Layout, chunk: number, first: Step, end?: Step): void {
    const { program, positions, places, transposed, spare } = layout;
    const [start, count] = [positions + 4 * POSITION_WORDS * chunk, Math.min(CHUNK, batch.positions - chunk)];
    this.heap.simd.prepare(program, start, count, this.heap.store(places), transposed, spare);
    this.heap.simd.runLayerSteps(this.#itemOf(layout, first), this.#itemOf(layout, end));
  }

  /** Gives the places of the heads among the heap's floats. */
  forward(batch: TokenBatch): HeadStarts {
    const { forward, backward, heads } = this.steps;
    const layout = this.#layOut(batch);
    for (let chunk = 0; chunk < batch.positions; chunk += CHUNK)
      this.#runSteps(batch, layout, chunk, forward[0], backward[0]);
    return heads.map((head) => this.#addressOf(layout, head) / 4);
  }

  /** Writes an evaluator's row for each state. */
  evaluate(states: Int32Array, rows: Float32Array): Float32Array {
    const size = rowSizeOf(this.network);
    for (let first = 0; first * STATE_WORDS < states.length; first += CHUNK) {
      const batch = this.batchOf(states.subarray(first * STATE_WORDS, (first + CHUNK) * STATE_WORDS));
      const starts = this.forward(batch);
      writeRows(this.network, batch, this.heap.floats(), starts, rows.subarray(first * size, (first + CHUNK) * size));
    }
    return rows;
  }

  /**
   * Gives the gradient of all weights, for the batch that went forward last. `seed` adds to the heads' gradients, which
   * start as zeros. The result holds until the next call.
   */
  backward(batch: TokenBatch, seed: (starts: HeadStarts) => void): Float32Array {
    const { heap } = this;
    const { forward, backward, gradients, heads, weightCount } = this.steps;
    const layout = { ...this.#layOut(batch), transposed: heap.borrow(weightCount) };
    const gradient = heap.borrow(weightCount);
    heap.simd.clear(gradient, weightCount);
    for (const { step, from, at } of this.#products)
      heap.simd.transpose(layout.transposed + at, at, from.width, step.width);
    const starts = heads.map((head) => {
      const address = heap.borrow(batch.tokens(head.kind) * head.width);
      heap.simd.clear(address, batch.tokens(head.kind) * head.width);
      layout.places[this.#numbers.get(gradients.get(head)) as number] = address;
      return address / 4;
    });
    seed(starts);

    const scratch = heap.borrow(0);
    for (let chunk = 0; chunk < batch.positions; chunk += CHUNK) {
      // Every chunk's gradients use the same room, so their places are those that the batch's first token would have.
      heap.release(scratch);
      for (const step of backward) {
        const [first, end] = [chunk, chunk + CHUNK].map(
          (position) => batch.firstToken(step.kind, position) * step.width,
        );
        layout.places[this.#numbers.get(step) as number] = heap.borrow(end - first) - 4 * first;
      }
      this.#runSteps(batch, layout, chunk, backward[0]);
      for (const step of forward) this.#addWeightGradients(batch, layout, chunk, step, gradient);
    }

    // The transposed weights are no longer needed, so their room serves to turn these matrices back.
    for (const { step, from, at } of this.#products.filter(({ step, from }) => addsTransposed(step, from))) {
      heap.simd.transpose(layout.transposed, gradient + at, step.width, from.width);
      heap.simd.copy(gradient + at, layout.transposed, step.width * from.width);
    }
    return heap.floats(gradient, weightCount);
  }

  #addWeightGradients(batch: TokenBatch, layout: Layout, chunk: number, step: Step, gradient: number): void {
    const { simd } = this.heap;
    const first = batch.firstToken(step.kind, chunk);
    const rows = batch.firstToken(step.kind, chunk + CHUNK) - first;
    const dy = this.#addressOf(layout, this.steps.gradients.get(step)) + 4 * first * step.width;
    for (const { way, from, weights = 0 } of step.terms) {
      const to = gradient + 4 * weights;
      if (way === 'bias') simd.sumRows(to, dy, rows, step.width);
      if (way === 'table') simd.addToTable(to, this.#itemOf(layout, step), dy);
      if (way !== 'product' || !from) continue;
      const x = this.#addressOf(layout, from) + 4 * first * from.width;
      if (addsTransposed(step, from as Step)) simd.multiplyColumns(to, dy, x, rows, step.width, from.width);
      else simd.multiplyColumns(to, x, dy, rows, from.width, step.width);
    }
  }
}
