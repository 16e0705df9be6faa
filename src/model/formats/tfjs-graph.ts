// Writes a network's graph as a TF.js graph model: stock operations only, the state tensor in, a free batch size.
// On the wasm back end, GatherV2, Equal and Minimum work out an index for each number, at up to a hundred times the cost
// of a sum. So other operations stand in for them.
import { bytesOf } from '../../base/bytes.ts';
import { STATE_SHAPE } from '../../env/encoding.ts';
import { BATCH, LEAST_FLOAT, LEAST_HALF_FLOAT, type Shape, sizeOf, type Term } from '../graph.ts';
import { type Model, snapshotOf } from '../model.ts';
import { parametersOf, splitWeights } from '../network.ts';
import { exportedOutputs } from './exported.ts';
import { encodeModel, type ModelFiles } from './model-file.ts';
import { wrapInGraph } from './tfjs-file.ts';

const SAME_IN_TF = {
  add: 'AddV2',
  sub: 'Sub',
  mul: 'Mul',
  div: 'RealDiv',
  relu: 'Relu',
  exp: 'Exp',
  log: 'Log',
  softmax: 'Softmax',
};

const FLOAT = { type: 'DT_FLOAT' };
const KEEP_AXIS = { keep_dims: { b: true } };
const BY_ONES = { list: { i: [1, 1, 1, 1] } };
const CONVOLUTION = { strides: BY_ONES, dilations: BY_ONES, padding: { s: btoa('SAME') } };

interface GraphNode {
  readonly name: string;
  readonly op: string;
  readonly input?: readonly string[];
  readonly attr?: object;
}

interface Constant {
  readonly name: string;
  readonly shape: Shape;
  readonly values: Float32Array | Int32Array;
}

function shapeOf(shape: Shape): object {
  return { dim: shape.map((size) => ({ size })) };
}

function weightName(parameter: string): string {
  return `weights/${parameter}`;
}

class GraphWriter {
  /** Without those of the network's weights. */
  readonly nodes: GraphNode[] = [];
  readonly constants: Constant[] = [];
  /** Networks repeat many constants and steps, and each is written once. */
  readonly #names = new Map<string, string>();
  readonly #written = new Map<Term, string>();

  constructor(private readonly weights: ReadonlyMap<string, Float32Array>) {}

  /** Writes a term, and of its inputs those that its node reads. */
  nameOf(term: Term): string {
    const name = this.#written.get(term) ?? this.#write(term);
    this.#written.set(term, name);
    return name;
  }

  #once(key: string, write: (name: string) => void): string {
    let name = this.#names.get(key);
    if (name === undefined) {
      name = `n${this.#names.size}`;
      this.#names.set(key, name);
      write(name);
    }
    return name;
  }

  /** A GPU back end cannot read a setting back from a constant that it also computes with. */
  #constant(values: Constant['values'], shape: Shape, use: 'data' | 'setting' = 'setting'): string {
    return this.#once(`${use} ${values.constructor.name} ${shape} ${values}`, (name) => {
      this.nodes.push({ name, op: 'Const' });
      this.constants.push({ name, shape, values });
    });
  }

  #integers(values: number | readonly number[]): string {
    return this.#constant(Int32Array.from([values].flat()), typeof values === 'number' ? [] : [values.length]);
  }

  #apply(op: string, input: readonly string[], attr?: object): string {
    return this.#once(JSON.stringify([op, input, attr]), (name) => this.nodes.push({ name, op, input, attr }));
  }

  #reshape(x: string, shape: Shape): string {
    return this.#apply('Reshape', [x, this.#integers(shape)]);
  }

  /** The numbers of a weight, or of a run of its rows. They are written out again, since each slice copies the whole. */
  #known({ operation, inputs: [whole], shape }: Term): Float32Array | undefined {
    if (operation.type === 'parameter') return this.weights.get(operation.parameter.name);
    if (operation.type !== 'slice' || operation.axis > 0) return undefined;
    const start = operation.start * sizeOf(shape.slice(1));
    return this.#known(whole)?.subarray(start, start + sizeOf(shape));
  }

  #matMul({ inputs: [left, right], shape }: Term): string {
    const x = this.nameOf(left);
    if (right.shape.length > 2) return this.#apply('BatchMatMulV2', [x, this.nameOf(right)]);
    if (shape.length === 2) return this.#apply('MatMul', [x, this.nameOf(right)]);
    // One call in place of three, and the time is in the calls.
    const filter = shape.length === 4 && this.#known(right);
    if (filter) return this.#apply('Conv2D', [x, this.#constant(filter, [1, 1, ...right.shape], 'data')], CONVOLUTION);
    return this.#reshape(this.#apply('MatMul', [this.#reshape(x, [BATCH, left.width]), this.nameOf(right)]), shape);
  }

  #slice(term: Term, axis: number, start: number): string {
    const { inputs, shape } = term;
    const rows = this.#known(term);
    if (rows) return this.#constant(rows, shape, 'data');
    const starts = shape.map((_, each) => (each === axis ? start : 0));
    return this.#apply('Slice', [this.nameOf(inputs[0]), this.#integers(starts), this.#integers(shape)]);
  }

  #equal([x, y]: readonly Term[]): string {
    const toZero = y.operation.type === 'constant' && y.shape.length === 0 && y.operation.values[0] === 0;
    const difference = toZero ? this.nameOf(x) : this.#apply('Sub', [this.nameOf(x), this.nameOf(y)]);
    const differs = this.#apply('Square', [this.#apply('Sign', [difference])]);
    return this.#apply('Sub', [this.#constant(Float32Array.of(1), [], 'data'), differs]);
  }

  #minimum([x, y]: readonly Term[]): string {
    if (y.operation.type !== 'constant' || y.operation.values.length > 1 || y.shape.length > x.shape.length)
      return this.#apply('Minimum', [this.nameOf(x), this.nameOf(y)]);
    const limits = [LEAST_FLOAT, y.operation.values[0]].map((limit) => this.#constant(Float32Array.of(limit), []));
    return this.#apply('ClipByValue', [this.nameOf(x), ...limits]);
  }

  /** GatherNd copies whole rows, but only along the first axis. */
  #gather([table, places]: readonly string[], [from, { shape }]: readonly Term[], axis: number): string {
    const indices = this.#apply('Cast', [this.#reshape(places, [...shape, 1])], { DstT: { type: 'DT_INT32' } });
    if (axis === 0) return this.#apply('GatherNd', [table, indices]);
    if (shape.length > 1) throw new Error('a later axis is gathered by a list alone');
    const order = this.#integers([...from.shape.keys()].with(0, axis).with(axis, 0));
    const rows = this.#apply('GatherNd', [this.#apply('Transpose', [table, order]), indices]);
    return this.#apply('Transpose', [rows, order]);
  }

  #write(term: Term): string {
    const { operation, shape } = term;
    if (operation.type === 'matMul') return this.#matMul(term);
    if (operation.type === 'slice') return this.#slice(term, operation.axis, operation.start);
    if (operation.type === 'equal') return this.#equal(term.inputs);
    if (operation.type === 'min') return this.#minimum(term.inputs);
    const inputs = term.inputs.map((input) => this.nameOf(input));
    const [a] = inputs;
    switch (operation.type) {
      case 'state':
        this.nodes.push({ name: 'state', op: 'Placeholder', attr: { dtype: FLOAT, shape: { shape: shapeOf(shape) } } });
        return 'state';
      case 'shortcut':
        return a;
      case 'constant':
        return this.#constant(operation.values, shape, 'data');
      case 'parameter':
        return weightName(operation.parameter.name);
      case 'conv3x3':
        return this.#apply('Conv2D', inputs, CONVOLUTION);
      case 'reshape':
        return this.#reshape(a, shape);
      case 'transpose':
        return this.#apply('Transpose', [a, this.#integers(operation.order)]);
      case 'sum':
        return this.#apply('Sum', [a, this.#integers([operation.axis])], KEEP_AXIS);
      case 'max':
        return this.#apply('Max', [a, this.#integers([operation.axis])], KEEP_AXIS);
      case 'gather':
        return this.#gather(inputs, term.inputs, operation.axis);
      case 'concat':
        return this.#apply('ConcatV2', [...inputs, this.#integers(operation.axis)], { N: { i: inputs.length } });
      default:
        return this.#apply(SAME_IN_TF[operation.type], inputs);
    }
  }
}

function describeTensors(tensors: readonly (readonly [string, { readonly shape: Shape }])[]): object {
  return Object.fromEntries(
    tensors.map(([name, { shape }]) => [name, { name: `${name}:0`, dtype: FLOAT.type, tensorShape: shapeOf(shape) }]),
  );
}

export function encodeGraphModel(model: Model): ModelFiles {
  const { network, condition } = snapshotOf(model);
  const outputs = Object.entries(exportedOutputs(network, condition, LEAST_HALF_FLOAT));
  const graph = new GraphWriter(splitWeights(network, model.weights));
  const named = outputs.map(([name, term]) => ({ name, op: 'Identity', input: [graph.nameOf(term)] }));
  const weights = parametersOf(network).map(({ name, shape }) => ({ name: weightName(name), shape, dtype: 'float32' }));
  const constants = graph.constants.map(({ name, shape, values }) => ({
    name,
    shape,
    dtype: values instanceof Int32Array ? 'int32' : 'float32',
  }));
  return wrapInGraph(encodeModel(model), {
    signature: {
      inputs: describeTensors([['state', { shape: [BATCH, ...STATE_SHAPE] }]]),
      outputs: describeTensors(outputs),
    },
    modelTopology: {
      node: [...weights.map(({ name }) => ({ name, op: 'Const' })), ...graph.nodes, ...named],
      versions: { producer: 1 },
    },
    specs: [...weights, ...constants],
    constants: graph.constants.map(({ values }) => bytesOf(values)),
  });
}
