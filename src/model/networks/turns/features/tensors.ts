// The features as tensor operations. Every value is [positions, subjects, terms, members]: an axis has length 1
// where the value does not depend on it, and the last is a set's 0s and 1s, or a count, or a flag.
import { BATCH, constant, Term } from '../../../graph.ts';
import { type Boards, PIECE_TRAITS, PIECES_WITH } from '../../boards.ts';
import { choose, not } from '../../layers.ts';
import type { Count, CountStep, Feature, Member, Pointwise } from './counting.ts';

/** No count is above the number of lines. */
const PARITIES = constant([32], (number) => number % 2);
/** For each piece, the traits that it lacks. */
const LACKED = PIECE_TRAITS.equal(0);

const POINTWISE: Readonly<
  Record<Exclude<Pointwise, 'size' | 'isEmpty' | 'includes'>, (a: Term, b: Term, c: Term) => Term>
> = {
  and: (a, b) => a.mul(b),
  when: (a, b) => a.mul(b),
  times: (a, b) => a.mul(b),
  or: (a, b) => a.add(b).atMost(1),
  without: (a, b) => a.mul(not(b)),
  choose,
  piecesWithAny: (a) => a.matMul(PIECES_WITH).atMost(1),
  traitsOfAll: (a) => not(a.matMul(LACKED).atMost(1)),
  traitsOddlyLacked: (a) => PARITIES.gather(0, a.matMul(LACKED)),
  plus: (a, b) => a.add(b),
  atMost: (a, b) => a.atMost(b),
  exceeds: (a, b) => a.sub(b).relu().atMost(1),
  equals: (a, b) => a.equal(b),
  isOdd: (a) => PARITIES.gather(0, a),
  asCount: (a) => a,
};

function constantOf({ kind }: Count, { numbers, loop }: Extract<CountStep, { type: 'constant' }>): Term {
  const isSet = typeof kind === 'object';
  const width = isSet ? kind.size : 1;
  const { operation } = constant([numbers.length, width], (turn, bit) =>
    isSet ? (numbers[turn] >> bit) & 1 : numbers[turn],
  );
  return new Term(operation, [], loop?.role === 'term' ? [1, 1, numbers.length, width] : [1, numbers.length, 1, width]);
}

/** A table's entry for a member, along the axis of that member's loop. */
function entryOf(table: Term, { loop, numbers }: Member): Term {
  const inOrder = numbers.every((number, turn) => number === turn);
  const entries = inOrder
    ? table
    : table.gather(
        1,
        constant([numbers.length], (turn) => numbers[turn]),
      );
  return loop.role === 'term' ? entries.reshape(1, numbers.length, table.width) : entries;
}

const [SUBJECTS, TERMS, MEMBERS] = [1, 2, 3];

function variesOnlyAlong(term: Term, axis: number): boolean {
  return term.shape[axis] > 1 && term.shape[axis === SUBJECTS ? TERMS : SUBJECTS] === 1;
}

// A tensor with subjects, terms and members all at once would be most of the work. Wherever one is about to be summed
// or picked from, a matrix product or a transposition does without it.
class Translation {
  readonly #terms = new Map<Count, Term>();

  constructor(private readonly boards: Boards) {}

  of(value: Count): Term {
    const term = this.#terms.get(value) ?? this.#translate(value);
    this.#terms.set(value, term);
    return term;
  }

  #translate(value: Count): Term {
    const { step, inputs } = value;
    switch (step.type) {
      case 'emptyCells':
      case 'piecesLeft':
        return this.boards[step.type];
      case 'sharedTraits':
        return entryOf(this.boards.sharedTraits, step.member);
      case 'constant':
        return constantOf(value, step);
      case 'entry':
        return entryOf(this.of(step.table.values[step.index]), step.member);
      case 'gathered': {
        const sum = this.#sumOverTerms(step.terms.values[step.index]);
        return { sum, any: sum.atMost(1), twice: sum.atMost(2).sub(sum.atMost(1)) }[step.ways[step.index]];
      }
      case 'size':
        return this.#size(inputs[0]);
      case 'isEmpty':
        return not(this.#size(inputs[0]).atMost(1));
      case 'includes':
        return this.#includes(inputs[0], inputs[1]);
      default: {
        const [a, b, c] = inputs.map((input) => this.of(input));
        return POINTWISE[step.type](a, b, c);
      }
    }
  }

  #sumOverTerms(value: Count): Term {
    const [set, flag] = value.inputs.map((input) => this.of(input));
    if (value.step.type !== 'when' || !variesOnlyAlong(set, TERMS) || flag.shape[TERMS] === 1)
      return this.of(value).sum(TERMS);
    const [, subjects, terms] = flag.shape;
    const sets = set.shape[0] === BATCH ? set.reshape(terms, set.width) : set.reshape(set.width);
    return flag.reshape(subjects, terms).matMul(sets).reshape(subjects, 1, set.width);
  }

  #size(value: Count): Term {
    const [a, b] = value.inputs.map((input) => this.of(input));
    if (
      value.step.type !== 'without' ||
      !variesOnlyAlong(a, SUBJECTS) ||
      !variesOnlyAlong(b, TERMS) ||
      b.shape[0] === BATCH
    ) {
      return this.of(value).sum(MEMBERS);
    }
    const [subjects, terms] = [a.shape[SUBJECTS], b.shape[TERMS]];
    return a.matMul(not(b).reshape(b.width).transpose(1, 0).reshape(terms)).reshape(subjects, terms, 1);
  }

  #includes(set: Count, { step }: Count): Term {
    const term = this.of(set);
    const axis = step.type === 'constant' && step.loop?.role === 'term' ? TERMS : SUBJECTS;
    const inOrder = step.type === 'constant' && step.numbers.every((number, turn) => number === 1 << turn);
    if (!inOrder || term.shape[axis] > 1)
      throw new Error('`has` takes the member of a loop that its set does not depend on');
    return term.transpose(...[0, SUBJECTS, TERMS, MEMBERS].with(axis, MEMBERS).with(MEMBERS, axis));
  }
}

/** For each feature, [positions, subjects]: `entry` of each subject's combination, or 0 where it is absent. */
export function entryTerms(
  features: readonly Feature[],
  boards: Boards,
  entry: (feature: number, combination: number) => number,
): Term[] {
  const translation = new Translation(boards);
  return features.map(({ loop, present, lead, rest, sizes, combinations }, index) => {
    // In two steps, since a combination's number may be too large for a half float.
    const [leads] = Object.values(sizes);
    const rests = combinations / leads;
    const entries = constant([rests, leads], (row, column) => entry(index, column * rests + row));
    const [row, column] = [rest, lead.plus(1)].map((part) =>
      translation.of(part.when(present)).reshape(loop.domain.size),
    );
    const isColumn = column.reshape(loop.domain.size, 1).equal(constant([leads], (number) => number + 1));
    return entries.gather(0, row).mul(isColumn).sum(2).reshape(loop.domain.size);
  });
}
