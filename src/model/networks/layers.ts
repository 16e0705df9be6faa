import { constant, type Parameter, type Shape, Term } from '../graph.ts';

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
    return this.#declare({ name: this.prefix + name, shape, spread });
  }

  /** Weights that come in several copies, along the first axis, which start out alike. */
  copies(name: string, shape: Shape, spread: number): Term {
    return this.#declare({ name: this.prefix + name, shape, spread, startsAlike: true });
  }

  /** Rows that are looked up, and not a matrix that is multiplied. */
  table(name: string, shape: Shape, spread: number): Term {
    return this.#declare({ name: this.prefix + name, shape, spread, isTable: true });
  }

  #declare(parameter: Parameter): Term {
    this.parameters.push(parameter);
    return new Term({ type: 'parameter', parameter }, [], parameter.shape);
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

/** [batch, 1, 1]: 1 when placing, 0 when giving. */
export function placingFlag(state: Term): Term {
  return state.slice(1, 6, 1).slice(2, 0, 1);
}

const ONE = constant([], () => 1);

/** The complement of a flag or a chance. */
export function not(x: Term): Term {
  return ONE.sub(x);
}

/** `whenOne` where the flag is 1, and `whenZero` where it is 0. */
export function choose(flag: Term, whenOne: Term, whenZero: Term): Term {
  return whenOne.mul(flag).add(whenZero.mul(not(flag)));
}
