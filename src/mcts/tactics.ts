import { lowestBit, maskOf, packedHand } from '../env/packed.ts';
import { NONE } from '../env/position.ts';
import { LINES, traitsOf, type WinCondition, winnableTraits } from '../env/rules.ts';

const TRAITS = Uint8Array.from({ length: 16 }, (_, piece) => traitsOf(piece));

/** By set of traits: the pieces that have at least one of them. */
export const PIECES_WITH_ANY = Uint16Array.from({ length: 256 }, (_, traits) =>
  TRAITS.reduce((pieces, own, piece) => (own & traits ? pieces | (1 << piece) : pieces), 0),
);

/** What can be seen in a packed state without searching. Choices are bits: pieces when giving, cells when placing. */
export class Tactics {
  /** Whether a line is complete. */
  won = false;
  empty = 0;
  legal = 0;
  /** The placements that win at once. */
  wins = 0;
  safe = 0;
  /** Two halves of a hash that is the same for states whose lines, cells and pieces have the same future. */
  keyLow = 0;
  keyHigh = 0;

  readonly #lineCells: Uint16Array;
  readonly #winnable: number;
  readonly #traitsOnCell = new Uint8Array(16);
  /** For each empty cell: the traits that would win on it, and those that it would turn into threats. */
  readonly #threats = new Uint8Array(16);
  readonly #pairs = new Uint8Array(16);
  /** For each empty cell: the traits that would still win elsewhere once it is filled. */
  readonly #otherThreats = new Uint8Array(16);
  /** The pieces that are not on the board. */
  #unplaced = 0;

  constructor(condition: WinCondition) {
    this.#lineCells = Uint16Array.from(LINES[condition.rules], maskOf);
    this.#winnable = winnableTraits(condition);
  }

  inspect(states: Int32Array, at: number): void {
    const occupied = states[at + 2] & 0xffff;
    const hand = packedHand(states, at);
    let pool = hand === NONE ? 0xffff : 0xffff ^ (1 << hand);
    for (let cell = 0; cell < 16; cell++) {
      const piece = (states[at + (cell >> 3)] >> (4 * (cell & 7))) & 15;
      this.#traitsOnCell[cell] = TRAITS[piece];
      this.#threats[cell] = this.#pairs[cell] = 0;
      pool ^= ((occupied >> cell) & 1) << piece;
    }
    this.keyLow = Math.imul(states[at + 2], 0x9e3779b1);
    this.keyHigh = pool;
    const empty = occupied ^ 0xffff;
    this.empty = empty;
    this.#unplaced = hand === NONE ? pool : pool | (1 << hand);
    this.#inspectLines(empty, this.#unplaced);

    let hot = 0;
    let hotTwice = 0;
    for (let cells = empty; cells !== 0; cells &= cells - 1) {
      const threats = this.#threats[lowestBit(cells)];
      hotTwice |= hot & threats;
      hot |= threats;
    }
    this.wins = 0;
    for (let cells = empty; cells !== 0; cells &= cells - 1) {
      const cell = lowestBit(cells);
      this.#otherThreats[cell] = (hot & ~this.#threats[cell]) | hotTwice;
      if (hand !== NONE && this.#threats[cell] & TRAITS[hand]) this.wins |= 1 << cell;
    }
    this.legal = hand === NONE ? pool : empty;
    this.safe = hand === NONE ? pool & ~PIECES_WITH_ANY[hot] : this.safeCells(hand) | this.wins;
  }

  /** The pieces that would be safe to give once an unplaced piece is on an empty cell. */
  safeAfter(piece: number, cell: number): number {
    const hot = this.#otherThreats[cell] | (this.#pairs[cell] & TRAITS[piece]);
    return this.#unplaced & ~(1 << piece) & ~PIECES_WITH_ANY[hot];
  }

  /** Where an unplaced piece would leave a safe piece, or end the game. */
  safeCells(piece: number): number {
    if (this.#unplaced === 1 << piece) return this.empty;
    let safe = 0;
    for (let cells = this.empty; cells !== 0; cells &= cells - 1) {
      if (this.safeAfter(piece, lowestBit(cells)) !== 0) safe |= cells & -cells;
    }
    return safe;
  }

  #inspectLines(empty: number, unplaced: number): void {
    let supplied = 0;
    for (let pieces = unplaced; pieces !== 0; pieces &= pieces - 1) supplied |= TRAITS[lowestBit(pieces)];
    let { keyLow, keyHigh } = this;
    this.won = false;
    for (let line = 0; line < this.#lineCells.length; line++) {
      const open = this.#lineCells[line] & empty;
      let shared = this.#winnable;
      let pieces = 0;
      for (let cells = this.#lineCells[line] ^ open; cells !== 0; cells &= cells - 1, pieces++) {
        shared &= this.#traitsOnCell[lowestBit(cells)];
      }
      if (pieces === 4) this.won ||= shared !== 0;
      else shared &= supplied;
      if (pieces === 3) this.#threats[lowestBit(open)] |= shared;
      if (pieces === 2) {
        this.#pairs[lowestBit(open)] |= shared;
        this.#pairs[31 - Math.clz32(open)] |= shared;
      }
      keyLow = (Math.imul(keyLow ^ (keyLow >>> 15), 0x2c1b3c6d) + shared) | 0;
      keyHigh = (Math.imul(keyHigh ^ (keyHigh >>> 13), 0x297a2d39) + keyLow) | 0;
    }
    this.keyLow = keyLow ^ Math.imul(keyHigh ^ (keyHigh >>> 16), 0x85ebca6b);
    this.keyHigh = keyHigh;
  }
}
