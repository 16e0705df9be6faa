// A network is described once, as a graph of operations that TF.js runs and that ONNX also has.

/** The size of the batch, which is always the first axis and is left open. */
export const BATCH = -1;

/** WebGL may have only half floats. They end near this, and count exactly up to 2,048. */
export const LEAST_HALF_FLOAT = -60_000;

export const LEAST_FLOAT = -3e38;

export type Shape = readonly number[];

export interface Parameter {
  readonly name: string;
  readonly shape: Shape;
  /** The standard deviation of its first values. Biases have 0, and no weight decay. */
  readonly spread: number;
  /** Whether its parts along the first axis start out alike. */
  readonly startsAlike?: boolean;
  readonly isTable?: boolean;
  /** No gradient moves it. */
  readonly frozen?: boolean;
}

export type Operation =
  /** A shortcut equals its input, which has no weights. Training computes it faster, from the packed states. */
  | { readonly type: 'shortcut'; compute(states: Int32Array): Float32Array }
  | { readonly type: 'state' | 'add' | 'sub' | 'mul' | 'div' | 'min' | 'equal' | 'relu' | 'exp' | 'log' }
  | { readonly type: 'matMul' | 'conv3x3' | 'softmax' | 'reshape' }
  | { readonly type: 'sum' | 'max' | 'concat' | 'gather'; readonly axis: number }
  | { readonly type: 'slice'; readonly axis: number; readonly start: number }
  | { readonly type: 'transpose'; readonly order: readonly number[] }
  | { readonly type: 'constant'; readonly values: Float32Array }
  | { readonly type: 'parameter'; readonly parameter: Parameter };

export function sizeOf(shape: Shape): number {
  return shape.reduce((size, length) => size * length, 1);
}

function broadcast(a: Shape, b: Shape): Shape {
  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  return long.map((length, axis) => (length === 1 ? (short[axis - long.length + short.length] ?? 1) : length));
}

/** A float tensor in a graph. */
export class Term {
  constructor(
    readonly operation: Operation,
    readonly inputs: readonly Term[],
    readonly shape: Shape,
  ) {}

  get width(): number {
    return this.shape[this.shape.length - 1];
  }

  #pointwise(type: 'add' | 'sub' | 'mul' | 'div' | 'min' | 'equal', other: Term | number): Term {
    const term = typeof other === 'number' ? constant([], () => other) : other;
    return new Term({ type }, [this, term], broadcast(this.shape, term.shape));
  }

  add(other: Term | number): Term {
    return this.#pointwise('add', other);
  }

  sub(other: Term | number): Term {
    return this.#pointwise('sub', other);
  }

  mul(other: Term | number): Term {
    return this.#pointwise('mul', other);
  }

  div(other: Term | number): Term {
    return this.#pointwise('div', other);
  }

  atMost(limit: Term | number): Term {
    return this.#pointwise('min', limit);
  }

  /** 1 where equal, else 0. */
  equal(other: Term | number): Term {
    return this.#pointwise('equal', other);
  }

  relu(): Term {
    return new Term({ type: 'relu' }, [this], this.shape);
  }

  exp(): Term {
    return new Term({ type: 'exp' }, [this], this.shape);
  }

  log(): Term {
    return new Term({ type: 'log' }, [this], this.shape);
  }

  /** The axis is replaced by those of `indices`, which are whole numbers. */
  gather(axis: number, indices: Term): Term {
    return new Term({ type: 'gather', axis }, [this, indices], this.shape.toSpliced(axis, 1, ...indices.shape));
  }

  /** Over the last axis. */
  softmax(): Term {
    return new Term({ type: 'softmax' }, [this], this.shape);
  }

  /** `other` is one matrix, or has the same leading axes as this term. */
  matMul(other: Term): Term {
    return new Term({ type: 'matMul' }, [this, other], this.shape.with(-1, other.width));
  }

  /** This term is [batch, 4, 4, channels], and `filter` is [3, 3, channels, new channels]. */
  conv3x3(filter: Term): Term {
    return new Term({ type: 'conv3x3' }, [this, filter], this.shape.with(-1, filter.width));
  }

  /** The first axis takes what is left, so it stays the batch, or becomes a multiple of it. */
  reshape(...shape: Shape): Term {
    return new Term({ type: 'reshape' }, [this], [BATCH, ...shape]);
  }

  transpose(...order: readonly number[]): Term {
    return new Term(
      { type: 'transpose', order },
      [this],
      order.map((axis) => this.shape[axis]),
    );
  }

  slice(axis: number, start: number, length: number): Term {
    return new Term({ type: 'slice', axis, start }, [this], this.shape.with(axis, length));
  }

  /** Keeps the axis, with length 1. */
  sum(axis: number): Term {
    return new Term({ type: 'sum', axis }, [this], this.shape.with(axis, 1));
  }

  /** Keeps the axis, with length 1. */
  max(axis: number): Term {
    return new Term({ type: 'max', axis }, [this], this.shape.with(axis, 1));
  }
}

export function concat(axis: number, terms: readonly Term[]): Term {
  const length = terms.reduce((total, term) => total + term.shape[axis], 0);
  return new Term({ type: 'concat', axis }, terms, terms[0].shape.with(axis, length));
}

/** A scalar, a vector or a matrix, from the value at each row and column. */
export function constant(shape: Shape, valueAt: (row: number, column: number) => number | boolean): Term {
  const columns = shape[1] ?? 1;
  const values = Float32Array.from({ length: sizeOf(shape) }, (_, at) =>
    Number(valueAt(Math.floor(at / columns), at % columns)),
  );
  return new Term({ type: 'constant', values }, [], shape);
}

/** Every term that the outputs need, each after its inputs. A term that `isKnown` needs none. */
export function inputsFirst(outputs: readonly Term[], isKnown: (term: Term) => boolean = () => false): Term[] {
  const seen = new Set<Term>();
  function visit(term: Term): void {
    if (seen.has(term)) return;
    if (!isKnown(term)) term.inputs.forEach(visit);
    seen.add(term);
  }
  outputs.forEach(visit);
  return [...seen];
}
