import type { Rules } from '../../env/rules.ts';
import { type Bot, type BotOptions, createBot } from '../../play/bot.ts';
import { type Connection, Thread } from '../../play/thread.ts';
import type { Blueprint } from '../../players/built-in.ts';
import { connect } from '../connection.ts';
import { downloadModel } from '../download.ts';
import { WORKER_SOURCE } from './worker.generated.ts';

const WITHOUT_SOLVER: readonly Blueprint['kind'][] = ['beginner', 'safe', 'net'];

const workerUrls = new Map<string, string>();

/** A worker's code travels in a string, so that no bundler has a file to find or to leave behind. */
function startWorker(source: string): Worker {
  const url = workerUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  workerUrls.set(source, url);
  return new Worker(url);
}

/** Bundlers make a chunk of its own of this import, which a page downloads only when it first needs it. */
async function connectToSolver(rules: Rules): Promise<Connection> {
  const { WORKER_SOURCE: source, BOOKS } = await import('./solver-worker.generated.ts');
  return connect(startWorker(source), BOOKS[rules]);
}

/** Loads an export, given the URL of its folder or of its model.json. */
export async function loadBot(url: string | URL, options: BotOptions = {}): Promise<Bot> {
  const files = await downloadModel(new URL(url, document.baseURI).href);
  // Only the worker holds the code that checks a model.
  const checking = await connect(startWorker(WORKER_SOURCE), files);
  checking.end();
  const rules = checking.greeting as Rules;
  const plain = new Thread(() => connect(startWorker(WORKER_SOURCE), files));
  const [solving, forCoaching] = [0, 1].map(() => new Thread(() => connectToSolver(rules)));
  return createBot(rules, options, {
    forMoves: ({ kind }) => (WITHOUT_SOLVER.includes(kind) ? plain : solving),
    forCoaching,
    close(): void {
      for (const thread of [plain, solving, forCoaching]) thread.close();
    },
  });
}
