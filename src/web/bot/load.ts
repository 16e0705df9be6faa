// The bot of `quarto-zero/browser` and of `bot` exports. It computes in workers that travel as strings, and starts each
// one, with its model or its opening book, only when a call first needs it.
import { InputError, wrongArgument } from '../../base/errors.ts';
import type { Position } from '../../env/position.ts';
import type { Rules } from '../../env/rules.ts';
import type { Prediction } from '../../mcts/prediction.ts';
import { createBot, needsNetwork, OPTIONS_COME_SECOND, rulesAskedFor } from '../../play/bot.ts';
import type { Bot, BotOptions } from '../../play/bot-types.ts';
import { Thread, type WorkerConnection } from '../../play/thread.ts';
import { connect } from '../connection.ts';
import { downloadModel, downloadRules } from '../download.ts';
import { INSIDE, type ModelSource } from './inside.ts';
import { startWorker } from './start-worker.ts';
import { WORKER_SOURCE } from './worker.generated.ts';

function modelAt(url: string | URL): ModelSource {
  if (typeof url !== 'string' && !(url instanceof URL)) throw wrongArgument(url, "a model's URL", OPTIONS_COME_SECOND);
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

/**
 * `url` is that of an export's folder or of its model.json. Without it, a `bot` export uses the model inside it.
 * A level that needs no network loads none, and needs none.
 */
export async function loadBot(url?: string | URL, options: BotOptions = {}): Promise<Bot> {
  const source = url === undefined ? INSIDE : modelAt(url);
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
  return createBot(played, options, {
    simple: new Thread(() => connect(startWorker(WORKER_SOURCE), {})),
    network: new Thread(connectToNetwork),
    solver: new Thread(() => connectToSolver(played)),
    coach: new Thread(() => connectToSolver(played)),
  });
}

/** What a bot's network thinks of a position, without search: the library's `predict`, with a bot for the model. */
export function predict(bot: Bot, position: Position): Promise<Prediction> {
  return bot.predict(position);
}
