// Writes a network's graph as ONNX: standard operators only, the state tensor in, a free batch size.

import type { onnx } from 'onnx-proto';
import { bytesOf } from '../../base/bytes.ts';
import { InputError } from '../../base/errors.ts';
import { BATCH, inputsFirst, type Shape, type Term } from '../graph.ts';
import { type Model, snapshotOf } from '../model.ts';
import { splitWeights } from '../network.ts';
import { exportedOutputs } from './exported.ts';
import { loadOnnxSchema } from './onnx-schema.generated.ts';

const { ModelProto, TensorProto, AttributeProto } = loadOnnxSchema();
const { FLOAT, INT32, INT64 } = TensorProto.DataType;
const OPSET = 13;
const IR_VERSION = 7;
const SAME_IN_ONNX = {
  add: 'Add',
  sub: 'Sub',
  mul: 'Mul',
  div: 'Div',
  min: 'Min',
  relu: 'Relu',
  exp: 'Exp',
  log: 'Log',
  matMul: 'MatMul',
  softmax: 'Softmax',
};

class GraphWriter {
  readonly node: onnx.INodeProto[] = [];
  readonly initializer: onnx.ITensorProto[] = [];

  constructor(private readonly weights: ReadonlyMap<string, Float32Array>) {}

  #floats(values: Float32Array, shape: Shape, name = `constant${this.initializer.length}`): string {
    this.initializer.push({ name, dataType: FLOAT, dims: [...shape], rawData: bytesOf(values) });
    return name;
  }

  #integers(values: readonly number[]): string {
    const name = `constant${this.initializer.length}`;
    this.initializer.push({ name, dataType: INT64, dims: [values.length], int64Data: [...values] });
    return name;
  }

  apply(
    opType: string,
    input: string[],
    attributes: Record<string, number | readonly number[]> = {},
    output?: string,
  ): string {
    const { INT, INTS } = AttributeProto.AttributeType;
    const attribute = Object.entries(attributes).map(([name, value]) =>
      typeof value === 'number' ? { name, type: INT, i: value } : { name, type: INTS, ints: [...value] },
    );
    const name = output ?? `${opType}${this.node.length}`;
    this.node.push({ opType, input, attribute, output: [name] });
    return name;
  }

  write({ operation, shape }: Term, inputs: string[]): string {
    const transposed = (x: string, ...perm: readonly number[]): string => this.apply('Transpose', [x], { perm });
    switch (operation.type) {
      case 'state':
        return 'state';
      case 'shortcut':
        return inputs[0];
      case 'constant':
        return this.#floats(operation.values, shape);
      case 'parameter':
        return this.#floats(
          this.weights.get(operation.parameter.name) as Float32Array,
          shape,
          `weights/${operation.parameter.name}`,
        );
      case 'equal':
        return this.apply('Cast', [this.apply('Equal', inputs)], { to: FLOAT });
      case 'conv3x3': {
        const channelsFirst = [transposed(inputs[0], 0, 3, 1, 2), transposed(inputs[1], 3, 2, 0, 1)];
        return transposed(this.apply('Conv', channelsFirst, { pads: [1, 1, 1, 1] }), 0, 2, 3, 1);
      }
      case 'reshape':
        return this.apply('Reshape', [...inputs, this.#integers(shape)]);
      case 'transpose':
        return transposed(inputs[0], ...operation.order);
      case 'slice': {
        const { axis, start } = operation;
        return this.apply('Slice', [...inputs, ...[start, start + shape[axis], axis].map((n) => this.#integers([n]))]);
      }
      case 'sum':
        return this.apply('ReduceSum', [...inputs, this.#integers([operation.axis])]);
      case 'max':
        return this.apply('ReduceMax', inputs, { axes: [operation.axis] });
      case 'gather':
        return this.apply('Gather', [inputs[0], this.apply('Cast', [inputs[1]], { to: INT32 })], {
          axis: operation.axis,
        });
      case 'concat':
        return this.apply('Concat', inputs, { axis: operation.axis });
      default:
        return this.apply(SAME_IN_ONNX[operation.type], inputs);
    }
  }
}

function describeTensor(name: string, shape: Shape): onnx.IValueInfoProto {
  const dim = shape.map((length) => (length === BATCH ? { dimParam: 'batch' } : { dimValue: length }));
  return { name, type: { tensorType: { elemType: FLOAT, shape: { dim } } } };
}

export function encodeOnnx(model: Model): Uint8Array {
  const { network, condition, weights } = snapshotOf(model);
  if (network.layers)
    throw new InputError('a custom network has no ONNX export. Its tfjs export opens with tf.loadLayersModel');
  const outputs = Object.entries(exportedOutputs(network, condition));
  const writer = new GraphWriter(splitWeights(network, weights));
  const names = new Map<Term, string>();
  const nameOf = (term: Term): string => names.get(term) as string;
  const terms = inputsFirst(outputs.map(([, term]) => term));
  for (const term of terms) names.set(term, writer.write(term, term.inputs.map(nameOf)));
  for (const [name, term] of outputs) writer.apply('Identity', [nameOf(term)], {}, name);
  return ModelProto.encode({
    irVersion: IR_VERSION,
    opsetImport: [{ domain: '', version: OPSET }],
    producerName: 'quarto-zero',
    producerVersion: model.info.packageVersion,
    modelVersion: 1,
    metadataProps: Object.entries(model.info).map(([key, value]) => ({
      key,
      value: typeof value === 'string' ? value : JSON.stringify(value),
    })),
    graph: {
      name: network.type,
      node: writer.node,
      initializer: writer.initializer,
      input: terms
        .filter(({ operation }) => operation.type === 'state')
        .map(({ shape }) => describeTensor('state', shape)),
      output: outputs.map(([name, { shape }]) => describeTensor(name, shape)),
    },
  }).finish();
}
