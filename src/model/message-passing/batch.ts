// The live tokens of a batch, numbered kind by kind, in the words that the SIMD code and the shader both read. They
// find a token's edges from bit masks, so no list of edges is ever built.
import { countBits, lowestBit, maskOf, packedHand, packedPiece, STATE_WORDS } from '../../env/packed.ts';
import { NONE } from '../../env/position.ts';
import { LINES, type Rules, traitsOf, type WinCondition, winnableTraits } from '../../env/rules.ts';
import { AXES, isRelated, KINDS, type Kind, lengthOf } from './tokens.ts';

/** A position's words are its piece in hand plus 1, and then these. assembly/layout.ts repeats the numbers. */
export const CELLS_WITH_TRAIT = 1;
export const LIVE_PARTS = CELLS_WITH_TRAIT + 8;
export const FIRST_TOKENS = LIVE_PARTS + AXES.length;
export const POSITION_WORDS = FIRST_TOKENS + KINDS.length;
/** No axis has more parts than this. */
export const PARTS = 32;

const [WHOLE, LINE, CELL, TRAIT, PIECE, SAFE_PIECE] = AXES.map((_, axis) => LIVE_PARTS + axis);
const [BOARD_AXES, SET_AXES] = [0, 1].map((side) => KINDS.map((kind) => LIVE_PARTS + AXES.indexOf(kind[side])));
const LINE_CELLS = { standard: LINES.standard.map(maskOf), advanced: LINES.advanced.map(maskOf) };
const PIECES_WITH = Array.from({ length: 8 }, (_, trait) =>
  maskOf([...Array(16).keys()].filter((piece) => (traitsOf(piece) >> trait) & 1)),
);

/** For each two axes and each part along the first, a bit for each related part along the second. */
export function relationWords(rules: Rules): Uint32Array {
  const words = new Uint32Array(AXES.length ** 2 * PARTS);
  for (const [index, [to, from]] of AXES.flatMap((to) => AXES.map((from) => [to, from])).entries()) {
    const senders = [...Array(lengthOf(from, rules)).keys()];
    for (let part = 0; part < lengthOf(to, rules); part++)
      words[index * PARTS + part] = maskOf(senders.filter((sender) => isRelated(rules, to, part, from, sender)));
  }
  return words;
}

export function haveSameBoard(states: Int32Array, a: number, b: number): boolean {
  return states[a] === states[b] && states[a + 1] === states[b + 1] && ((states[a + 2] ^ states[b + 2]) & 0xffff) === 0;
}

export class TokenBatch {
  readonly words: Uint32Array;
  positions = 0;
  /** For each state, the number of its position. */
  readonly positionOf: Int32Array;
  /** The number of tokens of each kind, in the order of KINDS. */
  readonly counts = new Uint32Array(KINDS.length);

  /** With `putsHandBack`, neighbouring states that have the same board are one position, and share their tokens. */
  constructor(
    readonly states: Int32Array,
    condition: WinCondition,
    putsHandBack: boolean,
  ) {
    this.positionOf = new Int32Array(states.length / STATE_WORDS);
    const words = new Uint32Array(this.positionOf.length * POSITION_WORDS);
    for (let state = 0, at = 0; at < states.length; state++, at += STATE_WORDS) {
      if (!putsHandBack || at === 0 || !haveSameBoard(states, at, at - STATE_WORDS))
        this.#describe(words, at, putsHandBack ? NONE : packedHand(states, at), condition);
      this.positionOf[state] = this.positions - 1;
    }
    this.words = words.subarray(0, this.positions * POSITION_WORDS);
  }

  #describe(words: Uint32Array, state: number, hand: number, condition: WinCondition): void {
    const at = this.positions++ * POSITION_WORDS;
    const occupied = this.states[state + 2] & 0xffff;
    let pieces = hand === NONE ? 0xffff : 0xffff ^ (1 << hand);
    for (let cells = occupied; cells !== 0; cells &= cells - 1) {
      const piece = packedPiece(this.states, state, lowestBit(cells));
      pieces ^= 1 << piece;
      for (let traits = traitsOf(piece); traits !== 0; traits &= traits - 1)
        words[at + CELLS_WITH_TRAIT + lowestBit(traits)] |= cells & -cells;
    }
    words[at] = hand + 1;
    words[at + WHOLE] = 1;
    words[at + CELL] = 0xffff ^ occupied;
    words[at + TRAIT] = winnableTraits(condition);
    words[at + PIECE] = words[at + SAFE_PIECE] = pieces;
    const lines = LINE_CELLS[condition.rules];
    for (let line = 0; line < lines.length; line++) {
      const empty = lines[line] & ~occupied;
      if (empty !== 0) words[at + LINE] |= 1 << line;
      if (countBits(empty) !== 1) continue;
      for (let traits = words[at + TRAIT]; traits !== 0; traits &= traits - 1) {
        const isThreat = (lines[line] & ~words[at + CELLS_WITH_TRAIT + lowestBit(traits)]) === empty;
        if (isThreat) words[at + SAFE_PIECE] &= ~PIECES_WITH[lowestBit(traits)];
      }
    }
    for (let kind = 0; kind < KINDS.length; kind++) {
      words[at + FIRST_TOKENS + kind] = this.counts[kind];
      this.counts[kind] += countBits(words[at + BOARD_AXES[kind]]) * countBits(words[at + SET_AXES[kind]]);
    }
  }

  tokens(kind: Kind): number {
    return this.counts[KINDS.indexOf(kind)];
  }

  /** The number of a position's first token of each kind. Past the last position, it is the number of those tokens. */
  firstTokens(position: number): Uint32Array {
    const at = position * POSITION_WORDS + FIRST_TOKENS;
    return position < this.positions ? this.words.subarray(at, at + KINDS.length) : this.counts;
  }

  /** Calls `visit` with the number of each of a position's tokens of a kind, and with its two parts. `among` limits the second. */
  forEachToken(
    kind: Kind,
    position: number,
    among: number,
    visit: (token: number, board: number, set: number) => void,
  ): void {
    const [{ words }, at, number] = [this, position * POSITION_WORDS, KINDS.indexOf(kind)];
    const live = words[at + SET_AXES[number]];
    let first = words[at + FIRST_TOKENS + number];
    for (let boards = words[at + BOARD_AXES[number]]; boards !== 0; boards &= boards - 1, first += countBits(live)) {
      for (let sets = live & among; sets !== 0; sets &= sets - 1)
        visit(first + countBits(live & (sets - 1) & ~sets), lowestBit(boards), lowestBit(sets));
    }
  }
}
