// A message-passing network and its gradient as steps of one form, each a sum of terms. The gradient is the same
// network with every term reversed.

import { sizeOf, type Term } from '../graph.ts';
import type { Layer, MessagePassing } from './layer.ts';
import { multipliesFirst, weightsOf } from './layer.ts';
import type { Kind } from './tokens.ts';

/** A vector for each live token of a kind. */
export interface Vectors {
  readonly kind: Kind;
  readonly width: number;
}

export const WAYS = ['product', 'productBack', 'sum', 'max', 'maxBack', 'bias', 'table', 'add'] as const;

/** `add` and the products read a token's own vector. Sums and maxima are over the tokens that it is related to. */
export interface StepTerm {
  readonly way: (typeof WAYS)[number];
  readonly from?: Vectors;
  /** The place of its matrix, bias or table in the flat weights. */
  readonly weights?: number;
  readonly scale?: number;
  /** Of a maximum: the maxima, and how many vectors reached each. */
  readonly tops?: Vectors;
  readonly ties?: Vectors;
}

export interface Step extends Vectors {
  readonly terms: readonly StepTerm[];
  readonly relu?: boolean;
  /** For the gradient of a ReLU: what left it. */
  readonly gate?: Vectors;
}

export interface Steps {
  readonly weightCount: number;
  readonly forward: readonly Step[];
  /** The gives, the placements and the value. */
  readonly heads: readonly Step[];
  /** Of each step of `forward`, last first. Those of the heads are given, and have no terms. */
  readonly gradients: ReadonlyMap<Vectors, Step>;
  /** The gradients that are computed, in their order. */
  readonly backward: readonly Step[];
}

const BACK = { product: 'productBack', sum: 'sum', max: 'maxBack', add: 'add' } as const;

function gradientsOf(forward: readonly Step[]): Map<Vectors, Step> {
  const gradients = new Map<Vectors, Step>();
  for (const step of forward.toReversed()) {
    const terms = forward.flatMap((reader) =>
      reader.terms
        .filter(({ from }) => from === step)
        .map((term) => ({
          ...term,
          way: BACK[term.way as keyof typeof BACK],
          from: gradients.get(reader),
          tops: reader,
        })),
    );
    gradients.set(step, { kind: step.kind, width: step.width, terms, gate: step.relu ? step : undefined });
  }
  return gradients;
}

export function stepsOf({ layers, heads }: MessagePassing): Steps {
  const places = new Map<Term, number>();
  let weightCount = 0;
  for (const weights of layers.flatMap(weightsOf)) {
    places.set(weights, weightCount);
    weightCount += sizeOf(weights.shape);
  }
  const forward: Step[] = [];
  const ofLayer = new Map<Layer, Step>();
  const add = (step: Step): Step => forward[forward.push(step) - 1];
  for (const layer of layers) {
    const { kind, width, relu, added, matrix, bias, table } = layer;
    let row = 0;
    const terms = layer.inputs.map((input): StepTerm => {
      const from = ofLayer.get(input.from) as Step;
      const product = { way: 'product', weights: (places.get(matrix as Term) as number) + row * width } as const;
      const pooling = { way: input.pool, scale: input.scale };
      row += from.width;
      if (from.kind === kind) return { ...product, from };
      if (multipliesFirst(input, kind))
        return { ...pooling, from: add({ kind: from.kind, width, terms: [{ ...product, from }] }) };
      const ties = input.pool === 'max' ? { kind, width: from.width } : undefined;
      return { ...product, from: add({ kind, width: from.width, terms: [{ ...pooling, from, ties }] }) };
    });
    if (added) terms.push({ way: 'add', from: ofLayer.get(added) });
    if (bias) terms.push({ way: 'bias', weights: places.get(bias) });
    if (table) terms.push({ way: 'table', weights: places.get(table) });
    ofLayer.set(layer, add({ kind, width, relu, terms }));
  }
  const outputs = [heads.gives, heads.placements, heads.value].map((head) => ofLayer.get(head) as Step);
  const gradients = gradientsOf(forward);
  const backward = [...gradients].filter(([step]) => !outputs.includes(step as Step)).map(([, gradient]) => gradient);
  return { weightCount, forward, heads: outputs, gradients, backward };
}

/** Gives the bits of a float, to store it among words. */
export function bitsOf(float: number): number {
  return new Uint32Array(Float32Array.of(float).buffer)[0];
}
