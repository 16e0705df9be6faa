// A message-passing network's layer and its gradient as two operations of TF.js's wasm back end.

import { sizeOf, type Term } from '../../model/graph.ts';
import type { EdgeIndex } from '../../model/message-passing/edge-index.ts';
import type { Addresses, Pass } from '../../model/message-passing/fused.ts';
import { FusedLayers, scratchFloats } from '../../model/message-passing/fused.ts';
import type { Layer } from '../../model/message-passing/layer.ts';
import { sourcesOf, weightsOf } from '../../model/message-passing/layer.ts';
import type * as tf from './tfjs.ts';
import { type WasmHeap, wasmOperation } from './wasm-operation.ts';

/** The tensors of layers and of weights, or their gradients. */
export type Tensors = Map<Layer | Term, tf.Tensor>;

interface Call {
  readonly layer: Layer;
  readonly edges: EdgeIndex;
}

/** What a layer reads, each once. */
function operandsOf(layer: Layer): (Layer | Term)[] {
  return [...sourcesOf(layer), ...weightsOf(layer)];
}

function passOn(heap: WasmHeap, inputs: tf.NamedTensorInfoMap, { layer, edges }: Call): Pass {
  return { edges, pairs: heap.addressOf(inputs.pairs), scratch: heap.scratch(scratchFloats(layer, edges)) };
}

const runLayer = wasmOperation('QuartoZeroLayer', (heap, inputs, call: Call) => {
  const { layer, edges } = call;
  const operands = operandsOf(layer);
  const y = heap.output([edges.tokens(layer.kind), layer.width]);
  const at: Addresses = (of) => heap.addressOf(of === layer ? y : inputs[operands.indexOf(of)]);
  new FusedLayers(heap.simd).forward(layer, at, passOn(heap, inputs, call));
  return [y];
});

const runGradient = wasmOperation('QuartoZeroLayerGradient', (heap, inputs, call: Call) => {
  const { layer } = call;
  const operands = operandsOf(layer);
  const sums = operands.map((_, index) => {
    const { shape } = inputs[index] as tf.TensorInfo;
    const [sum, soFar] = [heap.output(shape), inputs[`soFar${index}`]];
    if (soFar) heap.simd.copy(heap.addressOf(sum), heap.addressOf(soFar), sizeOf(shape));
    else heap.simd.clear(heap.addressOf(sum), sizeOf(shape));
    return sum;
  });
  const at: Addresses = (of) => heap.addressOf(of === layer ? inputs.y : inputs[operands.indexOf(of)]);
  const gradientAt: Addresses = (of) => heap.addressOf(of === layer ? inputs.dy : sums[operands.indexOf(of)]);
  new FusedLayers(heap.simd).backward(layer, at, gradientAt, passOn(heap, inputs, call));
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
