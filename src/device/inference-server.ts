// An inference server on the main thread. It waits for a batch from each thread that runs trees, and evaluates them all
// in one call.

import { once } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import { messageOf } from '../base/errors.ts';
import type { Evaluator } from '../mcts/evaluator.ts';
import { definitionOf } from '../model/network.ts';
import type { Snapshot } from '../model/settings.ts';
import type { Evaluating, Offload } from './engine.ts';
import { batchEvaluator } from './evaluators.ts';

interface Request {
  readonly port: MessagePort;
  readonly snapshot: Snapshot;
  readonly message: unknown;
}

export class InferenceServer {
  /** The server waits for every port that has sent a batch before and has not closed. */
  readonly #ports = new Set<MessagePort>();
  #requests: Request[] = [];

  constructor(private readonly evaluate: Offload['evaluate']) {}

  serve(port: MessagePort, snapshot: Snapshot): void {
    port.on('message', (message: unknown) => {
      this.#ports.add(port);
      this.#requests.push({ port, snapshot, message });
      this.#answerIfAllWait();
    });
    port.on('close', () => {
      this.#ports.delete(port);
      this.#answerIfAllWait();
    });
  }

  #answerIfAllWait(): void {
    const requests = this.#requests;
    if (requests.length < this.#ports.size) return;
    this.#requests = [];
    for (const weights of new Set(requests.map(({ snapshot }) => snapshot.weights))) {
      void this.#answer(requests.filter(({ snapshot }) => snapshot.weights === weights));
    }
  }

  async #answer(requests: readonly Request[]): Promise<void> {
    try {
      const replies = await this.evaluate(
        requests[0].snapshot,
        requests.map(({ message }) => message),
      );
      for (const [index, { port }] of requests.entries()) {
        const reply = replies[index];
        port.postMessage(reply, reply instanceof Float32Array ? [reply.buffer as ArrayBuffer] : []);
      }
    } catch (error) {
      for (const { port } of requests) port.postMessage(messageOf(error));
    }
  }
}

async function ask(port: MessagePort, message: unknown): Promise<unknown> {
  port.postMessage(message);
  const [reply] = await once(port, 'message');
  if (typeof reply === 'string') throw new Error(reply);
  return reply;
}

/**
 * A task that `Engine.run` was given calls this to share `count` games or positions among its evaluators. While one
 * evaluator waits for its server, the thread runs the trees of another.
 */
export async function withEvaluators<Result>(
  { snapshot, servers }: Evaluating,
  count: number,
  work: (evaluator: Evaluator, start: number, end: number) => Promise<Result>,
): Promise<Result[]> {
  if (!servers) return [await work(await batchEvaluator(snapshot), 0, count)];
  const { ports, offload, batch } = servers;
  const { method } = definitionOf(snapshot.network);
  // TF.js is loaded only when it is needed.
  const { OFFLOADS } = await import('./offload.ts');
  const edge = (part: number): number => Math.ceil((part * count) / ports.length);
  return Promise.all(
    ports.map((port, part) => {
      const evaluate = OFFLOADS[offload].evaluator(snapshot, (message) => ask(port, message));
      // The server must not wait for work that has ended.
      return work({ method, batch, evaluate }, edge(part), edge(part + 1)).finally(() => port.close());
    }),
  );
}
