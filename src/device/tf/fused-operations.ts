// A circuit's layer and its gradient as two operations of TF.js's wasm back end.

import { sizeOf, type Term } from '../../model/graph.ts';
import type { Layer } from '../../model/networks/relational/circuit.ts';
import { sourcesOf, weightsOf } from '../../model/networks/relational/circuit.ts';
import type { Addresses, Pass } from '../../model/networks/relational/fused.ts';
import { FusedLayers, scratchFloats } from '../../model/networks/relational/fused.ts';
import type { Links } from '../../model/networks/relational/links.ts';
import type * as tf from './tfjs.ts';
import { type Workbench, wasmOperation } from './wasm-operation.ts';

/** The tensors of layers and of weights, or their gradients. */
export type Tensors = Map<Layer | Term, tf.Tensor>;

interface Call {
  readonly layer: Layer;
  readonly links: Links;
}

/** What a layer reads, each once. */
function operandsOf(layer: Layer): (Layer | Term)[] {
  return [...sourcesOf(layer), ...weightsOf(layer)];
}

function passOn(bench: Workbench, inputs: tf.NamedTensorInfoMap, { layer, links }: Call): Pass {
  return { links, pairs: bench.addressOf(inputs.pairs), scratch: bench.scratch(scratchFloats(layer, links)) };
}

const runLayer = wasmOperation('QuartoZeroLayer', (bench, inputs, call: Call) => {
  const { layer, links } = call;
  const operands = operandsOf(layer);
  const y = bench.output([links.tokens(layer.kind), layer.width]);
  const at: Addresses = (of) => bench.addressOf(of === layer ? y : inputs[operands.indexOf(of)]);
  new FusedLayers(bench.parts).forward(layer, at, passOn(bench, inputs, call));
  return [y];
});

const runGradient = wasmOperation('QuartoZeroLayerGradient', (bench, inputs, call: Call) => {
  const { layer } = call;
  const operands = operandsOf(layer);
  const sums = operands.map((_, index) => {
    const { shape } = inputs[index] as tf.TensorInfo;
    const [sum, soFar] = [bench.output(shape), inputs[`soFar${index}`]];
    if (soFar) bench.parts.copy(bench.addressOf(sum), bench.addressOf(soFar), sizeOf(shape));
    else bench.parts.clear(bench.addressOf(sum), sizeOf(shape));
    return sum;
  });
  const at: Addresses = (of) => bench.addressOf(of === layer ? inputs.y : inputs[operands.indexOf(of)]);
  const gradientAt: Addresses = (of) => bench.addressOf(of === layer ? inputs.dy : sums[operands.indexOf(of)]);
  new FusedLayers(bench.parts).backward(layer, at, gradientAt, passOn(bench, inputs, call));
  return sums;
});

function inputsOf(layer: Layer, values: Tensors, pairs: tf.Tensor): tf.NamedTensorMap {
  const inputs: tf.NamedTensorMap = { pairs };
  for (const [index, operand] of operandsOf(layer).entries()) inputs[index] = values.get(operand) as tf.Tensor;
  return inputs;
}

/** Adds the layer's vectors to `values`. */
export function applyLayer(call: Call, pairs: tf.Tensor, values: Tensors): void {
  values.set(call.layer, runLayer(inputsOf(call.layer, values, pairs), call)[0]);
}

/** Takes the layer's gradient out of `gradients`, and adds to those of what it reads. */
export function passGradientBack(call: Call, pairs: tf.Tensor, values: Tensors, gradients: Tensors): void {
  const { layer } = call;
  const operands = operandsOf(layer);
  const spent = { dy: gradients.get(layer) } as tf.NamedTensorMap;
  for (const [index, operand] of operands.entries()) {
    if (gradients.has(operand)) spent[`soFar${index}`] = gradients.get(operand) as tf.Tensor;
  }
  const inputs = { ...inputsOf(layer, values, pairs), ...spent, y: values.get(layer) as tf.Tensor };
  const sums = runGradient(inputs, call);
  for (const [index, operand] of operands.entries()) gradients.set(operand, sums[index]);
  gradients.delete(layer);
  // Memory that is used again at once stays in the processor's cache.
  for (const tensor of Object.values(spent)) tensor.dispose();
}
