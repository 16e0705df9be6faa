// Registers an operation with TF.js's WebGPU back end. It is many calls of one shader, in a memory of its own.

import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { perBackend } from '../tf/backend.ts';
import { ownOperation } from '../tf/operations.ts';
import * as tf from '../tf/tfjs.ts';
import { checkOf } from './faults.ts';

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
  /** These are the first of `wordCount`, one after another. */
  readonly words: readonly Uint32Array[];
  readonly wordCount: number;
  readonly items: Uint32Array;
  readonly zeros?: Pick<Transfer, 'at' | 'length'>;
  readonly inputs: readonly Transfer[];
  readonly calls: readonly Call[];
  readonly outputs: readonly Transfer[];
}

/** Rounds a size up by at most a quarter, so that few sizes occur. */
export function roundedUp(size: number): number {
  const step = Math.max(UNIFORM_STRIDE, 2 ** (Math.floor(Math.log2(size)) - 2));
  return step * Math.max(1, Math.ceil(size / step));
}

export class ShaderRunner {
  /** The most that a program's floats may take, and the most workgroups of a call. */
  mostBytes: number;
  readonly mostGroups: number;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipelines = new Map<string, Map<string, GPUComputePipeline>>();
  /** A shader's programs run in turn, so they all use the same buffers. */
  readonly #buffers = new Map<string, GPUBuffer[]>();
  #copy = new Float32Array();

  constructor(private readonly backend: WebGPUBackend) {
    const { limits } = backend.device;
    const bytes = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
    this.mostBytes = bytes - (bytes % UNIFORM_STRIDE);
    this.mostGroups = limits.maxComputeWorkgroupsPerDimension;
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

  /** Keeps a tensor on the card, for one that many programs read. */
  upload(tensor: tf.Tensor): tf.Tensor {
    this.backend.uploadToGPU(tensor.dataId);
    return tensor;
  }

  #bufferOf({ dataId }: tf.TensorInfo): GPUBuffer {
    this.backend.uploadToGPU(dataId);
    return this.backend.tensorMap.get(dataId).resource as GPUBuffer;
  }

  /** Commands go on after those that TF.js has recorded, and are submitted with them. */
  #encoder(): GPUCommandEncoder {
    this.backend.ensureCommandEncoderReady();
    this.backend.endComputePassEncoder();
    return (this.backend as unknown as { commandEncoder: GPUCommandEncoder }).commandEncoder;
  }

  /** Lends `use` a tensor's numbers where they arrive, which spares a copy, and disposes of the tensor. */
  async readOnce<Result>(tensor: tf.Tensor, use: (numbers: Float32Array) => Result): Promise<Result> {
    const { bufferManager, device } = this.backend;
    const [source, bytes] = [this.#bufferOf(tensor), 4 * tensor.size];
    const staging = bufferManager.acquireBuffer(bytes, GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ);
    this.#encoder().copyBufferToBuffer(source, 0, staging, 0, bytes);
    this.backend.submitQueue();
    tensor.dispose();
    await checkOf(device)(staging.mapAsync(GPUMapMode.READ));
    const result = use(new Float32Array(staging.getMappedRange()));
    staging.unmap();
    bufferManager.releaseBuffer(staging);
    return result;
  }

  run({ shader, floats, words, wordCount, items, zeros, inputs, calls, outputs }: Program): void {
    const { device, tensorMap } = this.backend;
    const firsts = new Uint32Array((calls.length * UNIFORM_STRIDE) / 4);
    for (const [index, { first }] of calls.entries()) firsts[(index * UNIFORM_STRIDE) / 4] = first;
    const buffers = [floats, wordCount, items.length, firsts.length].map((length, binding) =>
      this.#buffer(shader, binding, 4 * length),
    );
    function write(binding: number, at: number, data: Uint32Array | Float32Array): number {
      if (data.length > 0) device.queue.writeBuffer(buffers[binding], 4 * at, data as Uint32Array<ArrayBuffer>);
      return at + data.length;
    }
    words.reduce((at, data) => write(1, at, data), 0);
    write(2, 0, items);
    write(3, 0, firsts);
    const group = device.createBindGroup({
      layout: this.#layout,
      entries: buffers.map((buffer, binding) => ({
        binding,
        resource: binding < 3 ? { buffer } : { buffer, size: 4 },
      })),
    });

    const encoder = this.#encoder();
    if (zeros) encoder.clearBuffer(buffers[0], 4 * zeros.at, 4 * zeros.length);
    for (const { tensor, at, start = 0, length } of inputs) {
      const { resource, values } = tensorMap.get(tensor.dataId);
      // TF.js would make a new buffer for every upload.
      if (!resource) write(0, at, this.#unshared((values as Float32Array).subarray(start, start + length)));
      else encoder.copyBufferToBuffer(resource as GPUBuffer, 4 * start, buffers[0], 4 * at, 4 * length);
    }
    const pass = encoder.beginComputePass();
    for (const [index, { entry, threads, layers = 1, count = 1 }] of calls.entries()) {
      if (entry !== calls[index - 1]?.entry) pass.setPipeline(this.#pipeline(shader, entry));
      pass.setBindGroup(0, group, [index * UNIFORM_STRIDE]);
      if (threads > 0) pass.dispatchWorkgroups(Math.ceil(threads / GROUP), layers, count);
    }
    pass.end();
    for (const { tensor, at, start = 0, length } of outputs)
      encoder.copyBufferToBuffer(buffers[0], 4 * at, this.#bufferOf(tensor), 4 * start, 4 * length);
    this.backend.submitQueue();
  }

  /** Dawn crashes if it is given shared memory, where the optimizer keeps the weights. */
  #unshared(numbers: Float32Array): Float32Array {
    if (this.#copy.length < numbers.length) this.#copy = new Float32Array(numbers.length);
    this.#copy.set(numbers);
    return this.#copy.subarray(0, numbers.length);
  }

  #buffersOf(shader: string): GPUBuffer[] {
    if (!this.#buffers.has(shader)) this.#buffers.set(shader, []);
    return this.#buffers.get(shader) as GPUBuffer[];
  }

  #create(bytes: number): GPUBuffer {
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.backend.device.createBuffer({
      size: Math.max(bytes, Math.min(roundedUp(bytes), this.mostBytes)),
      usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST,
    });
  }

  #buffer(shader: string, binding: number, bytes: number): GPUBuffer {
    const buffers = this.#buffersOf(shader);
    if (!(buffers[binding]?.size >= bytes)) {
      buffers[binding]?.destroy();
      buffers[binding] = this.#create(bytes);
    }
    return buffers[binding];
  }

  /** A card does not say how much memory is free. This tries to make room for a shader's floats, and lowers `mostBytes` if it cannot. */
  async reserve(shader: string, floats: number): Promise<boolean> {
    const [{ device }, buffers, bytes] = [this.backend, this.#buffersOf(shader), 4 * floats];
    const held = (): number => buffers[0]?.size ?? 0;
    if (held() >= bytes) return true;
    device.pushErrorScope('out-of-memory');
    const buffer = this.#create(bytes);
    if (await device.popErrorScope()) {
      this.mostBytes = Math.min(
        this.mostBytes,
        Math.max(held(), UNIFORM_STRIDE * Math.floor(bytes / 2 / UNIFORM_STRIDE)),
      );
      return false;
    }
    // Another batch may have made more room in the meantime.
    const [kept, spare] = buffer.size > held() ? [buffer, buffers[0]] : [buffers[0], buffer];
    buffers[0] = kept;
    spare?.destroy();
    return true;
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

export const card: () => ShaderRunner = perBackend(() => new ShaderRunner(tf.backend() as WebGPUBackend));

/** Gives a function that calls it through TF.js. */
export function webGpuOperation<Settings extends object>(
  kernelName: string,
  run: (card: ShaderRunner, inputs: Record<string, tf.TensorInfo>, settings: Settings) => tf.TensorInfo[],
): (inputs: tf.NamedTensorMap, settings: Settings) => tf.Tensor[] {
  return ownOperation('webgpu', kernelName, (inputs, settings: Settings) =>
    run(card(), inputs as Record<string, tf.TensorInfo>, settings),
  );
}
