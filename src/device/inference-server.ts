// An inference server on the main thread. It waits for a batch from each thread that runs trees, and evaluates them all
// in one call.

import { once } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import { messageOf } from '../base/errors.ts';
import type { Evaluator } from '../mcts/evaluator.ts';
import { definitionOf } from '../model/network.ts';
import { joinSamples } from '../model/sample.ts';
import type { Snapshot } from '../model/settings.ts';
import type { Evaluating } from './engine.ts';
import { batchEvaluator } from './evaluators.ts';

export type Evaluate = (snapshot: Snapshot, states: Int32Array) => Promise<Float32Array>;

interface Request {
  readonly port: MessagePort;
  readonly snapshot: Snapshot;
  readonly states: Int32Array;
}

export class InferenceServer {
  /** The server waits for every port that has sent a batch before and has not closed. */
  readonly #ports = new Set<MessagePort>();
  #requests: Request[] = [];

  constructor(private readonly evaluate: Evaluate) {}

  serve(port: MessagePort, snapshot: Snapshot): void {
    port.on('message', (states: Int32Array) => {
      this.#ports.add(port);
      this.#requests.push({ port, snapshot, states });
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
    const states = joinSamples(requests.map((request) => request.states));
    try {
      const rows = await this.evaluate(requests[0].snapshot, states);
      let at = 0;
      for (const request of requests) {
        const length = (request.states.length * rows.length) / states.length;
        const own = rows.slice(at, at + length);
        request.port.postMessage(own, [own.buffer]);
        at += length;
      }
    } catch (error) {
      for (const { port } of requests) port.postMessage(messageOf(error));
    }
  }
}

function evaluatorAt(port: MessagePort, { network }: Snapshot): Evaluator {
  const evaluate = async (states: Int32Array): Promise<Float32Array> => {
    port.postMessage(states);
    const [reply] = await once(port, 'message');
    if (typeof reply === 'string') throw new Error(reply);
    return reply;
  };
  return { method: definitionOf(network).method, batch: Number.POSITIVE_INFINITY, evaluate };
}

/**
 * A task that `Engine.run` was given calls this to share `count` games or positions among its evaluators. While one
 * evaluator waits for its server, the thread runs the trees of another.
 */
export async function withEvaluators<Result>(
  { snapshot, ports }: Evaluating,
  count: number,
  work: (evaluator: Evaluator, start: number, end: number) => Promise<Result>,
): Promise<Result[]> {
  if (!ports) return [await work(await batchEvaluator(snapshot), 0, count)];
  const edge = (part: number): number => Math.ceil((part * count) / ports.length);
  return Promise.all(
    // The server must not wait for work that has ended.
    ports.map((port, part) =>
      work(evaluatorAt(port, snapshot), edge(part), edge(part + 1)).finally(() => port.close()),
    ),
  );
}
