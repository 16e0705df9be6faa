// A worker thread describes its positions to the card as a part. The main thread only joins the parts of a batch into
// pieces that fit the card.

import { methodOf } from '../../methods/index.ts';
import { sizeOf } from '../../model/graph.ts';
import type { ChancesTarget, LossWeights } from '../../model/loss.ts';
import { FIRST_TOKENS, POSITION_WORDS, TokenBatch } from '../../model/message-passing/batch.ts';
import type { MessagePassing } from '../../model/message-passing/layer.ts';
import { pairTrainedLogits, TRAINED_SHAPES } from '../../model/message-passing/outputs.ts';
import { KINDS } from '../../model/message-passing/tokens.ts';
import { statesOf } from '../../model/sample.ts';
import type { Snapshot } from '../../model/settings.ts';

export type Part = {
  /** These are the words of a `TokenBatch`, and then a last position whose first tokens are the numbers of tokens. */
  readonly words: Uint32Array;
};

/**
 * `targets` starts with the weights of the three losses, and then with the place where each position's rows start, and
 * where the last ends. A row has its length times 4 plus its loss, its count, and then a logit and a share for each entry.
 */
export type TrainingPart = Part & { readonly targets: Uint32Array };

/** A logit is named by its place in its head, with the head's number plus 1 in the bits from here on. 0 is a logit of 0. */
export const HEAD_SHIFT = 28;
export const LOSSES = TRAINED_SHAPES.length;

export function wordsOf(batch: TokenBatch): Uint32Array {
  const words = new Uint32Array(batch.words.length + POSITION_WORDS);
  words.set(batch.words);
  for (const [number, kind] of KINDS.entries()) words[batch.words.length + FIRST_TOKENS + number] = batch.tokens(kind);
  return words;
}

/** Most actions of a sample have no target, so only the rows that count are listed. */
export function trainingPartOf(
  network: MessagePassing,
  { network: settings, condition }: Snapshot,
  samples: Int32Array,
  lossWeights: LossWeights,
): TrainingPart {
  const batch = new TokenBatch(statesOf(samples), condition, network.scoresTurns);
  const { positionOf, positions } = batch;
  const { policy, value, actionValues } = methodOf(settings).targetsOf(samples, lossWeights);
  const targets = [policy, value, actionValues] as ChancesTarget[];
  const logits = TRAINED_SHAPES.map((shape) => new Uint32Array(positionOf.length * sizeOf(shape)));
  const starts = [1, 2, 3].map((head) => head << HEAD_SHIFT);
  pairTrainedLogits(network, batch, starts, (loss, at, from) => {
    logits[loss][at] = from;
  });

  let end = LOSSES + positions + 1;
  const words = new Uint32Array(
    targets.reduce((sum, each) => sum + 2 * (each.counts.length + each.shares.length), end),
  );
  const floats = new Float32Array(words.buffer);
  function addRow(loss: number, row: number): void {
    const { shares, counts, mask } = targets[loss];
    const [first, width] = [end, shares.length / counts.length];
    floats[first + 1] = counts[row];
    end += 2;
    for (let at = row * width; at < (row + 1) * width; at++) {
      if (mask && !mask[at]) continue;
      words[end++] = logits[loss][at];
      floats[end++] = shares[at];
    }
    words[first] = 4 * (end - first) + loss;
  }
  floats.set(targets.map(({ weight }) => weight));
  words[LOSSES] = end;
  for (let state = 0; state < positionOf.length; state++) {
    for (let loss = 0; loss < LOSSES; loss++) {
      const { counts } = targets[loss];
      const rows = counts.length / positionOf.length;
      for (let row = state * rows; row < (state + 1) * rows; row++) if (counts[row] > 0) addRow(loss, row);
    }
    words[LOSSES + positionOf[state] + 1] = end;
  }
  return { words: wordsOf(batch), targets: words.slice(0, end) };
}

/** The positions of a part from `from` up to `to`. */
export interface Slice<Of extends Part> {
  readonly part: Of;
  readonly from: number;
  readonly to: number;
}

export function wholeOf<Of extends Part>(part: Of): Slice<Of> {
  return { part, from: 0, to: part.words.length / POSITION_WORDS - 1 };
}

/** `kind` is a number in KINDS. */
export function firstToken({ words }: Part, position: number, kind: number): number {
  return words[position * POSITION_WORDS + FIRST_TOKENS + kind];
}

/** Some slices that the card takes at once, with their tokens numbered through. */
export class Piece<Of extends Part = Part> {
  /** The number of tokens of each kind. The first kind has one for each position. */
  readonly tokens = KINDS.map(() => 0);
  /** For each slice and kind, a token's number here less its number in the part. */
  readonly shifts: readonly number[][];

  constructor(readonly slices: readonly Slice<Of>[]) {
    const { tokens } = this;
    this.shifts = slices.map(({ part, from, to }) =>
      tokens.map((before, kind) => {
        const shift = before - firstToken(part, from, kind);
        tokens[kind] = firstToken(part, to, kind) + shift;
        return shift;
      }),
    );
  }

  get positions(): number {
    return this.tokens[0];
  }

  /** Gives the words that a `TokenBatch` of all its positions would have. */
  words(): Uint32Array {
    const words = new Uint32Array(this.positions * POSITION_WORDS);
    let at = 0;
    for (const [index, { part, from, to }] of this.slices.entries()) {
      const shifts = this.shifts[index];
      words.set(part.words.subarray(from * POSITION_WORDS, to * POSITION_WORDS), at);
      for (const end = at + (to - from) * POSITION_WORDS; at < end; at += POSITION_WORDS)
        for (let kind = 0; kind < shifts.length; kind++) words[at + FIRST_TOKENS + kind] += shifts[kind];
    }
    return words;
  }
}

/** Cuts a batch in halves until every piece fits. */
export function piecesOf<Of extends Part>(slices: readonly Slice<Of>[], fits: (piece: Piece) => boolean): Piece<Of>[] {
  const piece = new Piece(slices);
  if (piece.positions <= 1 || fits(piece)) return [piece];
  const [{ part, from, to }] = slices;
  const middle = (from + to) >> 1;
  const halves =
    slices.length > 1
      ? slices
      : [
          { part, from, to: middle },
          { part, from: middle, to },
        ];
  const cut = halves.length >> 1;
  return [halves.slice(0, cut), halves.slice(cut)].flatMap((half) => piecesOf(half, fits));
}
