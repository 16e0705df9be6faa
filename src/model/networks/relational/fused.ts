// One layer of a circuit, and its gradient, over live tokens only. It works at addresses in a memory that it is lent.

import type { Term } from '../../graph.ts';
import { type Input, type Layer, multipliesFirst } from './circuit.ts';
import type { Links, Span } from './links.ts';
import type { Parts } from './parts.ts';
import { ALIGNMENT, aligned } from './parts.ts';
import type { Kind } from './tokens.ts';

/** Where the vectors of a layer or some weights lie, or else their gradients. */
export type Addresses = (of: Layer | Term) => number;

export interface Pass {
  readonly links: Links;
  /** Of the links' pairs, and of `scratchFloats` floats to work in. */
  readonly pairs: number;
  readonly scratch: number;
}

/** The floats in the largest of an input's matrix and the vectors on their way to it or from it. */
function partFloats({ kind, width, inputs }: Layer, links: Links): number {
  const floatsOf = (input: Input): number =>
    Math.max(
      input.from.width * width,
      multipliesFirst(input, kind)
        ? links.tokens(input.from.kind) * width
        : input.from.kind === kind
          ? 0
          : links.tokens(kind) * input.from.width,
    );
  return aligned(Math.max(0, ...inputs.map(floatsOf)));
}

export function scratchFloats(layer: Layer, links: Links): number {
  return ALIGNMENT + 4 * partFloats(layer, links) + links.tokens(layer.kind) * layer.width;
}

export class FusedLayers {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Adds each sender's vector to those of its receivers, or `reversed` each receiver's to those of its senders. */
  #carry(
    to: number,
    from: number,
    { pairs }: Pass,
    { start, count }: Span,
    width: number,
    scale: number,
    reversed: boolean,
  ): void {
    this.#parts.carry(to, from, pairs + 8 * start, count, width, scale, Number(reversed));
  }

  /** An input's vectors as the tokens of `kind` get them, which is at `to` unless they are their own. */
  #pooled(to: number, x: number, { from, pool, scale }: Input, kind: Kind, pass: Pass): number {
    if (from.kind === kind) return x;
    const span = pass.links.between(kind, from.kind);
    this.#parts.clear(to, pass.links.tokens(kind) * from.width);
    if (pool === 'max') this.#parts.carryMax(to, x, pass.pairs + 8 * span.start, span.count, from.width);
    else this.#carry(to, x, pass, span, from.width, scale, false);
    return to;
  }

  forward(layer: Layer, at: Addresses, pass: Pass): void {
    const parts = this.#parts;
    const { kind, width, bias, table } = layer;
    const { links } = pass;
    const [y, rows] = [at(layer), links.tokens(kind)];
    const spare = aligned(pass.scratch);
    if (bias) parts.repeat(y, at(bias), rows, width);
    else parts.clear(y, rows * width);
    if (table) this.#carry(y, at(table), pass, links.between(kind), width, 1, false);
    if (layer.added) parts.add(y, at(layer.added), rows * width);
    let matrix = layer.matrix ? at(layer.matrix) : 0;
    for (const input of layer.inputs) {
      const { from, scale } = input;
      if (multipliesFirst(input, kind)) {
        parts.clear(spare, links.tokens(from.kind) * width);
        parts.multiply(spare, at(from), matrix, links.tokens(from.kind), from.width, width);
        this.#carry(y, spare, pass, links.between(kind, from.kind), width, scale, false);
      } else parts.multiply(y, this.#pooled(spare, at(from), input, kind, pass), matrix, rows, from.width, width);
      matrix += 4 * from.width * width;
    }
    if (layer.relu) parts.relu(y, rows * width);
  }

  /** From the layer's own gradient, adds to those of its weights and of what it reads. */
  backward(layer: Layer, at: Addresses, gradientAt: Addresses, pass: Pass): void {
    const parts = this.#parts;
    const { kind, width, bias, table } = layer;
    const { links } = pass;
    const rows = links.tokens(kind);
    const [flipped, pooled, dPooled, spare, masked] = [0, 1, 2, 3, 4].map(
      (part) => aligned(pass.scratch) + 4 * part * partFloats(layer, links),
    );
    const dy = layer.relu ? masked : gradientAt(layer);
    if (layer.relu) parts.reluBack(dy, gradientAt(layer), at(layer), rows * width);
    if (bias) parts.sumRows(gradientAt(bias), dy, rows, width);
    if (table) this.#carry(gradientAt(table), dy, pass, links.between(kind), width, 1, true);
    if (layer.added) parts.add(gradientAt(layer.added), dy, rows * width);

    /** For a product of `count` rows. It skips the zeros of whichever side left a ReLU. */
    function productBack(
      dx: number,
      x: number,
      dProduct: number,
      offset: number,
      count: number,
      inputs: number,
      isSparse: boolean,
    ): void {
      const [matrix, dMatrix] = [at, gradientAt].map((of) => of(layer.matrix as Term) + offset);
      if (isSparse) {
        parts.clear(flipped, inputs * width);
        parts.multiplyColumns(flipped, dProduct, x, count, width, inputs);
        parts.transpose(dMatrix, flipped, width, inputs);
      } else parts.multiplyColumns(dMatrix, x, dProduct, count, inputs, width);
      parts.transpose(flipped, matrix, inputs, width);
      parts.multiply(dx, dProduct, flipped, count, width, inputs);
    }

    let offset = 0;
    for (const input of layer.inputs) {
      const { from, pool, scale } = input;
      const [x, dx, span] = [at(from), gradientAt(from), links.between(kind, from.kind)];
      if (from.kind === kind) productBack(dx, x, dy, offset, rows, from.width, layer.relu);
      else if (multipliesFirst(input, kind)) {
        parts.clear(dPooled, links.tokens(from.kind) * width);
        this.#carry(dPooled, dy, pass, span, width, scale, true);
        productBack(dx, x, dPooled, offset, links.tokens(from.kind), from.width, false);
      } else {
        parts.clear(dPooled, rows * from.width);
        productBack(dPooled, this.#pooled(pooled, x, input, kind, pass), dy, offset, rows, from.width, layer.relu);
        if (pool === 'max') {
          parts.clear(spare, rows * from.width);
          parts.carryMaxBack(dx, x, pooled, dPooled, spare, pass.pairs + 8 * span.start, span.count, from.width);
        } else this.#carry(dx, dPooled, pass, span, from.width, scale, true);
      }
      offset += 4 * from.width * width;
    }
  }
}
