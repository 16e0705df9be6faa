import type { Variant } from '../../env/rules.ts';
import { type Parameter, type Shape, Term } from '../graph.ts';

/** Declares a network's weights. They are stored in the order of these calls. */
export class Layers {
  constructor(
    readonly parameters: Parameter[] = [],
    private readonly prefix: string = '',
  ) {}

  within(name: string): Layers {
    return new Layers(this.parameters, `${this.prefix}${name}/`);
  }

  parameter(name: string, shape: Shape, spread: number): Term {
    const parameter = { name: this.prefix + name, shape, spread };
    this.parameters.push(parameter);
    return new Term({ type: 'parameter', parameter }, [], shape);
  }

  /** A bias plus a matrix product of each input; the inputs broadcast. The sum starts out about `gain` times their size. */
  dense(name: string, width: number, inputs: readonly Term[], gain = 1): Term {
    const spread = gain / Math.sqrt(inputs.reduce((total, input) => total + input.width, 0));
    return inputs.reduce(
      (sum, input, index) => sum.add(input.matMul(this.parameter(`${name}/${index}`, [input.width, width], spread))),
      this.parameter(`${name}/bias`, [width], 0),
    );
  }

  /** An output layer, which starts out near 0. */
  project(name: string, outputs: number, x: Term): Term {
    return x.matMul(this.parameter(name, [outputs, x.width], 0.02).transpose(1, 0));
  }
}

export interface NetworkContext {
  /** [batch, 8, 16]: the state tensor, each plane flat. */
  readonly state: Term;
  readonly layers: Layers;
  readonly variant: Variant;
  readonly width: number;
  readonly depth: number;
  /** No position in the batch has more empty cells than this. */
  readonly slots: number;
}

export interface Heads {
  /** [batch, 32] logits, not yet masked. */
  readonly policy: Term;
  /** [batch, 3] logits of a win, a draw and a loss. */
  readonly value: Term;
  /** [batch, 32] values of the actions, from -1 to 1: an extra target that play does not use. */
  readonly actionValues: Term;
}

export interface Network {
  /** Whether it treats symmetric positions alike by construction. The others are trained with augmentation. */
  readonly symmetric: boolean;
  /** Whether it makes use of `slots`, as `findFeatures` does. TF.js then splits batches by their number of empty cells. */
  readonly usesSlots: boolean;
  build(context: NetworkContext): Heads;
}

/** [batch, 1, 1]: 1 when placing, 0 when giving. */
export function placingFlag(state: Term): Term {
  return state.slice(1, 6, 1).slice(2, 0, 1);
}

/** `whenOne` where the flag is 1, and `whenZero` where it is 0. */
export function choose(flag: Term, whenOne: Term, whenZero: Term): Term {
  return whenOne.mul(flag).add(whenZero.mul(flag.equal(0)));
}
