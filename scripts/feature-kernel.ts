// Writes the turns network's features as AssemblyScript. Each 16-bit lane of a vector is one position, so eight are
// described at once, with hardly a branch. A set is a bit for each member, and a flag is all bits or none.
import { RULE_SETS, type Rules } from '../src/env/rules.ts';
import {
  type Count,
  count,
  firstCodes,
  type Gathering,
  type Group,
  type Loop,
  type Member,
  type Pointwise,
} from '../src/model/networks/turns/features/counting.ts';
import { featuresOf } from '../src/model/networks/turns/features/definitions.ts';

const VECTOR = 16;
const ZERO = 'i16x8.splat(0)';
/** Shorter loops over terms are written out. */
const MOST_UNROLLED = 8;

const POINTWISE: Readonly<Record<Pointwise, (a: string, b: string, c: string) => string>> = {
  and: (a, b) => `v128.and(${a}, ${b})`,
  when: (a, b) => `v128.and(${a}, ${b})`,
  or: (a, b) => `v128.or(${a}, ${b})`,
  without: (a, b) => `v128.andnot(${a}, ${b})`,
  choose: (flag, a, b) => `v128.bitselect(${a}, ${b}, ${flag})`,
  size: (a) => `i16x8.extadd_pairwise_i8x16_u(i8x16.popcnt(${a}))`,
  isEmpty: (a) => `i16x8.eq(${a}, ${ZERO})`,
  includes: (a, b) => `i16x8.eq(v128.and(${a}, ${b}), ${b})`,
  piecesWithAny: (a) => `inline.always(piecesWithAny(${a}))`,
  traitsOfAll: (a) => `inline.always(traitsOfAll(${a}))`,
  traitsOddlyLacked: (a) => `inline.always(traitsOddlyLacked(${a}))`,
  plus: (a, b) => `i16x8.add(${a}, ${b})`,
  times: (a, b) => `i16x8.mul(${a}, ${b})`,
  atMost: (a, b) => `i16x8.min_s(${a}, ${b})`,
  exceeds: (a, b) => `i16x8.gt_s(${a}, ${b})`,
  equals: (a, b) => `i16x8.eq(${a}, ${b})`,
  isOdd: (a) => `i16x8.shr_s(i16x8.shl(${a}, 15), 15)`,
  asCount: (a) => `i16x8.shr_u(${a}, 15)`,
};

/** A function's body, or a loop's. `turn` is the loop's counter, in bytes: a number where it is unrolled. */
interface Block {
  readonly loop?: Loop;
  readonly turn: string | number;
  readonly lines: string[];
  readonly names: Map<Count | Group, string>;
}

function blockOf(loop: Loop | undefined, turn: Block['turn']): Block {
  return { loop, turn, lines: [], names: new Map() };
}

/** The loops whose counters a value depends on. */
function loopsOf({ step, inputs }: Count): Loop[] {
  if (step.type === 'gathered') return step.terms.values.flatMap(loopsOf).filter((loop) => loop !== step.terms.loop);
  if ('member' in step) return [step.member.loop];
  return step.type === 'constant' && step.loop ? [step.loop] : [...new Set(inputs.flatMap(loopsOf))];
}

class Writer {
  /** Each stands for a whole vector. */
  readonly constants: number[] = [];
  tableBytes = 0;
  #nextName = 0;

  describe(rules: Rules): string {
    const body = blockOf(undefined, 0);
    const features = featuresOf(rules);
    this.tableBytes = 0;
    for (const [index, { loop, present, combination }] of features.entries()) {
      this.#loop([body], loop, (blocks, { lines }) => {
        lines.push(this.#skipUnless(present, blocks));
        const code = combination.plus(count(firstCodes(features)[index])).when(present);
        const name = this.#nameOf(code, blocks);
        lines.push(`v128.store(codes, ${name});`, `codes += ${VECTOR};`);
      });
    }
    return `export function ${rules}Codes(lanes: usize, codes: usize): usize {\n${body.lines.join('\n')}\nreturn codes;\n}\n`;
  }

  #skipUnless(flag: Count, blocks: readonly Block[]): string {
    return `if (!v128.any_true(${this.#nameOf(flag, blocks)})) continue;`;
  }

  #loop(outer: readonly Block[], loop: Loop, fill: (blocks: Block[], block: Block) => void): void {
    const unrolled = loop.role === 'term' && loop.domain.size <= MOST_UNROLLED;
    const turns = unrolled
      ? Array.from({ length: loop.domain.size }, (_, turn) => turn * VECTOR)
      : [`turn${this.#nextName++}`];
    for (const turn of turns) {
      const block = blockOf(loop, turn);
      fill([...outer, block], block);
      const head = `for (let ${turn}: usize = 0; ${turn} < ${loop.domain.size * VECTOR}; ${turn} += ${VECTOR}) {`;
      outer[outer.length - 1].lines.push(...(unrolled ? block.lines : [head, ...block.lines, '}']));
    }
  }

  /** Works a value out once, in the outermost block that knows all it depends on. */
  #nameOf(value: Count, open: readonly Block[]): string {
    // A constant is loaded where it is used, as a register is worth more than a load.
    if (value.step.type === 'constant') return this.#expression(value, open);
    const loops = loopsOf(value);
    const blocks = open.slice(0, 1 + open.findLastIndex(({ loop }) => !loop || loops.includes(loop)));
    const { names, lines } = blocks[blocks.length - 1];
    if (!names.has(value)) {
      const expression = this.#expression(value, blocks);
      names.set(value, `value${this.#nextName++}`);
      lines.push(`const ${names.get(value)} = ${expression};`);
    }
    return names.get(value) as string;
  }

  #expression({ kind, step, inputs }: Count, blocks: readonly Block[]): string {
    switch (step.type) {
      case 'emptyCells':
        return 'v128.load(lanes, EMPTY_CELLS)';
      case 'piecesLeft':
        return 'v128.load(lanes, PIECES_LEFT)';
      case 'sharedTraits':
        return `v128.load(lanes + ${this.#offsetOf(step.member, blocks)}, SHARED_TRAITS)`;
      case 'constant': {
        const numbers = step.numbers.map((number) => (kind === 'flag' ? 0xffff * number : number));
        return `v128.load(${this.#constantAt(numbers, step.loop, blocks)})`;
      }
      case 'entry': {
        const start = this.#table(step.table, blocks[0]) + step.index * step.table.loop.domain.size * VECTOR;
        return `v128.load(lanes + ${this.#offsetOf(step.member, blocks)}, TABLES + ${start})`;
      }
      case 'gathered':
        return `${this.#gathered(step.terms, step.ways, blocks)}_${step.index}`;
      default: {
        const [a, b, c] = inputs.map((input) => this.#nameOf(input, blocks));
        return POINTWISE[step.type](a, b, c);
      }
    }
  }

  /** The arguments of a load: an address, and an offset that is part of the instruction. */
  #constantAt(numbers: readonly number[], loop: Loop | undefined, blocks: readonly Block[]): string {
    const turn = loop ? turnOf(loop, blocks) : 0;
    const wanted = typeof turn === 'number' ? [numbers[turn / VECTOR]] : numbers;
    const { constants } = this;
    let start = constants.findIndex((_, at) => wanted.every((number, index) => constants[at + index] === number));
    if (start < 0) start = constants.push(...wanted) - wanted.length;
    return `CONSTANTS + ${typeof turn === 'number' ? 0 : turn}, ${start * VECTOR}`;
  }

  #offsetOf({ loop, numbers }: Member, blocks: readonly Block[]): string {
    if (numbers.every((number, turn) => number === turn)) return String(turnOf(loop, blocks));
    const offsets = numbers.map((number) => number * VECTOR);
    return `(load<u16>(${this.#constantAt(offsets, loop, blocks)}) as usize)`;
  }

  /** Fills a table before its first use, and gives its place. */
  #table(table: Group, body: Block): number {
    if (!body.names.has(table)) {
      const [start, columnBytes] = [this.tableBytes, table.loop.domain.size * VECTOR];
      this.tableBytes += table.values.length * columnBytes;
      this.#loop([body], table.loop, (blocks, { turn, lines }) => {
        if (table.needed) lines.push(this.#skipUnless(table.needed, blocks));
        for (const [index, value] of table.values.entries()) {
          const name = this.#nameOf(value, blocks);
          lines.push(`v128.store(lanes + ${turn}, ${name}, TABLES + ${start + index * columnBytes});`);
        }
      });
      body.names.set(table, String(start));
    }
    return Number(body.names.get(table));
  }

  /** Gives the stem of the names that hold the results. */
  #gathered(terms: Group, ways: readonly Gathering[], outer: readonly Block[]): string {
    const { names, lines: before } = outer[outer.length - 1];
    if (!names.has(terms)) {
      const stem = `gathered${this.#nextName++}`;
      before.push(...ways.map((_, index) => `let ${stem}_${index} = ${ZERO}, ${stem}_${index}_once = ${ZERO};`));
      this.#loop(outer, terms.loop, (blocks, { lines }) => {
        for (const [index, way] of ways.entries()) {
          const [total, term] = [`${stem}_${index}`, this.#nameOf(terms.values[index], blocks)];
          const added = way === 'twice' ? POINTWISE.and(`${total}_once`, term, '') : term;
          lines.push(`${total} = ${POINTWISE[way === 'sum' ? 'plus' : 'or'](total, added, '')};`);
          if (way === 'twice') lines.push(`${total}_once = v128.or(${total}_once, ${term});`);
        }
      });
      names.set(terms, stem);
    }
    return names.get(terms) as string;
  }
}

function turnOf(loop: Loop, blocks: readonly Block[]): Block['turn'] {
  const block = blocks.find((each) => each.loop === loop);
  if (!block) throw new Error('a feature uses a member outside its loop');
  return block.turn;
}

export function featureKernelSource(): string {
  const writer = new Writer();
  const written = RULE_SETS.map((rules) => ({
    source: writer.describe(rules),
    tableBytes: writer.tableBytes,
    slots: featuresOf(rules).reduce((sum, { loop }) => sum + loop.domain.size, 0),
  }));
  return [
    "import { EMPTY_CELLS, PIECES_LEFT, SHARED_TRAITS, TABLES } from './lanes';",
    "import { piecesWithAny, traitsOddlyLacked, traitsOfAll } from './traits';",
    `const CONSTANTS = memory.data<u16>([${writer.constants.flatMap((number) => new Array(8).fill(number))}], 16);`,
    `export const TABLE_BYTES: usize = ${Math.max(...written.map(({ tableBytes }) => tableBytes))};`,
    `export const MOST_FEATURES: usize = ${Math.max(...written.map(({ slots }) => slots))};`,
    ...written.map(({ source }) => source),
  ].join('\n');
}
