import { InputError, messageOf } from '../base/errors.ts';
import type { WorkRequest, WorkResult } from '../play/service.ts';
import type { WorkerConnection } from '../play/thread.ts';

type Reply = { readonly output: unknown } | { readonly fault: string; readonly badInput: boolean };

export interface WorkerLike {
  onmessage: ((event: MessageEvent) => void) | null;
  onerror: ((event: ErrorEvent) => void) | null;
  postMessage(message: unknown): void;
  terminate(): void;
}

/** What a worker makes of its first message. */
interface Service {
  /** Plain data for whoever started the worker. */
  readonly greeting?: unknown;
  answer(request: WorkRequest): Promise<WorkResult>;
}

/** Inside a worker: the first message sets it up, and the others are requests. */
export function serve<Setup>(setUp: (setup: Setup) => Service | Promise<Service>): void {
  let service: Service | undefined;
  async function respond(message: Setup | WorkRequest): Promise<unknown> {
    if (service) return service.answer(message as WorkRequest);
    service = await setUp(message as Setup);
    return service.greeting;
  }
  self.onmessage = async ({ data }: MessageEvent<Setup | WorkRequest>): Promise<void> => {
    try {
      self.postMessage({ output: await respond(data) } satisfies Reply);
    } catch (error) {
      self.postMessage({ fault: messageOf(error), badInput: error instanceof InputError } satisfies Reply);
    }
  };
}

function send(worker: WorkerLike, message: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    worker.onerror = (event: ErrorEvent): void => reject(new Error(event.message || 'the worker could not start'));
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ('output' in data) resolve(data.output);
      else reject(data.badInput ? new InputError(data.fault) : new Error(data.fault));
    };
    worker.postMessage(message);
  });
}

export async function connect(
  worker: WorkerLike,
  setup: unknown,
): Promise<WorkerConnection & { readonly greeting: unknown }> {
  const end = (): void => worker.terminate();
  try {
    return { greeting: await send(worker, setup), ask: (request) => send(worker, request) as Promise<WorkResult>, end };
  } catch (error) {
    end();
    throw error;
  }
}
