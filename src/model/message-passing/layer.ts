// A message-passing network is a list of layers of one form, as plain data. stock.ts writes it in stock operations.
// steps.ts lowers it to the steps that the SIMD code in fused.ts and the WebGPU shader take.

import type { Term } from '../graph.ts';
import type { Layers } from '../networks/layers.ts';
import { type Kind, TABLE_ROWS } from './tokens.ts';

/** A vector for each token of a kind: act(bias + its inputs times a matrix + what is added + a row of a table). */
export interface Layer {
  readonly kind: Kind;
  readonly width: number;
  readonly inputs: readonly Input[];
  /** Of the same kind and width. */
  readonly added?: Layer;
  readonly relu: boolean;
  /** The matrix has the rows of each input in turn. A layer with neither inputs nor a table is its bias alone. */
  readonly matrix?: Term;
  readonly bias?: Term;
  readonly table?: Term;
}

/** Brings each token the sum, or the maximum, of the vectors of the tokens that it is related to. */
export interface Input {
  readonly from: Layer;
  readonly pool: 'sum' | 'max';
  readonly scale: number;
}

type Head = 'gives' | 'placements' | 'value';

export interface MessagePassing {
  /** Each after those that it reads. */
  readonly layers: readonly Layer[];
  /** Four numbers for each piece, each cell and the position: a logit of the policy, and of a win, a draw and a loss. */
  readonly heads: Readonly<Record<Head, Layer>>;
  /** Whether it puts the piece in hand back, and has a token for each piece on each cell in place of the placements. */
  readonly scoresTurns: boolean;
}

export const HEAD_WIDTH = 4;
const GAIN = 0.6;
const TABLE_SPREAD = 0.5;

export function sum(from: Layer, scale = 1): Input {
  return { from, pool: 'sum', scale };
}

/** Of a layer that ends in a ReLU. */
export function max(from: Layer): Input {
  return { from, pool: 'max', scale: 1 };
}

export function weightsOf({ matrix, bias, table }: Layer): Term[] {
  return [matrix, bias, table].filter((each) => each !== undefined);
}

/** The usual number of live parts along each axis. */
const USUAL_LENGTHS = { whole: 1, line: 9, cell: 7, trait: 8, piece: 7, safePiece: 3 };

/** A sum may be taken before the product or after it, so the product is taken where there are fewer tokens. */
export function multipliesFirst({ from, pool }: Input, to: Kind): boolean {
  const tokens = ([board, set]: Kind): number => USUAL_LENGTHS[board] * USUAL_LENGTHS[set];
  return pool === 'sum' && tokens(from.kind) < tokens(to);
}

interface Options {
  readonly relu?: boolean;
  readonly added?: Layer;
  readonly table?: boolean;
  /** How large the product starts out, beside its inputs. */
  readonly gain?: number;
}

function asInput(input: Layer | Input): Input {
  return 'from' in input ? input : sum(input);
}

export class LayerBuilder {
  constructor(
    private readonly weights: Layers,
    readonly layers: Layer[] = [],
  ) {}

  within(name: string): LayerBuilder {
    return new LayerBuilder(this.weights.within(name), this.layers);
  }

  layer(name: string, kind: Kind, width: number, from: readonly (Layer | Input)[], options: Options = {}): Layer {
    const { relu = false, added, table = false, gain = GAIN } = options;
    const inputs = from.map(asInput);
    if (inputs.some((input) => input.from.kind === kind && input.scale !== 1))
      throw new Error(`the layer ${name} pools an input of its own kind, which has nothing to add up`);
    const rows = inputs.reduce((total, input) => total + input.from.width, 0);
    const layer = {
      kind,
      width,
      inputs,
      added,
      relu,
      matrix: rows > 0 ? this.weights.parameter(`${name}/matrix`, [rows, width], gain / Math.sqrt(rows)) : undefined,
      bias:
        rows > 0 || !table ? this.weights.parameter(`${name}/bias`, [width], rows > 0 ? 0 : TABLE_SPREAD) : undefined,
      table: table ? this.weights.table(`${name}/table`, [TABLE_ROWS.get(kind) ?? 0, width], TABLE_SPREAD) : undefined,
    };
    this.layers.push(layer);
    return layer;
  }
}
