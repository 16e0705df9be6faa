// Lays out a batch for fused-shader.ts, and lists its calls.

import type { Rules } from '../../env/rules.ts';
import { relationWords, type TokenBatch } from '../../model/message-passing/batch.ts';
import { bitsOf, type Step, type Steps, type StepTerm, type Vectors, WAYS } from '../../model/message-passing/steps.ts';
import { AXES, KINDS, type Kind, TABLE_ROWS } from '../../model/message-passing/tokens.ts';
import { FUSED_SHADER, RELATION_WORDS } from './fused-shader.ts';
import type { Call, Program, Transfer } from './operation.ts';

/** The fields of the shader's `Item` after its kind. */
const FIELDS = ['at', 'width', 'scale', 'terms', 'relu', 'gate', 'way', 'weights', 'tops', 'ties'] as const;
type Item = Partial<Record<(typeof FIELDS)[number], number>>;

/** A weight's gradient is a sum over all tokens, which is cut into parts so that every thread of a card has work. */
const MOST_PARTS = 32;
const MOST_FLOATS_IN_PARTS = 2 ** 25;
const MOST_THREADS = 2 ** 20;
const POSITIONS_IN_PART = 16;

const relations = new Map<Rules, Uint32Array>();

export class FusedProgram {
  /** The weights lie first. */
  floats: number;
  readonly #words: Uint32Array;
  #wordCount: number;
  /** The shader's `Kind`. */
  readonly #kinds = new Map<Kind, [board: number, set: number, number: number, tokens: number, count: number]>();
  readonly #places = new Map<Vectors, number>();
  readonly #items: number[] = [];
  readonly #calls: Call[] = [];
  #itemCount = 0;

  readonly #forwardCalls: number;
  /** Where the gradient of the weights will lie, if it learns. */
  readonly #gradientAt: number;

  constructor(
    readonly steps: Steps,
    rules: Rules,
    readonly batch: TokenBatch,
    learns: boolean,
  ) {
    this.floats = steps.weightCount;
    relations.set(rules, relations.get(rules) ?? relationWords(rules));
    this.#words = new Uint32Array(RELATION_WORDS + batch.words.length);
    this.#words.set(relations.get(rules) as Uint32Array);
    this.#words.set(batch.words, RELATION_WORDS);
    this.#wordCount = this.#words.length;
    for (const kind of new Set(steps.forward.map((step) => step.kind))) {
      const [board, set] = kind.map((axis) => AXES.indexOf(axis));
      this.#kinds.set(kind, [board, set, KINDS.indexOf(kind), this.#wordCount, batch.tokens(kind)]);
      this.#wordCount += batch.tokens(kind);
    }
    this.#calls.push({ entry: 'listTokens', first: 0, threads: batch.positions, count: this.#kinds.size });
    for (const kind of this.#kinds.keys()) this.#addItem(kind, { width: batch.positions });
    for (const step of steps.forward) this.#takeStep(step);
    this.#forwardCalls = this.#calls.length;
    this.#gradientAt = learns ? this.#goBack() : 0;
  }

  /** In fours, and 0 for none. */
  #placeOf(vectors: Vectors | undefined): number {
    if (vectors && !this.#places.has(vectors)) {
      this.#places.set(vectors, this.floats / 4);
      this.floats += 4 * Math.ceil(this.batch.tokens(vectors.kind) / 4) * vectors.width;
    }
    return this.#places.get(vectors as Vectors) ?? 0;
  }

  #addItem(kind: Kind, item: Item): void {
    this.#items.push(...(this.#kinds.get(kind) as number[]));
    for (const field of FIELDS) this.#items.push(item[field] ?? 0);
    this.#itemCount++;
  }

  #addStep(step: Step): void {
    const { kind, width, terms, relu = false, gate } = step;
    const at = this.#placeOf(step);
    this.#addItem(kind, { at, width: width / 4, terms: terms.length, relu: Number(relu), gate: this.#placeOf(gate) });
  }

  #addTerm(step: Step, { way, from, weights = 0, scale = 1, tops, ties }: StepTerm, changes?: Item): void {
    this.#addItem((from ?? step).kind, {
      at: this.#placeOf(from),
      width: (from ?? step).width / 4,
      scale: bitsOf(scale),
      way: WAYS.indexOf(way),
      weights: weights / 4,
      tops: this.#placeOf(tops),
      ties: this.#placeOf(ties),
      ...changes,
    });
  }

  #takeStep(step: Step): void {
    const threads = (Math.ceil(this.batch.tokens(step.kind) / 4) * step.width) / 4;
    this.#calls.push({ entry: 'takeStep', first: this.#itemCount, threads });
    this.#addStep(step);
    for (const term of step.terms) this.#addTerm(step, term);
  }

  /** Where some vectors lie, for a `Transfer`. */
  spanOf(vectors: Vectors): { at: number; length: number } {
    return { at: 4 * this.#placeOf(vectors), length: this.batch.tokens(vectors.kind) * vectors.width };
  }

  /** Goes back from the gradients of the heads. Gives where that of the weights will lie. */
  #goBack(): number {
    const { forward, backward, gradients, heads, weightCount } = this.steps;
    for (const head of heads) this.#placeOf(gradients.get(head));
    for (const step of backward) this.#takeStep(step);
    const parts = Math.ceil(
      Math.min(MOST_PARTS, MOST_FLOATS_IN_PARTS / weightCount, this.batch.positions / POSITIONS_IN_PART),
    );
    const [at, first] = [this.floats, this.#itemCount];
    this.floats += parts * weightCount;
    let threads = 0;
    for (const step of forward) {
      for (const term of step.terms.filter(({ weights }) => weights !== undefined)) {
        const rows = term.from?.width ?? (term.way === 'table' ? (TABLE_ROWS.get(step.kind) as number) : 1);
        threads = Math.max(threads, (Math.ceil(rows / 4) * step.width) / 4);
        this.#addStep(gradients.get(step) as Step);
        this.#addTerm(step, term, { terms: rows, tops: at / 4, ties: weightCount / 4 });
      }
    }
    this.#calls.push(
      { entry: 'weighParts', first, threads, layers: parts, count: (this.#itemCount - first) / 2 },
      { entry: 'addParts', first: this.#itemCount, threads: Math.min(weightCount / 4, MOST_THREADS) },
    );
    this.#addItem(forward[0].kind, { at: at / 4, width: weightCount / 4, terms: parts });
    return at;
  }

  forwardAndBack(inputs: readonly Transfer[], tensor: Transfer['tensor']): Program {
    const gradient = { tensor, at: this.#gradientAt, length: this.steps.weightCount };
    return { ...this.forward(inputs, [gradient]), calls: this.#calls };
  }

  forward(inputs: readonly Transfer[], outputs: readonly Transfer[]): Program {
    return {
      shader: FUSED_SHADER,
      floats: this.floats,
      words: this.#words,
      wordCount: this.#wordCount,
      items: Uint32Array.from(this.#items),
      inputs,
      calls: this.#calls.slice(0, this.#forwardCalls),
      outputs,
    };
  }
}
