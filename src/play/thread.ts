import type { Coach } from './mistakes.ts';
import type { WorkRequest, WorkResult, WorkResults } from './service.ts';

/** A running worker, in a browser or in Node. */
export interface WorkerConnection {
  ask(request: WorkRequest): Promise<WorkResult>;
  end(): void;
}

const CLOSED = 'the worker was closed';

/** Gives a worker one request at a time. A busy worker hears nothing, so cancelling ends it, and the next request starts another. */
export class Thread {
  readonly #connect: () => WorkerConnection | Promise<WorkerConnection>;
  #connection?: WorkerConnection;
  #queue: Promise<unknown> = Promise.resolve();
  #cancelRunning?: (reason: unknown) => void;
  #closed = false;

  constructor(connect: () => WorkerConnection | Promise<WorkerConnection>) {
    this.#connect = connect;
  }

  ask<Asked extends WorkRequest>(request: Asked, signal?: AbortSignal): Promise<WorkResults[Asked['kind']]> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      let running = false;
      const cancel = (): void => (running ? this.#cancelRunning?.(signal?.reason) : reject(signal?.reason));
      signal?.addEventListener('abort', cancel);
      this.#queue = this.#queue
        .then(async () => {
          signal?.throwIfAborted();
          if (!this.#closed) this.#connection ??= await this.#connect();
          signal?.throwIfAborted();
          running = true;
          return this.#send(request);
        })
        .finally(() => signal?.removeEventListener('abort', cancel))
        .then((answer) => resolve(answer as WorkResults[Asked['kind']]), reject);
    });
  }

  coach(signal?: AbortSignal): Coach {
    return {
      value: (position) => this.ask({ kind: 'value', position }, signal),
      explain: (position, action) => this.ask({ kind: 'explain', position, action }, signal),
    };
  }

  /** Ends the worker, and rejects every request that is not yet answered. */
  close(): void {
    this.#closed = true;
    this.#cancelRunning?.(new Error(CLOSED));
    this.#connection?.end();
  }

  #send(request: WorkRequest): Promise<WorkResult> {
    const connection = this.#connection;
    return new Promise((resolve, reject) => {
      // A worker that has failed is ended too, so that a second try starts afresh.
      const end = (reason: unknown): void => {
        if (this.#connection === connection) this.#connection = undefined;
        reject(reason);
        connection?.end();
      };
      this.#cancelRunning = end;
      if (this.#closed || !connection) end(new Error(CLOSED));
      else connection.ask(request).then(resolve, end);
    });
  }
}
