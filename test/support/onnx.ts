import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import onnxProto from 'onnx-proto';
import { bytesOf } from '../../src/base/bytes.ts';

const [FLOAT, EXTERNAL, TENSOR] = [1, 1, 4];

function tensor(name, shape) {
  const dim = shape.map((size) => (typeof size === 'string' ? { dimParam: size } : { dimValue: size }));
  return { name, type: { tensorType: { elemType: FLOAT, shape: { dim } } } };
}

/** Someone else's model, with no mask and no metadata. It likes an action the more, the higher its number. */
export function saveOutsideModel(path, changes = {}) {
  const { batch = 'n', input = 'state', planes = 8, values = 3, activation = 'Softmax', weightsIn } = changes;
  const {
    irVersion = 7,
    opset = 13,
    policyEnd = 'Identity',
    biasIn = 'initializer',
    liking = (action) => action,
  } = changes;
  const floats = (name, dims, values) => ({ name, dims, dataType: FLOAT, rawData: bytesOf(values) });
  const bias = floats('bias', [32], Float32Array.from(new Array(32).keys(), liking));
  if (weightsIn) mkdirSync(dirname(join(dirname(path), weightsIn)), { recursive: true });
  if (weightsIn) writeFileSync(join(dirname(path), weightsIn), bias.rawData);
  const elsewhere = { rawData: null, dataLocation: EXTERNAL, externalData: [{ key: 'location', value: weightsIn }] };
  const stored = { ...bias, ...(weightsIn && elsewhere) };
  const constant = { opType: 'Constant', output: ['bias'], attribute: [{ name: 'value', type: TENSOR, t: stored }] };
  const graph = {
    name: 'theirs',
    input: [tensor(input, [batch, planes, 4, 4])],
    output: [tensor('value', [batch, values]), tensor('policy', [batch, 32])],
    initializer: [
      ...(biasIn === 'initializer' ? [stored] : []),
      floats('toPolicy', [128, 32], changes.toPolicy ?? new Float32Array(128 * 32)),
      floats('toValue', [128, values], new Float32Array(128 * values).fill(changes.toValue ?? 0)),
    ],
    node: [
      ...(biasIn === 'attribute' ? [constant] : []),
      { opType: 'Flatten', input: [input], output: ['flat'] },
      { opType: 'Gemm', input: ['flat', 'toPolicy', 'bias'], output: ['liking'] },
      { opType: policyEnd, input: ['liking'], output: ['policy'] },
      { opType: 'MatMul', input: ['flat', 'toValue'], output: ['logits'] },
      { opType: activation, input: ['logits'], output: ['value'] },
    ],
  };
  if (changes.actionsEnd) {
    // After every action, the logits of a win, a draw and a loss are 6, 0 and 0.
    graph.output.push(tensor('actions', [1, 32, 3]));
    graph.initializer.push(
      floats(
        'after',
        [1, 32, 3],
        Float32Array.from({ length: 96 }, (_, at) => (at % 3 ? 0 : 6)),
      ),
    );
    graph.node.push({ opType: changes.actionsEnd, input: ['after'], output: ['actions'] });
  }
  writeFileSync(
    path,
    onnxProto.onnx.ModelProto.encode({ irVersion, opsetImport: [{ version: opset }], graph }).finish(),
  );
  return path;
}
