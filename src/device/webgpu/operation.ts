// Registers an operation with TF.js's WebGPU back end. It is many calls of one shader, in a memory of its own.

import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { perBackend } from '../tf/backend.ts';
import { ownOperation } from '../tf/operations.ts';
import * as tf from '../tf/tfjs.ts';

/** The threads in a workgroup. */
export const GROUP = 64;
const UNIFORM_STRIDE = 256;

/** What every shader starts with. `Float` and `Item` are its own types. */
export const BINDINGS = /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> floats: array<Float>;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;
@group(0) @binding(2) var<storage, read> items: array<Item>;
@group(0) @binding(3) var<uniform> first: u32;
`;

/** Of an entry point, on `count` items from `first` on, with `threads` by `layers` threads for each. */
export interface Call {
  readonly entry: string;
  readonly first: number;
  readonly threads: number;
  readonly layers?: number;
  readonly count?: number;
}

/** Some of a tensor's numbers, from `start` on, and their place among the floats. */
export interface Transfer {
  readonly tensor: tf.TensorInfo;
  readonly at: number;
  readonly start?: number;
  readonly length: number;
}

export interface Program {
  readonly shader: string;
  readonly floats: number;
  /** The first of `wordCount`. */
  readonly words: Uint32Array;
  readonly wordCount: number;
  readonly items: Uint32Array;
  readonly inputs: readonly Transfer[];
  readonly calls: readonly Call[];
  readonly outputs: readonly Transfer[];
}

export class ShaderRunner {
  readonly #layout: GPUBindGroupLayout;
  readonly #pipelines = new Map<string, Map<string, GPUComputePipeline>>();
  readonly #buffers: GPUBuffer[] = [];

  constructor(private readonly backend: WebGPUBackend) {
    const types: GPUBufferBindingType[] = ['storage', 'storage', 'read-only-storage', 'uniform'];
    this.#layout = backend.device.createBindGroupLayout({
      entries: types.map((type, binding) => ({
        binding,
        visibility: GPUShaderStage.COMPUTE,
        buffer: { type, hasDynamicOffset: type === 'uniform' },
      })),
    });
  }

  output(shape: number[]): tf.TensorInfo {
    return this.backend.makeTensorInfo(shape, 'float32');
  }

  run({ shader, floats, words, wordCount, items, inputs, calls, outputs }: Program): void {
    const { backend } = this;
    const { device } = backend;
    for (const { tensor } of [...inputs, ...outputs]) backend.uploadToGPU(tensor.dataId);
    // What TF.js has recorded so far comes first.
    backend.ensureCommandEncoderReady();
    backend.endComputePassEncoder();
    backend.submitQueue();

    const firsts = new Uint32Array((calls.length * UNIFORM_STRIDE) / 4);
    for (const [index, { first }] of calls.entries()) firsts[(index * UNIFORM_STRIDE) / 4] = first;
    const buffers = [floats, wordCount, items.length, firsts.length].map((length, binding) =>
      this.#buffer(binding, 4 * length),
    );
    for (const [index, data] of [words, items, firsts].entries())
      if (data.length > 0) device.queue.writeBuffer(buffers[1 + index], 0, data as Uint32Array<ArrayBuffer>);
    const group = device.createBindGroup({
      layout: this.#layout,
      entries: buffers.map((buffer, binding) => ({
        binding,
        resource: binding < 3 ? { buffer } : { buffer, size: 4 },
      })),
    });

    const encoder = device.createCommandEncoder();
    const bufferOf = ({ dataId }: tf.TensorInfo): GPUBuffer => backend.tensorMap.get(dataId).resource as GPUBuffer;
    for (const { tensor, at, start = 0, length } of inputs)
      encoder.copyBufferToBuffer(bufferOf(tensor), 4 * start, buffers[0], 4 * at, 4 * length);
    const pass = encoder.beginComputePass();
    for (const [index, { entry, threads, layers = 1, count = 1 }] of calls.entries()) {
      if (entry !== calls[index - 1]?.entry) pass.setPipeline(this.#pipeline(shader, entry));
      pass.setBindGroup(0, group, [index * UNIFORM_STRIDE]);
      if (threads > 0) pass.dispatchWorkgroups(Math.ceil(threads / GROUP), layers, count);
    }
    pass.end();
    for (const { tensor, at, start = 0, length } of outputs)
      encoder.copyBufferToBuffer(buffers[0], 4 * at, bufferOf(tensor), 4 * start, 4 * length);
    device.queue.submit([encoder.finish()]);
  }

  /** Programs run in turn, so they all use the same buffers. */
  #buffer(binding: number, bytes: number): GPUBuffer {
    if (!(this.#buffers[binding]?.size >= bytes)) {
      const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
      this.#buffers[binding]?.destroy();
      this.#buffers[binding] = this.backend.device.createBuffer({
        size: 2 ** Math.ceil(Math.log2(Math.max(bytes, UNIFORM_STRIDE))),
        usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST,
      });
    }
    return this.#buffers[binding];
  }

  #pipeline(code: string, entryPoint: string): GPUComputePipeline {
    const { device } = this.backend;
    const known = this.#pipelines.get(code) ?? new Map<string, GPUComputePipeline>();
    const pipeline =
      known.get(entryPoint) ??
      device.createComputePipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [this.#layout] }),
        compute: { module: device.createShaderModule({ code }), entryPoint },
      });
    this.#pipelines.set(code, known.set(entryPoint, pipeline));
    return pipeline;
  }
}

const card = perBackend(() => new ShaderRunner(tf.backend() as WebGPUBackend));

/** Gives a function that calls it through TF.js. */
export function webGpuOperation<Settings extends object>(
  kernelName: string,
  run: (card: ShaderRunner, inputs: Record<string, tf.TensorInfo>, settings: Settings) => tf.TensorInfo[],
): (inputs: tf.NamedTensorMap, settings: Settings) => tf.Tensor[] {
  return ownOperation('webgpu', kernelName, (inputs, settings: Settings) =>
    run(card(), inputs as Record<string, tf.TensorInfo>, settings),
  );
}
