// Learns from the raw planes. Cells, pieces and traits have wide vectors, and their pairings narrow ones. A layer sums
// over related tokens, with one set of weights for all of a kind, so every symmetry of the game commutes with it.

import { messagePassingEvaluator } from '../message-passing/kernel.ts';
import {
  HEAD_WIDTH,
  type Input,
  type Layer,
  LayerBuilder,
  type MessagePassing,
  max,
  sum,
} from '../message-passing/layer.ts';
import { stockHeads } from '../message-passing/stock.ts';
import {
  CELL,
  CELL_PIECE,
  CELL_TRAIT,
  type Kind,
  LINE_TRAIT,
  PIECE,
  POSITION,
  TRAIT,
} from '../message-passing/tokens.ts';
import type { NetworkSettings } from '../settings.ts';
import type { Network } from './definition.ts';
import type { Layers } from './layers.ts';

const RELU = { relu: true };
/** Nothing is normalised. Instead, each branch starts out near 0. */
const QUIET = 0.01;

/** Keeps a sum over about eight tokens near the size of one. */
function many(layer: Layer): Input {
  return sum(layer, 1 / 4);
}

interface Vectors {
  readonly cells: Layer;
  readonly pieces: Layer;
  readonly traits: Layer;
  readonly last?: { readonly cellTraits: Layer; readonly cellPieces: Layer };
}

function round(net: LayerBuilder, { cells, pieces, traits, last }: Vectors): Vectors {
  const [wide, narrow] = [cells.width, cells.width / 2];
  const lineTraits = net.layer('lineTraits', LINE_TRAIT, narrow, [cells, traits], { relu: true, table: true });
  const [byTrait, byPiece] = last ? [[last.cellTraits, many(last.cellPieces)], [last.cellPieces]] : [[], []];
  const cellTraits = net.layer('cellTraits', CELL_TRAIT, narrow, [lineTraits, cells, traits, ...byTrait], RELU);
  const cellPieces = net.layer('cellPieces', CELL_PIECE, narrow, [cellTraits, cells, pieces, ...byPiece], RELU);
  const supply = net.layer('supply', PIECE, narrow, [pieces], RELU);

  const hidden = (name: string, own: Layer, ...inputs: Input[]): Layer =>
    net.layer(`${name}/hidden`, own.kind, 2 * wide, [own, ...inputs], RELU);
  const ofCells = hidden('cells', cells, many(cellTraits), many(cellPieces), max(cellPieces));
  const ofPieces = hidden('pieces', pieces, many(cellPieces), max(cellPieces));
  const ofTraits = hidden('traits', traits, many(cellTraits), sum(supply, 1 / 2));
  const whole = net.layer('whole', POSITION, 2 * wide, [ofCells, ofPieces, ofTraits].map(many), RELU);

  const renewed = (name: string, own: Layer, found: Layer): Layer =>
    net.layer(name, own.kind, wide, [found, whole], { added: own, gain: QUIET });
  return {
    cells: renewed('cells', cells, ofCells),
    pieces: renewed('pieces', pieces, ofPieces),
    traits: renewed('traits', traits, ofTraits),
    last: { cellTraits, cellPieces },
  };
}

function messagePassing(weights: Layers, { width, depth }: Pick<NetworkSettings, 'width' | 'depth'>): MessagePassing {
  const net = new LayerBuilder(weights);
  const start = (name: string, kind: Kind): Layer => net.layer(name, kind, width, [], { table: true });
  let vectors: Vectors = {
    cells: start('cells', CELL),
    pieces: start('pieces', PIECE),
    traits: start('traits', TRAIT),
  };
  for (let number = 1; number <= depth; number++) vectors = round(net.within(`round${number}`), vectors);

  const { cells, pieces, traits } = vectors;
  const head = (name: string, kind: Kind, inputs: Input[]): Layer =>
    net.layer(name, kind, HEAD_WIDTH, [net.layer(`${name}/hidden`, kind, width, inputs, RELU)], { gain: QUIET });
  const heads = {
    gives: head('gives', PIECE, [sum(pieces)]),
    placements: head('placements', CELL, [sum(cells)]),
    value: head('value', POSITION, [cells, pieces, traits].map(many)),
  };
  return { layers: net.layers, heads, scoresTurns: false };
}

export const relational: Network = {
  method: 'questions',
  reads: 'the raw planes',
  symmetric: true,
  usesSlots: false,
  messagePassing,
  kernel: (snapshot) => messagePassingEvaluator(messagePassing, snapshot),
  build: (context) => stockHeads(messagePassing(context.layers, context), context),
};
