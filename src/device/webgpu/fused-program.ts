// Lays out a batch for fused-shader.ts, and lists its calls.

import { countBits, STATE_WORDS } from '../../env/packed.ts';
import type { Rules } from '../../env/rules.ts';
import { liveParts, relatedParts } from '../../model/message-passing/edge-index.ts';
import { AXES, type Kind, TABLE_ROWS } from '../../model/message-passing/tokens.ts';
import { FUSED_SHADER, PARTS, POSITION_WORDS, RELATION_WORDS } from './fused-shader.ts';
import { bitsOf, type Call, type Program, type Transfer } from './operation.ts';
import { type Step, type Steps, type Term, type Vectors, WAYS } from './steps.ts';

/** The fields of the shader's `Item` after its kind. */
const FIELDS = ['at', 'width', 'scale', 'terms', 'relu', 'gate', 'way', 'weights', 'tops', 'ties'] as const;
type Item = Partial<Record<(typeof FIELDS)[number], number>>;

/** A weight's gradient is a sum over all tokens, which is cut into parts so that every thread of a card has work. */
const MOST_PARTS = 32;
const MOST_FLOATS_IN_PARTS = 2 ** 25;
const MOST_THREADS = 2 ** 20;
const POSITIONS_IN_PART = 16;

const relations = new Map<Rules, Uint32Array>();

function relationWords(rules: Rules): Uint32Array {
  if (!relations.has(rules)) {
    const words = new Uint32Array(RELATION_WORDS);
    for (const [index, parts] of AXES.flatMap((to) => AXES.map((from) => relatedParts(rules, to, from))).entries())
      words.set(parts, index * PARTS);
    relations.set(rules, words);
  }
  return relations.get(rules) as Uint32Array;
}

export class FusedProgram {
  readonly positions: number;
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

  /** It starts with the way forward. */
  constructor(
    private readonly steps: Steps,
    rules: Rules,
    states: Int32Array,
  ) {
    this.positions = states.length / STATE_WORDS;
    this.floats = steps.weightCount;
    this.#words = new Uint32Array(RELATION_WORDS + this.positions * POSITION_WORDS);
    this.#wordCount = this.#words.length;
    this.#words.set(relationWords(rules));
    this.#describePositions(states, liveParts(states, rules));
    this.#calls.push({ entry: 'listTokens', first: 0, threads: this.positions, count: this.#kinds.size });
    for (const kind of this.#kinds.keys()) this.#addItem(kind, { width: this.positions });
    for (const step of steps.forward) this.#takeStep(step);
  }

  #describePositions(states: Int32Array, live: Int32Array): void {
    const words = this.#words;
    for (let position = 0, at = RELATION_WORDS; position < this.positions; position++, at += POSITION_WORDS) {
      for (let word = 0; word < STATE_WORDS; word++) words[at + word] = states[position * STATE_WORDS + word];
      for (let axis = 0; axis < AXES.length; axis++)
        words[at + STATE_WORDS + axis] = live[position * AXES.length + axis];
    }
    for (const kind of new Set(this.steps.forward.map((step) => step.kind))) {
      const [board, set] = kind.map((axis) => AXES.indexOf(axis));
      const number = this.#kinds.size;
      let count = 0;
      for (let at = RELATION_WORDS + STATE_WORDS; at < words.length; at += POSITION_WORDS) {
        words[at + AXES.length + number] = count;
        count += countBits(words[at + board]) * countBits(words[at + set]);
      }
      this.#kinds.set(kind, [board, set, number, this.#wordCount, count]);
      this.#wordCount += count;
    }
  }

  #tokens(kind: Kind): number {
    return this.#kinds.get(kind)?.[4] ?? 0;
  }

  /** In fours, and 0 for none. */
  #placeOf(vectors: Vectors | undefined): number {
    if (vectors && !this.#places.has(vectors)) {
      this.#places.set(vectors, this.floats / 4);
      this.floats += 4 * Math.ceil(this.#tokens(vectors.kind) / 4) * vectors.width;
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

  #addTerm(step: Step, { way, from, weights = 0, scale = 1, tops, ties }: Term, changes?: Item): void {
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
    const threads = (Math.ceil(this.#tokens(step.kind) / 4) * step.width) / 4;
    this.#calls.push({ entry: 'takeStep', first: this.#itemCount, threads });
    this.#addStep(step);
    for (const term of step.terms) this.#addTerm(step, term);
  }

  /** Where some vectors lie, for a `Transfer`. */
  spanOf(vectors: Vectors): { at: number; length: number } {
    return { at: 4 * this.#placeOf(vectors), length: this.#tokens(vectors.kind) * vectors.width };
  }

  /** Goes back from the gradients of the heads. Gives where that of the weights will lie. */
  goBack(): { at: number; length: number } {
    const { forward, gradients, weightCount } = this.steps;
    for (const step of gradients.values()) if (step.terms.length > 0) this.#takeStep(step);
    const parts = Math.ceil(
      Math.min(MOST_PARTS, MOST_FLOATS_IN_PARTS / weightCount, this.positions / POSITIONS_IN_PART),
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
    return { at, length: weightCount };
  }

  with(inputs: readonly Transfer[], outputs: readonly Transfer[]): Program {
    return {
      shader: FUSED_SHADER,
      floats: this.floats,
      words: this.#words,
      wordCount: this.#wordCount,
      items: Uint32Array.from(this.#items),
      inputs,
      calls: this.#calls,
      outputs,
    };
  }
}
