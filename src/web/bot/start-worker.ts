// A worker's code travels in a string, so that no bundler has a file to find or to leave behind.
import type { WorkerLike } from '../connection.ts';

const urls = new Map<string, string>();

function startInBrowser(source: string): WorkerLike {
  const url = urls.get(source) ?? URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  urls.set(source, url);
  return new Worker(url);
}

/** The code is built for browsers, so it sees nothing of Node. An idle thread lets the program end. */
function startInNode(source: string): WorkerLike {
  const code = `globalThis.self = require('node:worker_threads').parentPort; (function (process, require, module, exports) {${source}\n})();`;
  const thread = new (process.getBuiltinModule('node:worker_threads').Worker)(code, { eval: true, execArgv: [] });
  const worker: WorkerLike = {
    onmessage: null,
    onerror: null,
    postMessage(message: unknown): void {
      thread.ref();
      thread.postMessage(message);
    },
    terminate: () => void thread.terminate(),
  };
  thread.on('message', (data: unknown) => {
    thread.unref();
    worker.onmessage?.({ data } as MessageEvent);
  });
  thread.on('error', (error: unknown) => worker.onerror?.(error as ErrorEvent));
  return worker;
}

export function startWorker(source: string): WorkerLike {
  return typeof Worker === 'undefined' ? startInNode(source) : startInBrowser(source);
}
