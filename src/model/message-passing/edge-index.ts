// The live tokens of a batch, numbered kind by kind, and lists of which are related to which. The twin of stock.ts's first stage.
import { countBits, lowestBit, maskOf, packedHand, packedPiece, STATE_WORDS } from '../../env/packed.ts';
import { NONE } from '../../env/position.ts';
import type { Rules } from '../../env/rules.ts';
import { LINES, traitsOf } from '../../env/rules.ts';
import type { MessagePassing } from './layer.ts';
import { AXES, type Axis, isRelated, type Kind, LINE_TRAIT, lengthOf, TRAIT } from './tokens.ts';

/** From the tokens of one kind, or else from the rows of a table, to those of another. */
interface Relation {
  readonly from?: Kind;
  readonly to: Kind;
  /** For each side of a kind, by the part that receives: a bit for each part that sends. */
  readonly senders: readonly Uint32Array[];
}

export interface Span {
  /** In pairs. */
  readonly start: number;
  readonly count: number;
}

export interface EdgeIndex {
  /** The numbers of a token that receives and of one that sends, side by side. They hold until the next batch. */
  readonly pairs: Int32Array;
  tokens(kind: Kind): number;
  between(to: Kind, from?: Kind): Span;
}

const [WHOLE, LINE, CELL, ANY_CELL, TRAITS, PIECE, ANY_PIECE] = AXES.keys();
const LINE_CELLS = { standard: LINES.standard.map(maskOf), advanced: LINES.advanced.map(maskOf) };
const PIECES_WITH = Array.from({ length: 8 }, (_, trait) =>
  maskOf([...Array(16).keys()].filter((piece) => (traitsOf(piece) >> trait) & 1)),
);
/** No position has more pairs in one relation. */
const MOST_PAIRS = 2048;

/** Writes the places, among the live ones, of each two related parts along one side. Gives the end of that list. */
function listParts(list: Int32Array, senders: Uint32Array, receiving: number, sending: number): number {
  let end = 0;
  for (let left = receiving, place = 0; left !== 0; left &= left - 1, place++) {
    for (let related = senders[lowestBit(left)] & sending; related !== 0; related &= related - 1) {
      list[end++] = place;
      list[end++] = countBits(sending & ((related & -related) - 1));
    }
  }
  return end;
}

/** For each position and each axis, a bit for each live part. */
export function liveParts(states: Int32Array, rules: Rules): Int32Array {
  const lineCells = LINE_CELLS[rules];
  const live = new Int32Array((states.length / STATE_WORDS) * AXES.length);
  for (let word = 0, at = 0; word < states.length; word += STATE_WORDS, at += AXES.length) {
    const hand = packedHand(states, word);
    live[at + WHOLE] = 1;
    live[at + TRAITS] = 0xff;
    live[at + ANY_CELL] = live[at + ANY_PIECE] = 0xffff;
    live[at + PIECE] = hand === NONE ? 0xffff : 0xffff ^ (1 << hand);
    for (let cell = 0; cell < 16; cell++) {
      const piece = packedPiece(states, word, cell);
      if (piece === NONE) live[at + CELL] |= 1 << cell;
      else live[at + PIECE] ^= 1 << piece;
    }
    for (let line = 0; line < lineCells.length; line++) {
      if (lineCells[line] & live[at + CELL]) live[at + LINE] |= 1 << line;
    }
  }
  return live;
}

/** For each part along one axis, a bit for each part along the other that it is related to. */
export function relatedParts(rules: Rules, to: Axis, from: Axis): Uint32Array {
  return Uint32Array.from({ length: lengthOf(to, rules) }, (_, a) =>
    maskOf([...Array(lengthOf(from, rules)).keys()].filter((b) => isRelated(rules, to, a, from, b))),
  );
}

export class EdgeIndexer {
  readonly #rules: Rules;
  readonly #relations: Relation[] = [];
  readonly #kinds: readonly Kind[];
  readonly #lists = [0, 1].map(() => new Int32Array(2 * 16 * 19));
  #pairs = new Int32Array(2 * MOST_PAIRS);
  #end = 0;

  constructor({ layers }: MessagePassing, rules: Rules) {
    this.#rules = rules;
    this.#kinds = [...new Set(layers.map(({ kind }) => kind))];
    for (const { kind: to, inputs, table } of layers) {
      const others = inputs.map(({ from }) => from.kind).filter((kind) => kind !== to);
      for (const from of table ? [undefined, ...others] : others) {
        if (this.#relations.some((known) => known.to === to && known.from === from)) continue;
        this.#relations.push({
          to,
          from,
          senders: from ? to.map((axis, side) => relatedParts(rules, axis, from[side])) : [],
        });
      }
    }
  }

  index(states: Int32Array): EdgeIndex {
    const live = liveParts(states, this.#rules);
    this.#end = 0;
    const spans = this.#relations.map((relation) => {
      const start = this.#end / 2;
      if (relation.from) this.#indexTokens(relation, relation.from, live);
      else this.#indexRows(relation.to, states, live);
      return { start, count: this.#end / 2 - start };
    });
    const tokens = this.#kinds.map((kind) => {
      const [board, set] = kind.map((axis) => AXES.indexOf(axis));
      let count = 0;
      for (let at = 0; at < live.length; at += AXES.length)
        count += countBits(live[at + board]) * countBits(live[at + set]);
      return count;
    });
    return {
      pairs: this.#pairs.subarray(0, this.#end),
      tokens: (kind) => tokens[this.#kinds.indexOf(kind)],
      between: (to, from) => spans[this.#relations.findIndex((each) => each.to === to && each.from === from)],
    };
  }

  #roomForPosition(): Int32Array {
    if (this.#end + 2 * MOST_PAIRS > this.#pairs.length) {
      const larger = new Int32Array(2 * this.#pairs.length);
      larger.set(this.#pairs);
      this.#pairs = larger;
    }
    return this.#pairs;
  }

  #indexTokens({ to, senders }: Relation, from: Kind, live: Int32Array): void {
    const [toBoard, toSet, fromBoard, fromSet] = [...to, ...from].map((axis) => AXES.indexOf(axis));
    const [board, set] = this.#lists;
    for (let at = 0, firstTo = 0, firstFrom = 0; at < live.length; at += AXES.length) {
      const pairs = this.#roomForPosition();
      const boardEnd = listParts(board, senders[0], live[at + toBoard], live[at + fromBoard]);
      const setEnd = listParts(set, senders[1], live[at + toSet], live[at + fromSet]);
      const [toWidth, fromWidth] = [countBits(live[at + toSet]), countBits(live[at + fromSet])];
      let end = this.#end;
      for (let outer = 0; outer < boardEnd; outer += 2) {
        const [receiver, sender] = [firstTo + board[outer] * toWidth, firstFrom + board[outer + 1] * fromWidth];
        for (let inner = 0; inner < setEnd; inner += 2) {
          pairs[end++] = receiver + set[inner];
          pairs[end++] = sender + set[inner + 1];
        }
      }
      this.#end = end;
      firstTo += countBits(live[at + toBoard]) * toWidth;
      firstFrom += countBits(live[at + fromBoard]) * fromWidth;
    }
  }

  /** As TABLE_ROWS describes them. */
  #indexRows(kind: Kind, states: Int32Array, live: Int32Array): void {
    const ownAxis = kind[0] === 'cell' ? CELL : PIECE;
    const cellsWith = new Int32Array(8);
    for (let word = 0, at = 0, token = 0; word < states.length; word += STATE_WORDS, at += AXES.length) {
      const pairs = this.#roomForPosition();
      const [hand, empty] = [packedHand(states, word), live[at + CELL]];
      const ofHand = (trait: number): number => (hand === NONE ? 0 : 1 + ((traitsOf(hand) >> trait) & 1));
      const add = (row: number): void => {
        pairs[this.#end++] = token++;
        pairs[this.#end++] = row;
      };
      if (kind === TRAIT) {
        for (let trait = 0; trait < 8; trait++)
          add(3 * countBits(live[at + PIECE] & PIECES_WITH[trait]) + ofHand(trait));
      } else if (kind === LINE_TRAIT) {
        cellsWith.fill(0);
        for (let left = empty ^ 0xffff; left !== 0; left &= left - 1) {
          const traits = traitsOf(packedPiece(states, word, lowestBit(left)));
          for (let trait = 0; trait < 8; trait++) cellsWith[trait] |= ((traits >> trait) & 1) << lowestBit(left);
        }
        for (let left = live[at + LINE]; left !== 0; left &= left - 1) {
          const cells = LINE_CELLS[this.#rules][lowestBit(left)];
          for (let trait = 0; trait < 8; trait++)
            add(3 * (5 * countBits(cells & cellsWith[trait]) + countBits(cells & empty)) + ofHand(trait));
        }
      } else {
        const side = countBits(live[at + PIECE]) % 2;
        for (let left = countBits(live[at + ownAxis]); left > 0; left--) add(2 * side + Number(hand !== NONE));
      }
    }
  }
}
