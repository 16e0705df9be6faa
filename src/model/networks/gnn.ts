// The default network: a graph neural network that learns from the raw planes. It only ever sees positions in which a
// piece is to be given, and one pass scores every turn that can follow: each piece, placed on each cell. A position
// with a piece in hand is the same input with that piece put back, and reads that piece's outputs.
// Tokens of a kind share their weights, so every symmetry of the game commutes with it.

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
  GIVE,
  LINE_TRAIT,
  PIECE,
  POSITION,
  TRAIT,
  TURN,
} from '../message-passing/tokens.ts';
import type { NetworkSettings } from '../settings.ts';
import type { Network } from './definition.ts';
import type { Layers } from './layers.ts';

const RELU = { relu: true };
const RELU_WITH_TABLE = { relu: true, table: true };
/** Nothing is normalised. Instead, each residual branch and each head starts out near 0. */
const QUIET = 0.01;

/** These keep a sum over about eight tokens, or about four, near the size of one. */
const many = (layer: Layer): Input => sum(layer, 1 / 4);
const few = (layer: Layer): Input => sum(layer, 1 / 2);

function messagePassing(weights: Layers, size: Pick<NetworkSettings, 'width' | 'depth'>): MessagePassing {
  const [wide, narrow] = [size.width, size.width / 2];
  const root = new LayerBuilder(weights);
  let net = root;

  /** A residual update of a kind's wide vectors, through one hidden layer. */
  function update(name: string, own: Layer, inputs: readonly (Layer | Input)[]): Layer {
    const hidden = net.layer(`${name}/hidden`, own.kind, wide, [...inputs, own], RELU);
    return net.layer(name, own.kind, wide, [hidden], { added: own, gain: QUIET });
  }

  function summarise(): Layer {
    const hidden = net.layer('whole/hidden', POSITION, 2 * wide, [cells, pieces, traits].map(many), RELU_WITH_TABLE);
    return net.layer('whole', POSITION, wide, [hidden], RELU);
  }

  /** Cells and traits inform each line, and the lines then inform each of their cells. */
  function passAlongLines(...inputs: Input[]): Layer {
    const lineTraits = net.layer('lineTraits', LINE_TRAIT, narrow, [cells, traits], RELU_WITH_TABLE);
    return net.layer('cellTraits', CELL_TRAIT, narrow, [lineTraits, cells, traits, cellTraits, ...inputs], RELU);
  }

  let cells = net.layer('cells', CELL, wide, []);
  let pieces = net.layer('pieces', PIECE, wide, []);
  let traits = net.layer('traits', TRAIT, wide, [], { table: true });
  const lineTraits = net.layer('lineTraits', LINE_TRAIT, narrow, [], RELU_WITH_TABLE);
  let cellTraits = net.layer('cellTraits', CELL_TRAIT, narrow, [lineTraits], RELU);

  // Each step reads the one before it, so a fact travels from lines to traits, to pieces and back within one block.
  net = root.within('stem');
  traits = update('traitsByLines', traits, [many(cellTraits)]);
  pieces = update('pieces', pieces, [few(traits)]);
  let whole = summarise();
  traits = update('traits', traits, [few(pieces), whole]);
  cells = update('cells', cells, [many(cellTraits), whole]);
  cellTraits = passAlongLines();

  let cellPieces: Layer[] = [];
  for (let block = 1; block <= size.depth; block++) {
    net = root.within(`block${block}`);
    const pairs = net.layer('cellPieces', CELL_PIECE, narrow, [cellTraits, cells, pieces, ...cellPieces], RELU);
    // The stem has only just given its summary to the cells and the traits.
    const summary = block > 1 ? [whole] : [];
    cells = update('cells', cells, [many(cellTraits), many(pairs), max(pairs), ...summary]);
    pieces = update('pieces', pieces, [few(traits), many(pairs), max(pairs), whole]);
    traits = update('traits', traits, [many(cellTraits), few(pieces), ...summary]);
    whole = summarise();
    cellTraits = passAlongLines(many(pairs));
    cellPieces = [pairs];
  }

  net = root.within('heads');
  const turnInputs = net.layer('turns/first', TURN, wide, [cellTraits, cells, pieces, ...cellPieces, whole], RELU);
  const turns = net.layer('turns/second', TURN, wide, [turnInputs], { relu: true, gain: Math.SQRT2 });
  const gives = net.layer('gives/hidden', GIVE, wide, [pieces, many(turns), max(turns)], RELU);
  const value = net.layer('value/hidden', POSITION, wide, [cells, pieces, traits].map(many), RELU);
  const head = (name: string, hidden: Layer): Layer =>
    net.layer(name, hidden.kind, HEAD_WIDTH, [hidden], { gain: QUIET });
  const heads = { gives: head('gives', gives), placements: head('turns', turns), value: head('value', value) };
  return { layers: root.layers, heads, scoresTurns: true };
}

export const gnn: Network = {
  method: 'gnn',
  reads: 'the raw planes',
  symmetric: true,
  usesSlots: false,
  learnsSafeActionsOnly: true,
  messagePassing,
  kernel: (snapshot) => messagePassingEvaluator(messagePassing, snapshot),
  build: (context) => stockHeads(messagePassing(context.layers, context), context),
};
