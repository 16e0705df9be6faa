// The language in which features are defined: sets, flags and counts over one position. A definition is plain data,
// from which tensors.ts makes tensor operations and scripts/feature-kernel.ts makes SIMD code.
// It has no way to place a piece, so no feature can look further ahead than the position that it describes.

/** Things that can be listed, such as the cells. A set of them has at most 16 members. */
export interface Domain {
  readonly size: number;
}

export const CELLS: Domain = { size: 16 };
export const PIECES: Domain = { size: 16 };
/** A trait is one of the eight attribute values, numbered as the bits of `traitsOf`. */
export const TRAITS: Domain = { size: 8 };

/** Runs over a domain: the subjects of a table or a feature, or else the terms that `over` gathers. */
export interface Loop {
  readonly domain: Domain;
  readonly role: 'subject' | 'term';
}

/** The thing that a loop has reached, or one that follows from it. */
export interface Member {
  readonly loop: Loop;
  readonly domain: Domain;
  /** Its number at each turn of the loop. */
  readonly numbers: readonly number[];
}

/** A count, a flag, or a set of a domain's members. */
export type CountKind = 'count' | 'flag' | Domain;

export type Pointwise =
  | 'and'
  | 'or'
  | 'without'
  | 'when'
  | 'choose'
  | 'size'
  | 'isEmpty'
  | 'includes'
  | 'piecesWithAny'
  | 'traitsOfAll'
  | 'traitsOddlyLacked'
  | 'plus'
  | 'times'
  | 'atMost'
  | 'exceeds'
  | 'equals'
  | 'isOdd'
  | 'asCount';

/** How `over` gathers terms: what is in any of them, what is in at least two, or their sum. */
export type Gathering = 'any' | 'twice' | 'sum';

/** Values that one loop works out together. */
export interface Group {
  readonly loop: Loop;
  readonly values: readonly Count[];
  /** For a table: a flag for the members whose entries anything depends on. The others may be left out. */
  readonly needed?: Count;
}

export type CountStep =
  | { readonly type: Pointwise }
  | { readonly type: 'emptyCells' | 'piecesLeft' }
  /** The traits that all the pieces on a line have. */
  | { readonly type: 'sharedTraits'; readonly member: Member }
  /** One number for each turn of the loop, or the only one. A set is a bit for each member. */
  | { readonly type: 'constant'; readonly numbers: readonly number[]; readonly loop?: Loop }
  | { readonly type: 'entry'; readonly table: Group; readonly index: number; readonly member: Member }
  | { readonly type: 'gathered'; readonly terms: Group; readonly index: number; readonly ways: readonly Gathering[] };

export class Count {
  constructor(
    readonly kind: CountKind,
    readonly step: CountStep,
    readonly inputs: readonly Count[] = [],
  ) {}

  #apply(kind: CountKind, type: Pointwise, ...others: readonly (Count | number)[]): Count {
    return new Count(kind, { type }, [this, ...others.map((other) => (other instanceof Count ? other : count(other)))]);
  }

  // Of two sets, or of two flags.
  and(other: Count): Count {
    return this.#apply(this.kind, 'and', other);
  }

  or(other: Count): Count {
    return this.#apply(this.kind, 'or', other);
  }

  without(other: Count): Count {
    return this.#apply(this.kind, 'without', other);
  }

  /** Nothing, or 0, unless the flag is set. */
  when(flag: Count): Count {
    return this.#apply(this.kind, 'when', flag);
  }

  // Of a set.
  size(): Count {
    return this.#apply('count', 'size');
  }

  isEmpty(): Count {
    return this.#apply('flag', 'isEmpty');
  }

  isAny(): Count {
    return ALWAYS.without(this.isEmpty());
  }

  has(member: Member): Count {
    return this.#apply('flag', 'includes', only(member));
  }

  /** Of a set of traits: the pieces, placed or not, that have at least one of them. */
  piecesWithAny(): Count {
    return this.#apply(PIECES, 'piecesWithAny');
  }

  /** Of a set of pieces: the traits that none of them lacks. */
  traitsOfAll(): Count {
    return this.#apply(TRAITS, 'traitsOfAll');
  }

  /** Of a set of pieces: the traits that an odd number of them lack. */
  traitsOddlyLacked(): Count {
    return this.#apply(TRAITS, 'traitsOddlyLacked');
  }

  // Of a count, which is never negative. A flag counts as 0 or 1.
  asCount(): Count {
    return this.kind === 'flag' ? this.#apply('count', 'asCount') : this;
  }

  plus(other: Count | number): Count {
    return this.asCount().#apply('count', 'plus', other instanceof Count ? other.asCount() : other);
  }

  times(factor: number): Count {
    return this.asCount().#apply('count', 'times', factor);
  }

  atMost(limit: number): Count {
    return this.#apply('count', 'atMost', limit);
  }

  exceeds(other: Count | number): Count {
    return this.#apply('flag', 'exceeds', other);
  }

  equals(other: Count | number): Count {
    return this.#apply('flag', 'equals', other);
  }

  isOdd(): Count {
    return this.#apply('flag', 'isOdd');
  }
}

export const ALWAYS = new Count('flag', { type: 'constant', numbers: [1] });
export const EMPTY_CELLS = new Count(CELLS, { type: 'emptyCells' });
export const PIECES_LEFT = new Count(PIECES, { type: 'piecesLeft' });

export function count(number: number): Count {
  return new Count('count', { type: 'constant', numbers: [number] });
}

export function ifElse(flag: Count, whenSet: Count, otherwise: Count): Count {
  return new Count(whenSet.kind, { type: 'choose' }, [flag, whenSet, otherwise]);
}

export function sharedTraits(line: Member): Count {
  return new Count(TRAITS, { type: 'sharedTraits', member: line });
}

/** What the rules say of a member, whatever the position. */
export function fixed(kind: CountKind, member: Member, of: (number: number) => number): Count {
  return new Count(kind, { type: 'constant', numbers: member.numbers.map(of), loop: member.loop });
}

/** The set that holds just this member. */
export function only(member: Member): Count {
  return fixed(member.domain, member, (number) => 1 << number);
}

export function related(domain: Domain, member: Member, of: (number: number) => number): Member {
  return { loop: member.loop, domain, numbers: member.numbers.map(of) };
}

function memberOf(domain: Domain, role: Loop['role']): Member {
  return { loop: { domain, role }, domain, numbers: Array.from({ length: domain.size }, (_, number) => number) };
}

type Named<Name extends string> = Readonly<Record<Name, Count>>;

function mapNamed<Name extends string>(named: Record<Name, unknown>, make: (index: number) => Count): Named<Name> {
  return Object.fromEntries(Object.keys(named).map((name, index) => [name, make(index)])) as Named<Name>;
}

/** A table: facts that are worked out once for each member of a domain, or for those `among` a set, and then looked up. */
export function per<Name extends string>(
  domain: Domain,
  define: (member: Member) => Named<Name>,
  among?: Count,
): (member: Member) => Named<Name> {
  const subject = memberOf(domain, 'subject');
  const named = define(subject);
  const table: Group = { loop: subject.loop, values: Object.values(named), needed: among?.has(subject) };
  return (member) =>
    mapNamed(named, (index) => new Count(table.values[index].kind, { type: 'entry', table, index, member }));
}

/** For `over`: the members that are in at least two of these sets. */
export function twice(set: Count): { readonly twice: Count } {
  return { twice: set };
}

/** Gathers terms over a domain: counts are added, and sets and flags are joined. These loops do not nest. */
export function over<Name extends string>(
  domain: Domain,
  define: (member: Member) => Record<Name, Count | ReturnType<typeof twice>>,
): Named<Name> {
  const member = memberOf(domain, 'term');
  const named = define(member);
  const given: (Count | ReturnType<typeof twice>)[] = Object.values(named);
  const terms: Group = { loop: member.loop, values: given.map((term) => ('twice' in term ? term.twice : term)) };
  const ways = given.map((term) => ('twice' in term ? 'twice' : term.kind === 'count' ? 'sum' : 'any'));
  return mapNamed(named, (index) => new Count(terms.values[index].kind, { type: 'gathered', terms, index, ways }));
}

/** A flag, or a count with the most that it tells apart: [count, 3] is 0, 1, 2, or 3 and more. */
type Field = Count | readonly [Count, number];

export interface Feature {
  readonly name: string;
  /** How many values each field has. */
  readonly sizes: Readonly<Record<string, number>>;
  /** How many combinations of them there are. */
  readonly combinations: number;
  readonly loop: Loop;
  /** Whether the member has this feature, and the number of its combination. */
  readonly present: Count;
  readonly combination: Count;
  /** The same number in two small parts: the first field, and the combination of the others. */
  readonly lead: Count;
  readonly rest: Count;
}

/** Describes each member of a domain for which `present` holds, by the combination of its fields. */
export function feature(
  name: string,
  domain: Domain,
  define: (member: Member) => { readonly present: Count; readonly fields: Readonly<Record<string, Field>> },
): Feature {
  const member = memberOf(domain, 'subject');
  const { present, fields } = define(member);
  const digits = Object.values(fields).map((field) =>
    field instanceof Count
      ? { digit: field.asCount(), size: 2 }
      : { digit: field[0].atMost(field[1]), size: field[1] + 1 },
  );
  const combined = ([first, ...others]: typeof digits): Count =>
    others.reduce((sum, { digit, size }) => sum.times(size).plus(digit), first.digit);
  return {
    name,
    sizes: Object.fromEntries(Object.keys(fields).map((field, index) => [field, digits[index].size])),
    combinations: digits.reduce((product, { size }) => product * size, 1),
    loop: member.loop,
    present,
    combination: combined(digits),
    lead: digits[0].digit,
    rest: combined(digits.slice(1)),
  };
}

/** The combinations of all features are numbered one after another, from 1; 0 means "absent". */
export function firstCodes(features: readonly Feature[]): number[] {
  const firsts = [1];
  for (const { combinations } of features) firsts.push(firsts[firsts.length - 1] + combinations);
  return firsts;
}
