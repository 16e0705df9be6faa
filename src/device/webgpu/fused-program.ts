// Lists the calls of fused-shader.ts once for a network. A batch then only fills in its numbers of tokens.

import type { Rules } from '../../env/rules.ts';
import { POSITION_WORDS, relationWords } from '../../model/message-passing/batch.ts';
import { bitsOf, type Step, type Steps, type StepTerm, type Vectors, WAYS } from '../../model/message-passing/steps.ts';
import { AXES, KINDS, type Kind, TABLE_ROWS } from '../../model/message-passing/tokens.ts';
import { FUSED_SHADER, MOST_POSITIONS, RELATION_WORDS } from './fused-shader.ts';
import { type Call, GROUP, type Program } from './operation.ts';
import type { Piece } from './parts.ts';

/** The shader's `Item` has its `Kind`, then these places among the floats, and then these other fields. */
const PLACES = ['at', 'gate', 'tops', 'ties'] as const;
const FIELDS = ['width', 'scale', 'terms', 'relu', 'way', 'weights', 'stride'] as const;
const [KIND_NUMBER, KIND_TOKENS, KIND_COUNT, KIND_WORDS] = [2, 3, 4, 5];
const ITEM_WORDS = KIND_WORDS + PLACES.length + FIELDS.length;
type Item = Partial<Record<(typeof PLACES)[number], Vectors> & Record<(typeof FIELDS)[number], number>>;

/** A weight's gradient is a sum over all tokens, which is cut into shares so that every thread of a card has work. */
const MOST_SHARES = 32;
const MOST_FLOATS_IN_SHARES = 2 ** 25;
const POSITIONS_IN_SHARE = 16;
const MOST_ADDING_THREADS = 2 ** 20;
/** This stands for the place of the shares, which lie after all vectors. */
const SHARES: Vectors = { kind: KINDS[0], width: 0 };

function vectorsUsedBy(step: Step): Vectors[] {
  const read = step.terms.flatMap(({ way, from, tops, ties }) => [from, way === 'maxBack' ? tops : undefined, ties]);
  return [step, step.gate, ...read].filter((vectors) => vectors !== undefined);
}

/** Gives all vectors a slot of memory. Those that are not kept pass theirs on after the last step that uses them. */
function assignSlots(steps: readonly Step[], kept: readonly Vectors[]): [Vectors[], Map<Vectors, number>] {
  const slots = [...new Set(kept)];
  const slotOf = new Map(slots.map((vectors, slot) => [vectors, slot]));
  const lastUse = new Map(steps.flatMap((step, index) => vectorsUsedBy(step).map((vectors) => [vectors, index])));
  const busyUntil = slots.map(() => Number.POSITIVE_INFINITY);
  for (const [index, step] of steps.entries()) {
    for (const vectors of vectorsUsedBy(step)) {
      if (slotOf.has(vectors)) continue;
      const free = slots.findIndex(
        ({ kind, width }, slot) => busyUntil[slot] < index && kind === vectors.kind && width === vectors.width,
      );
      const slot = free < 0 ? slots.push(vectors) - 1 : free;
      slotOf.set(vectors, slot);
      busyUntil[slot] = lastUse.get(vectors) as number;
    }
  }
  return [[...slots, SHARES], slotOf.set(SHARES, slots.length)];
}

/** Where a piece lies in the card's memory, and the calls that compute it. */
export interface Layout extends Omit<Program, 'inputs' | 'outputs'> {
  readonly backwardCalls: readonly Call[];
  /** The shares of the weights' gradient are added up here. The weights themselves lie at 0. */
  readonly gradientAt: number;
  placeOf(vectors: Vectors): number;
}

export class FusedProgram {
  readonly #relations: Uint32Array;
  readonly #slots: readonly { kind: number; width: number }[];
  readonly #slotOf: ReadonlyMap<Vectors, number>;
  /** Until a batch fills them in, the items have a slot's number plus 1 for each place. */
  readonly #items: Uint32Array;
  readonly #steps: readonly { first: number; kind: number; width: number }[];
  readonly #weighing: Call;

  constructor(
    readonly steps: Steps,
    rules: Rules,
    private readonly learns: boolean,
  ) {
    const { forward, backward, heads, gradients, weightCount } = steps;
    const weighted = (learns ? forward : []).flatMap((step) =>
      step.terms.filter(({ weights }) => weights !== undefined).map((term) => ({ step, term })),
    );
    const taken = learns ? [...forward, ...backward] : forward;
    const kept = weighted.flatMap(({ step, term }) => [gradients.get(step) ?? [], term.from ?? []].flat());
    const [slots, slotOf] = assignSlots(taken, [...heads, ...kept]);
    this.#slots = slots.map(({ kind, width }) => ({ kind: KINDS.indexOf(kind), width }));
    this.#slotOf = slotOf;
    this.#relations = relationWords(rules);

    const words: number[] = [];
    const itemCount = (): number => words.length / ITEM_WORDS;
    function addItem(kind: Kind, item: Item): void {
      words.push(...kind.map((axis) => AXES.indexOf(axis)), KINDS.indexOf(kind), 0, 0);
      for (const place of PLACES) words.push((slotOf.get(item[place] as Vectors) ?? -1) + 1);
      for (const field of FIELDS) words.push(item[field] ?? 0);
    }
    function addStep(step: Step): void {
      const { kind, width, terms, relu = false, gate } = step;
      addItem(kind, { at: step, gate, width: width / 4, terms: terms.length, relu: Number(relu) });
    }
    function addTerm(step: Step, { way, from, weights = 0, scale = 1, tops, ties }: StepTerm, changes?: Item): void {
      const { kind, width } = from ?? step;
      const fields = { width: width / 4, scale: bitsOf(scale), way: WAYS.indexOf(way), weights: weights / 4 };
      addItem(kind, { at: from, tops, ties, ...fields, ...changes });
    }

    for (const kind of KINDS) addItem(kind, {});
    this.#steps = taken.map((step) => {
      const first = itemCount();
      addStep(step);
      for (const term of step.terms) addTerm(step, term);
      return { first, kind: KINDS.indexOf(step.kind), width: step.width };
    });
    const first = itemCount();
    const threads = weighted.map(({ step, term }) => {
      const rows = term.from?.width ?? (term.way === 'table' ? (TABLE_ROWS.get(step.kind) as number) : 1);
      addStep(gradients.get(step) as Step);
      addTerm(step, term, { terms: rows, tops: SHARES, stride: weightCount / 4 });
      return (Math.ceil(rows / 4) * step.width) / 4;
    });
    this.#weighing = { entry: 'weighShares', first, threads: Math.max(0, ...threads), count: weighted.length };
    addItem(SHARES.kind, { at: SHARES, stride: weightCount / 4 });
    this.#items = Uint32Array.from(words);
  }

  #sharesOf({ positions }: Piece): number {
    const most = Math.min(MOST_SHARES, MOST_FLOATS_IN_SHARES / this.steps.weightCount);
    return this.learns ? Math.ceil(Math.min(most, positions / POSITIONS_IN_SHARE)) : 0;
  }

  /** Gives each slot's place, and last the number of all floats. Every slot has room for a multiple of four tokens. */
  #placesOf(piece: Piece): number[] {
    const places = [this.steps.weightCount];
    for (const [slot, { kind, width }] of this.#slots.entries())
      places.push(places[slot] + 4 * Math.ceil(piece.tokens[kind] / 4) * width);
    places[places.length - 1] += this.#sharesOf(piece) * this.steps.weightCount;
    return places;
  }

  #stepCalls({ tokens }: Piece): Call[] {
    return this.#steps.map(({ first, kind, width }) => ({
      entry: 'takeStep',
      first,
      threads: (Math.ceil(tokens[kind] / 4) * width) / 4,
    }));
  }

  fits(piece: Piece, mostBytes: number, mostGroups: number): boolean {
    return (
      piece.positions <= MOST_POSITIONS &&
      4 * (this.#placesOf(piece).at(-1) as number) <= mostBytes &&
      this.#stepCalls(piece).every(({ threads }) => threads <= GROUP * mostGroups)
    );
  }

  layOut(piece: Piece): Layout {
    const { tokens, positions } = piece;
    const { forward, weightCount } = this.steps;
    const places = this.#placesOf(piece);
    const lists = [RELATION_WORDS + positions * POSITION_WORDS];
    for (const [kind, count] of tokens.entries()) lists.push(lists[kind] + count);
    const items = this.#items.slice();
    for (let item = 0; item < items.length; item += ITEM_WORDS) {
      items[item + KIND_TOKENS] = lists[items[item + KIND_NUMBER]];
      items[item + KIND_COUNT] = tokens[items[item + KIND_NUMBER]];
      for (let at = item + KIND_WORDS; at < item + KIND_WORDS + PLACES.length; at++)
        if (items[at] > 0) items[at] = places[items[at] - 1] / 4;
    }
    const shares = this.#sharesOf(piece);
    const last = items.length / ITEM_WORDS - 1;
    items[last * ITEM_WORDS + KIND_WORDS + PLACES.length + FIELDS.indexOf('terms')] = shares;
    const calls = this.#stepCalls(piece);
    const placeOf = (vectors: Vectors): number => places[this.#slotOf.get(vectors) as number];
    return {
      shader: FUSED_SHADER,
      floats: places[places.length - 1],
      words: [this.#relations, piece.words()],
      wordCount: lists[KINDS.length],
      items,
      calls: [
        { entry: 'listTokens', first: 0, threads: positions, count: KINDS.length },
        ...calls.slice(0, forward.length),
      ],
      backwardCalls: [
        ...calls.slice(forward.length),
        { ...this.#weighing, layers: shares },
        { entry: 'addShares', first: last, threads: Math.min(weightCount / 4, MOST_ADDING_THREADS) },
      ],
      gradientAt: placeOf(SHARES),
      placeOf,
    };
  }
}
