import { InputError } from '../../base/errors.ts';
import type { Rules } from '../../env/rules.ts';
import { createBot, needsNetwork, rulesAskedFor } from '../../play/bot.ts';
import type { Bot, BotOptions } from '../../play/bot-types.ts';
import { Thread, type WorkerConnection } from '../../play/thread.ts';
import { connect } from '../connection.ts';
import { type DownloadedModel, downloadModel, downloadRules } from '../download.ts';
import { startWorker } from './start-worker.ts';
import { WORKER_SOURCE } from './worker.generated.ts';

/** A model that is not yet loaded. */
export interface ModelSource {
  rules(): Rules | Promise<Rules>;
  /** A `bot` export of a network without a kernel brings the code of a worker with TF.js. */
  load(): Promise<DownloadedModel & { readonly worker?: string }>;
}

export function modelAt(url: string | URL): ModelSource {
  const base = globalThis.document?.baseURI;
  if (!base && !/^https?:/i.test(String(url))) throw new InputError("outside a page, a model's URL begins with http");
  const { href } = new URL(url, base);
  return { rules: () => downloadRules(href), load: () => downloadModel(href) };
}

/** Bundlers make a chunk of its own of this import, which a page downloads only when it first needs it. */
async function connectToSolver(rules: Rules): Promise<WorkerConnection> {
  const { WORKER_SOURCE: source, BOOKS } = await import('./solver-worker.generated.ts');
  return connect(startWorker(source), BOOKS[rules]);
}

export async function botWith(source: ModelSource, options: BotOptions): Promise<Bot> {
  let files: Awaited<ReturnType<ModelSource['load']>> | undefined;
  let rules = rulesAskedFor(options);
  async function connectToNetwork(): Promise<WorkerConnection> {
    files ??= await source.load();
    const { worker = WORKER_SOURCE, ...model } = files;
    const connection = await connect(startWorker(worker), { model, rules });
    rules = connection.greeting as Rules;
    return connection;
  }
  // Only the worker holds the code that checks a model.
  if (needsNetwork(options)) (await connectToNetwork()).end();
  rules ??= await source.rules();
  const played = rules;
  const simple = new Thread(() => connect(startWorker(WORKER_SOURCE), {}));
  const network = new Thread(connectToNetwork);
  const [solving, forCoaching] = [0, 1].map(() => new Thread(() => connectToSolver(played)));
  return createBot(played, options, {
    forMoves: ({ kind }) => (kind === 'net' ? network : kind === 'beginner' || kind === 'safe' ? simple : solving),
    forCoaching,
    close(): void {
      for (const thread of [simple, network, solving, forCoaching]) thread.close();
    },
  });
}
