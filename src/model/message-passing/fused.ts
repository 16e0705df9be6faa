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

/** Some vectors, by the numbers that the SIMD code has for them and for their kind. */
interface Slot {
  readonly number: number;
  readonly kind: number;
  readonly width: number;
}

/** A term that has weights, with all that their gradient needs. `at` is the address of the weights. */
interface WeightedTerm {
  readonly way: StepTerm['way'];
  readonly at: number;
  readonly item: number;
  readonly input: Slot;
  readonly gradient: Slot;
}

/** Where a batch lies in the heap. `places[n]` is the address of the vectors with the number n. */
interface Layout {
  readonly positions: number;
  readonly places: Uint32Array;
}

export class FusedNetwork {
  /** It holds the weights, their transposes, the program and spare room, and then the activations of the last batch. */
  readonly heap = new Heap();
  readonly steps: Steps;
  /** The SIMD code numbers the forward vectors from 1, and their gradients after them. */
  readonly #numbers: ReadonlyMap<Vectors | undefined, number>;
  readonly #slots: Record<'forward' | 'backward' | 'heads' | 'headGradients', readonly Slot[]>;
  readonly #weighted: readonly WeightedTerm[];
  /** The program is the relations, and then the items of the forward and the backward steps. */
  readonly #addresses: Record<'transposed' | 'program' | 'forward' | 'backward' | 'end' | 'spare' | 'batch', number>;
  #loaded: object | undefined;
  #isTransposed = false;

  constructor(
    readonly network: MessagePassing,
    private readonly condition: WinCondition,
  ) {
    const { heap } = this;
    this.steps = stepsOf(network);
    const { forward, backward, gradients, heads, weightCount } = this.steps;
    const stored = forward.flatMap((step) => [step, ...step.terms.flatMap(({ ties }) => ties ?? [])]);
    this.#numbers = new Map([undefined, ...stored, ...gradients.values()].map((each, number) => [each, number]));
    const slotOf = (vectors: Vectors): Slot => ({
      number: this.#numbers.get(vectors) as number,
      kind: KINDS.indexOf(vectors.kind),
      width: vectors.width,
    });
    const gradientOf = (step: Step): Slot => slotOf(gradients.get(step) as Step);
    this.#slots = {
      forward: stored.map(slotOf),
      backward: backward.map(slotOf),
      heads: heads.map(slotOf),
      headGradients: heads.map(gradientOf),
    };

    heap.borrow(weightCount);
    const [transposed, program] = [heap.borrow(weightCount), heap.borrow(0)];
    const words = [...relationWords(condition.rules)];
    const items = new Map<Step, number>();
    for (const step of [...forward, ...backward]) {
      items.set(step, program + 4 * words.length);
      words.push(...this.#item(step), ...step.terms.flatMap((term) => this.#item(step, term)));
    }
    const itemOf = (step: Step): number => items.get(step) as number;
    const mostTerms = Math.max(...[...items.keys()].map(({ terms }) => terms.length));
    this.#addresses = {
      transposed,
      program: heap.store(Uint32Array.from(words)),
      forward: itemOf(forward[0]),
      backward: itemOf(backward[0]),
      end: program + 4 * words.length,
      spare: heap.borrow(CHUNK * LISTS_FLOATS + ITEM_WORDS * mostTerms),
      batch: heap.borrow(0),
    };

    this.#weighted = forward.flatMap((step) =>
      step.terms.flatMap(({ way, from = step, weights }) =>
        weights === undefined
          ? []
          : { way, at: 4 * weights, item: itemOf(step), input: slotOf(from), gradient: gradientOf(step) },
      ),
    );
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

  /** `identity` stands for these very numbers, so that weights that are loaded already are not copied again. */
  load(weights: Float32Array, identity: object = weights): void {
    if (this.#loaded === identity) return;
    this.heap.floats().set(weights);
    [this.#loaded, this.#isTransposed] = [identity, false];
  }

  batchOf(states: Int32Array): TokenBatch {
    return new TokenBatch(states, this.condition, this.network.scoresTurns);
  }

  /** Borrows room for a batch's activations. They always get the same places, so the way back finds them. */
  #layOut(batch: TokenBatch): Layout {
    const { heap } = this;
    heap.release(this.#addresses.batch);
    const layout = { positions: heap.store(batch.words), places: new Uint32Array(this.#numbers.size) };
    for (const { number, kind, width } of this.#slots.forward)
      layout.places[number] = heap.borrow(batch.counts[kind] * width);
    return layout;
  }

  /** Takes the steps whose items lie from `first` up to `end`, for a chunk of the batch. */
  #runSteps(batch: TokenBatch, { positions, places }: Layout, chunk: number, first: number, end: number): void {
    const { program, transposed, spare } = this.#addresses;
    const [start, count] = [positions + 4 * POSITION_WORDS * chunk, Math.min(CHUNK, batch.positions - chunk)];
    this.heap.simd.prepare(program, start, count, this.heap.store(places), transposed, spare);
    this.heap.simd.runLayerSteps(first, end);
  }

  /** Gives the places of the heads among the heap's floats. */
  forward(batch: TokenBatch): HeadStarts {
    const layout = this.#layOut(batch);
    for (let chunk = 0; chunk < batch.positions; chunk += CHUNK)
      this.#runSteps(batch, layout, chunk, this.#addresses.forward, this.#addresses.backward);
    return this.#slots.heads.map(({ number }) => layout.places[number] / 4);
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
    const { weightCount } = this.steps;
    const layout = this.#layOut(batch);
    const total = heap.borrow(weightCount);
    heap.simd.clear(total, weightCount);
    if (!this.#isTransposed) this.#transposeWeights();
    const starts = this.#slots.headGradients.map(({ number, kind, width }) => {
      layout.places[number] = heap.borrow(batch.counts[kind] * width);
      heap.simd.clear(layout.places[number], batch.counts[kind] * width);
      return layout.places[number] / 4;
    });
    seed(starts);

    const scratch = heap.borrow(0);
    for (let chunk = 0; chunk < batch.positions; chunk += CHUNK) {
      const [firsts, ends] = [batch.firstTokens(chunk), batch.firstTokens(chunk + CHUNK)];
      // Every chunk's gradients use the same room, so their places are those that the batch's first token would have.
      heap.release(scratch);
      for (const { number, kind, width } of this.#slots.backward)
        layout.places[number] = heap.borrow((ends[kind] - firsts[kind]) * width) - 4 * firsts[kind] * width;
      this.#runSteps(batch, layout, chunk, this.#addresses.backward, this.#addresses.end);
      for (const term of this.#weighted) {
        const { kind } = term.gradient;
        this.#addWeightGradient(total + term.at, term, layout.places, firsts[kind], ends[kind] - firsts[kind]);
      }
    }
    return heap.floats(total, weightCount);
  }

  #transposeWeights(): void {
    for (const { way, at, input, gradient } of this.#weighted)
      if (way === 'product') this.heap.simd.transpose(this.#addresses.transposed + at, at, input.width, gradient.width);
    this.#isTransposed = true;
  }

  /** Adds to `to` what `rows` tokens from `first` on contribute. */
  #addWeightGradient(to: number, term: WeightedTerm, places: Uint32Array, first: number, rows: number): void {
    const { simd } = this.heap;
    const { way, input, gradient } = term;
    const x = places[input.number] + 4 * first * input.width;
    const dy = places[gradient.number] + 4 * first * gradient.width;
    if (way === 'bias') simd.sumRows(to, dy, rows, gradient.width);
    else if (way === 'table') simd.addToTable(to, term.item, dy);
    else simd.multiplyColumns(to, x, dy, rows, input.width, gradient.width);
  }
}
