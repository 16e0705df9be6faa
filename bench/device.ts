// What `zero-gpu` costs the host, on Dawn's null back end, which checks every call and computes nothing. Then, if there
// is a card, its rates. The games are played by an untrained network.
import { readFileSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { messageOf } from '../src/base/errors.ts';
import { createRandom } from '../src/base/random.ts';
import { loadConfig } from '../src/config/load.ts';
import { type Backend, startBackend, stopBackend } from '../src/device/backend.ts';
import type { Engine } from '../src/device/engine.ts';
import { OFFLOADS } from '../src/device/offload.ts';
import { openEngine } from '../src/device/open-engine.ts';
import { fusedEngine } from '../src/device/tensor-engine.ts';
import * as tf from '../src/device/tf/tfjs.ts';
import { card } from '../src/device/webgpu/operation.ts';
import { packedHand, STATE_WORDS } from '../src/env/packed.ts';
import { NONE } from '../src/env/position.ts';
import { freshState } from '../src/model/optimizer.ts';
import { joinSamples, statesOf } from '../src/model/sample.ts';
import { drawFrom } from '../src/model/sampling.ts';
import { type Pool, withPool } from '../src/node/pool.ts';
import { probeOf } from '../src/train/probe.ts';
import { Replay } from '../src/train/replay.ts';
import { localDispatcher, SelfPlayJobs, withJobsFor } from '../src/train/self-play-jobs.ts';
import { row, secondsFor, whole } from './measure.ts';

const EVALUATED = 4096;
const REQUESTS = 16;
/** NVIDIA's cards bind just under 2 GiB. */
const CARD_BYTES = 2 ** 31 - 256;
const [EVALUATIONS, STEPS] = [100, 60];

const { config } = loadConfig('zero-gpu');
const counts = { dispatches: 0, submits: 0, batches: 0 };

function count<Owner>(owner: Owner, method: keyof Owner, name: keyof typeof counts): void {
  const call = owner[method] as (...args: unknown[]) => unknown;
  owner[method] = function (this: Owner, ...args: unknown[]) {
    counts[name]++;
    return call.apply(this, args);
  } as Owner[keyof Owner];
}

/** Only Linux gives one thread's CPU time. Elsewhere this also counts the time that the thread waited for a core. */
function mainThreadMs(): number {
  if (process.platform !== 'linux') return performance.eventLoopUtilization().active;
  return Number.parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8'), 10) / 1e6;
}

function processMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

type Cost = typeof counts & Record<'seconds' | 'ms' | 'otherMs', number>;

async function costOf(work: () => Promise<unknown>): Promise<Cost> {
  Object.assign(counts, { dispatches: 0, submits: 0, batches: 0 });
  const [before, allBefore] = [mainThreadMs(), processMs()];
  const seconds = await secondsFor(work);
  const ms = mainThreadMs() - before;
  return { ...counts, seconds, ms, otherMs: processMs() - allBefore - ms };
}

async function measure(engine: Engine, pool: Pool, computes: boolean): Promise<void> {
  async function report(label: string, size: number, calls: number, work: () => Promise<unknown>): Promise<number> {
    await work();
    const { dispatches, submits, ms, otherMs, seconds } = await costOf(work);
    const host = `${whole(dispatches / calls)} dispatches, ${whole(submits / calls)} submits, ${(ms / calls).toFixed(1)} ms of the main thread`;
    row(label, computes ? `${whole((size * calls) / seconds)} a second` : host);
    return otherMs / calls;
  }
  const { snapshot } = await probeOf(config, 1);
  const round = new SelfPlayJobs(withJobsFor(engine, pool.workers, config), 1, snapshot);
  const playing = await costOf(() => localDispatcher(engine).play(round));
  const { samples, evaluations } = round.collect();
  const room = engine.leastBatch / 2;
  row(
    `Self-play, ${whole(config.selfPlay.games)} games on ${pool.workers} workers`,
    `batches of ${whole(room)} are ${whole((100 * evaluations) / (playing.batches * room))}% full, ` +
      (computes
        ? `${whole(evaluations / playing.seconds)} evaluations a second`
        : `${(playing.ms / playing.batches).toFixed(1)} ms of the main thread each`),
  );

  // A worker's requests are made beforehand, of positions in which a piece is to be given, as in self-play.
  const requests: unknown[] = [];
  for (let request = 0; request < REQUESTS; request++) {
    const states = statesOf(drawFrom(samples, EVALUATED / REQUESTS, createRandom('states', request), true));
    const each = Array.from({ length: states.length / STATE_WORDS }, (_, at) =>
      states.subarray(at * STATE_WORDS, (at + 1) * STATE_WORDS),
    );
    const evaluate = OFFLOADS.fused.evaluator(snapshot, async (message) => requests.push(message));
    await evaluate(joinSamples(each.filter((state) => packedHand(state, 0) === NONE)));
  }
  await report(`Evaluating ${whole(EVALUATED)} positions`, EVALUATED, EVALUATIONS, async () => {
    for (let call = 0; call < EVALUATIONS; call++) await OFFLOADS.fused.evaluate(snapshot, requests);
  });

  const replay = new Replay(config.replay.capacity);
  replay.add(samples);
  const { batchSize } = config.training;
  const stepper = engine.stepper(freshState(snapshot.weights));
  const steps = { replay: replay.view(), steps: STEPS, learningRate: 0, condition: snapshot.condition, seed: 'steps' };
  const stepMs = await report(`A step of ${whole(batchSize)} boards`, batchSize, STEPS, () =>
    stepper.learn(steps, () => {}),
  );
  if (computes) return;
  row(
    'The workers, all together',
    `${whole(stepMs)} ms for a step, ${whole((1000 * playing.otherMs) / evaluations)} µs for an evaluation of self-play`,
  );
}

/** The null back end binds only 128 MiB. It computes nothing, so a smaller buffer can stand in for that of a card. */
function giveLimitOfCard(): void {
  const { device } = tf.backend() as WebGPUBackend;
  const room = card().mostBytes;
  card().mostBytes = CARD_BYTES;
  const create = device.createBuffer.bind(device);
  device.createBuffer = (wanted) =>
    Object.defineProperty(create({ ...wanted, size: Math.min(wanted.size, room) }), 'size', { value: wanted.size });
  const encode = device.createCommandEncoder.bind(device);
  device.createCommandEncoder = () => {
    const encoder = encode();
    const copy = encoder.copyBufferToBuffer.bind(encoder);
    const copyAtStart = (from: GPUBuffer, _from: number, to: GPUBuffer, _to: number, bytes: number): undefined =>
      copy(from, 0, to, 0, bytes);
    return Object.assign(encoder, { copyBufferToBuffer: copyAtStart });
  };
}

async function startNull(): Promise<Backend> {
  const given = process.env.DAWNNODE_BACKEND;
  process.env.DAWNNODE_BACKEND = 'null';
  const backend = await startBackend('webgpu');
  giveLimitOfCard();
  if (given) process.env.DAWNNODE_BACKEND = given;
  else delete process.env.DAWNNODE_BACKEND;
  return backend;
}

export function benchDevice(): Promise<void> {
  return withPool(undefined, async (pool) => {
    const { type, width, depth } = config.network;
    console.log(`The host's cost for ${type} of width ${width} and depth ${depth}, with no card`);
    const backend = await startNull();
    count(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', 'dispatches');
    count(GPUQueue.prototype, 'submit', 'submits');
    count(OFFLOADS.fused, 'evaluate', 'batches');
    await measure(fusedEngine(config, backend, pool), pool, false);
    await stopBackend(backend);

    const engine = await openEngine(config, pool, (examples) => probeOf(config, examples)).catch((error) => {
      console.log(`No card is measured: ${messageOf(error)}`);
    });
    if (!engine) return;
    console.log(`The rates on ${engine.backend.device}`);
    if (engine.offload === 'fused') await measure(engine, pool, true);
    await stopBackend(engine.backend);
  });
}
