// A network's graph, with its weights as constants, in TensorFlow's SavedModel format.
import { bytesOf } from '../../base/bytes.ts';
import { type Constant, type GraphNode, weightName, writeGraph } from '../../model/formats/tfjs-graph.ts';
import type { Shape, Term } from '../../model/graph.ts';
import { parametersOf, splitWeights, type Weighted } from '../../model/network.ts';
import { FIELD } from '../../node/protobuf.ts';

export const TAG = 'serve';

// The numbers of the fields, by message.
const SAVED_MODEL = { metaGraph: 2 };
const META_GRAPH = { info: 1, graph: 2 };
const META_INFO = { tag: 4 };
const GRAPH = { node: 1, versions: 4 };
const VERSIONS = { producer: 1 };
const NODE = { name: 1, op: 2, input: 3, attr: 5 };
const ENTRY = { key: 1, value: 2 };
const ATTRIBUTE = { list: 1, s: 2, i: 3, b: 5, type: 6, shape: 7, tensor: 8 };
const TENSOR = { type: 1, shape: 2, content: 4 };
const SHAPE = { dim: 2 };
const DIM = { size: 1 };

const TYPES = { DT_FLOAT: 1, DT_INT32: 3, DT_BOOL: 10 };
/** Of TensorFlow 2.0. */
const PRODUCER = 119;

/** As model.json has it. */
interface Attribute {
  readonly list?: { readonly i: readonly number[] };
  readonly s?: string;
  readonly i?: number;
  readonly b?: boolean;
  readonly type?: keyof typeof TYPES;
  readonly shape?: { readonly dim: readonly { readonly size: number }[] };
  readonly tensor?: Constant;
}

type Attributes = Record<string, Attribute>;

const [FLOAT, INT, BOOL] = [{ type: 'DT_FLOAT' }, { type: 'DT_INT32' }, { type: 'DT_BOOL' }] as const;

function dimensions(shape: Shape): Buffer[] {
  return shape.map((size) => FIELD.bytes(SHAPE.dim, FIELD.whole(DIM.size, size)));
}

function typeOf({ values }: Constant): typeof FLOAT | typeof INT {
  return values instanceof Int32Array ? INT : FLOAT;
}

function encodeAttribute({ list, s, i, b, type, shape, tensor }: Attribute): Buffer {
  if (list) return FIELD.bytes(ATTRIBUTE.list, ...list.i.map((each) => FIELD.whole(ATTRIBUTE.i, each)));
  if (s !== undefined) return FIELD.bytes(ATTRIBUTE.s, atob(s));
  if (i !== undefined) return FIELD.whole(ATTRIBUTE.i, i);
  if (type) return FIELD.whole(ATTRIBUTE.type, TYPES[type]);
  if (shape) return FIELD.bytes(ATTRIBUTE.shape, ...dimensions(shape.dim.map(({ size }) => size)));
  if (!tensor) return FIELD.whole(ATTRIBUTE.b, Number(b));
  return FIELD.bytes(
    ATTRIBUTE.tensor,
    FIELD.whole(TENSOR.type, TYPES[typeOf(tensor).type]),
    FIELD.bytes(TENSOR.shape, ...dimensions(tensor.shape)),
    FIELD.bytes(TENSOR.content, bytesOf(tensor.values)),
  );
}

/** TF.js infers these, and TensorFlow must be told. */
function typesOf({ name, op, attr }: GraphNode, constants: ReadonlyMap<string, Constant>): Attributes {
  const tensor = constants.get(name);
  if (tensor) return { dtype: typeOf(tensor), value: { tensor } };
  if (op === 'Placeholder') return {};
  if (op === 'Cast') return { SrcT: (attr as Attributes).DstT.type === FLOAT.type ? BOOL : FLOAT };
  if (op === 'GatherV2') return { Tparams: FLOAT, Tindices: INT, Taxis: INT };
  return op === 'Slice' ? { T: FLOAT, Index: INT } : { T: FLOAT };
}

function encodeNode({ name, op, input = [] }: GraphNode, attributes: Attributes): Buffer {
  return FIELD.bytes(
    GRAPH.node,
    FIELD.bytes(NODE.name, name),
    FIELD.bytes(NODE.op, op),
    ...input.map((each) => FIELD.bytes(NODE.input, each)),
    ...Object.entries(attributes).map(([key, value]) =>
      FIELD.bytes(NODE.attr, FIELD.bytes(ENTRY.key, key), FIELD.bytes(ENTRY.value, encodeAttribute(value))),
    ),
  );
}

/** The bytes of saved_model.pb. Its input is the node `state`, and each output is a node of its name. */
export function encodeSavedModel({ network, weights }: Weighted, outputs: Readonly<Record<string, Term>>): Buffer {
  const parts = splitWeights(network, weights);
  const graph = writeGraph(network, Object.entries(outputs));
  const learned = parametersOf(network).map(({ name, shape }) => ({
    name: weightName(name),
    shape,
    values: parts.get(name) as Float32Array,
  }));
  const constants = new Map([...learned, ...graph.constants].map((constant) => [constant.name, constant]));
  const nodes = graph.nodes.map((node) => encodeNode(node, { ...node.attr, ...typesOf(node, constants) }));
  return FIELD.bytes(
    SAVED_MODEL.metaGraph,
    FIELD.bytes(META_GRAPH.info, FIELD.bytes(META_INFO.tag, TAG)),
    FIELD.bytes(META_GRAPH.graph, ...nodes, FIELD.bytes(GRAPH.versions, FIELD.whole(VERSIONS.producer, PRODUCER))),
  );
}
