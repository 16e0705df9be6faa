// Only the main thread can reach a card, and it must not become the limit. So it computes each step's gradient and
// nothing else: while it does, the workers prepare the shards of the next step.

import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { waiting } from '../node/busy.ts';
import type { WorkPhase } from '../node/phases.ts';
import type { Offload } from './engine.ts';

const FAILED = -1;

/** A part of a batch, as the offload has prepared it. */
export interface Shard {
  readonly number: number;
  readonly samples: number;
  readonly part: ReturnType<Offload['prepare']>;
}

/** The server needs each shard of a step, and also a message without one, which says that the weights are ready. */
interface Message {
  readonly step: number;
  readonly shard?: Shard;
}

/** What a worker needs to reach the server. */
export interface GradientClient {
  readonly port: MessagePort;
  /** The server counts here the gradients that it has written. */
  readonly written: Int32Array;
}

export class GradientServer {
  /** Why `compute` failed, if it did. */
  fault: unknown;
  readonly #written = new Int32Array(new SharedArrayBuffer(4));
  readonly #inbox: Message[][] = [];
  readonly #ports: MessagePort[] = [];

  /** `compute` is called for each step, as soon as its weights and all its shards are ready. */
  constructor(
    private readonly shards: number,
    private readonly compute: (shards: readonly Shard[]) => Promise<void>,
  ) {}

  connect(): GradientClient {
    const { port1, port2 } = new MessageChannel();
    this.#ports.push(port1.on('message', (message: Message) => this.receive(message)));
    return { port: port2, written: this.#written };
  }

  receive(message: Message): void {
    const { step } = message;
    this.#inbox[step] ??= [];
    if (this.#inbox[step].push(message) <= this.shards) return;
    const shards = this.#inbox[step].splice(0).flatMap(({ shard }) => shard ?? []);
    this.compute(shards.sort((a, b) => a.number - b.number)).then(
      () => this.#announce(step + 1),
      (error) => {
        this.fault = error;
        this.#announce(FAILED);
      },
    );
  }

  /** No worker is left waiting. */
  close(): void {
    this.#announce(FAILED);
    for (const port of this.#ports) port.close();
  }

  #announce(written: number): void {
    Atomics.store(this.#written, 0, written);
    Atomics.notify(this.#written, 0);
  }
}

/** The first item waits for a step's gradient, and the others prepare the next step. The server must have the first step's shards. */
export function servedPhase(
  { port, written }: GradientClient,
  { steps, shards }: { readonly steps: number; readonly shards: number },
  prepare: (step: number, shard: number) => Shard,
): WorkPhase {
  function work(item: number, step: number): void {
    if (item === 0) {
      port.postMessage({ step });
      while (Atomics.load(written, 0) === step) waiting(() => Atomics.wait(written, 0, step));
      if (Atomics.load(written, 0) === FAILED) throw new Error('the main thread gave no gradient');
    } else if (step + 1 < steps) {
      const shard = prepare(step + 1, item - 1);
      const buffers = Object.values(shard.part).map(({ buffer }) => buffer as ArrayBuffer);
      port.postMessage({ step: step + 1, shard }, buffers);
    }
  }
  return { items: 1 + shards, work };
}
