// One layer of a message-passing network, and its gradient, over live tokens only. It works at addresses in a memory that it is lent.

import type { Term } from '../graph.ts';
import type { EdgeIndex, Span } from './edge-index.ts';
import { type Input, type Layer, multipliesFirst } from './layer.ts';
import type { Simd } from './simd.ts';
import { ALIGNMENT, aligned } from './simd.ts';
import type { Kind } from './tokens.ts';

/** Where the vectors of a layer or some weights lie, or else their gradients. */
export type Addresses = (of: Layer | Term) => number;

export interface Pass {
  readonly edges: EdgeIndex;
  /** Of the edges' pairs, and of `scratchFloats` floats to work in. */
  readonly pairs: number;
  readonly scratch: number;
}

/** The floats in the largest of an input's matrix and the vectors on their way to it or from it. */
function partFloats({ kind, width, inputs }: Layer, edges: EdgeIndex): number {
  const floatsOf = (input: Input): number =>
    Math.max(
      input.from.width * width,
      multipliesFirst(input, kind)
        ? edges.tokens(input.from.kind) * width
        : input.from.kind === kind
          ? 0
          : edges.tokens(kind) * input.from.width,
    );
  return aligned(Math.max(0, ...inputs.map(floatsOf)));
}

export function scratchFloats(layer: Layer, edges: EdgeIndex): number {
  return ALIGNMENT + 4 * partFloats(layer, edges) + edges.tokens(layer.kind) * layer.width;
}

export class FusedLayers {
  readonly #simd: Simd;

  constructor(simd: Simd) {
    this.#simd = simd;
  }

  /** Adds each sender's vector to those of its receivers, or `reversed` each receiver's to those of its senders. */
  #scatterAdd(
    to: number,
    from: number,
    { pairs }: Pass,
    { start, count }: Span,
    width: number,
    scale: number,
    reversed: boolean,
  ): void {
    this.#simd.scatterAdd(to, from, pairs + 8 * start, count, width, scale, Number(reversed));
  }

  /** An input's vectors as the tokens of `kind` get them, which is at `to` unless they are their own. */
  #pooled(to: number, x: number, { from, pool, scale }: Input, kind: Kind, pass: Pass): number {
    if (from.kind === kind) return x;
    const span = pass.edges.between(kind, from.kind);
    this.#simd.clear(to, pass.edges.tokens(kind) * from.width);
    if (pool === 'max') this.#simd.scatterMax(to, x, pass.pairs + 8 * span.start, span.count, from.width);
    else this.#scatterAdd(to, x, pass, span, from.width, scale, false);
    return to;
  }

  forward(layer: Layer, at: Addresses, pass: Pass): void {
    const simd = this.#simd;
    const { kind, width, bias, table } = layer;
    const { edges } = pass;
    const [y, rows] = [at(layer), edges.tokens(kind)];
    const spare = aligned(pass.scratch);
    if (bias) simd.repeat(y, at(bias), rows, width);
    else simd.clear(y, rows * width);
    if (table) this.#scatterAdd(y, at(table), pass, edges.between(kind), width, 1, false);
    if (layer.added) simd.add(y, at(layer.added), rows * width);
    let matrix = layer.matrix ? at(layer.matrix) : 0;
    for (const input of layer.inputs) {
      const { from, scale } = input;
      if (multipliesFirst(input, kind)) {
        simd.clear(spare, edges.tokens(from.kind) * width);
        simd.multiply(spare, at(from), matrix, edges.tokens(from.kind), from.width, width);
        this.#scatterAdd(y, spare, pass, edges.between(kind, from.kind), width, scale, false);
      } else simd.multiply(y, this.#pooled(spare, at(from), input, kind, pass), matrix, rows, from.width, width);
      matrix += 4 * from.width * width;
    }
    if (layer.relu) simd.relu(y, rows * width);
  }

  /** From the layer's own gradient, adds to those of its weights and of what it reads. */
  backward(layer: Layer, at: Addresses, gradientAt: Addresses, pass: Pass): void {
    const simd = this.#simd;
    const { kind, width, bias, table } = layer;
    const { edges } = pass;
    const rows = edges.tokens(kind);
    const [flipped, pooled, dPooled, spare, masked] = [0, 1, 2, 3, 4].map(
      (part) => aligned(pass.scratch) + 4 * part * partFloats(layer, edges),
    );
    const dy = layer.relu ? masked : gradientAt(layer);
    if (layer.relu) simd.reluBack(dy, gradientAt(layer), at(layer), rows * width);
    if (bias) simd.sumRows(gradientAt(bias), dy, rows, width);
    if (table) this.#scatterAdd(gradientAt(table), dy, pass, edges.between(kind), width, 1, true);
    if (layer.added) simd.add(gradientAt(layer.added), dy, rows * width);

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
        simd.clear(flipped, inputs * width);
        simd.multiplyColumns(flipped, dProduct, x, count, width, inputs);
        simd.transpose(dMatrix, flipped, width, inputs);
      } else simd.multiplyColumns(dMatrix, x, dProduct, count, inputs, width);
      simd.transpose(flipped, matrix, inputs, width);
      simd.multiply(dx, dProduct, flipped, count, width, inputs);
    }

    let offset = 0;
    for (const input of layer.inputs) {
      const { from, pool, scale } = input;
      const [x, dx, span] = [at(from), gradientAt(from), edges.between(kind, from.kind)];
      if (from.kind === kind) productBack(dx, x, dy, offset, rows, from.width, layer.relu);
      else if (multipliesFirst(input, kind)) {
        simd.clear(dPooled, edges.tokens(from.kind) * width);
        this.#scatterAdd(dPooled, dy, pass, span, width, scale, true);
        productBack(dx, x, dPooled, offset, edges.tokens(from.kind), from.width, false);
      } else {
        simd.clear(dPooled, rows * from.width);
        productBack(dPooled, this.#pooled(pooled, x, input, kind, pass), dy, offset, rows, from.width, layer.relu);
        if (pool === 'max') {
          simd.clear(spare, rows * from.width);
          simd.scatterMaxBack(dx, x, pooled, dPooled, spare, pass.pairs + 8 * span.start, span.count, from.width);
        } else this.#scatterAdd(dx, dPooled, pass, span, from.width, scale, true);
      }
      offset += 4 * from.width * width;
    }
  }
}
