import { createEvaluator } from '../../device/evaluators.ts';
import type { Evaluator } from '../../mcts/evaluator.ts';
import type { Model } from '../../model/model.ts';
import { Pool } from '../../node/pool.ts';
import { defineTask } from '../../node/task.ts';
import { type Bot, type BotOptions, createBot } from '../../play/bot.ts';
import { answer, type Errand } from '../../play/service.ts';
import { type Connection, Thread } from '../../play/thread.ts';
import { loadModel, shippedModel } from '../../store/models.ts';
import { sharedSolver } from '../solving.ts';

/** A thread serves one bot, whose model comes with the first errand. */
let held: { readonly model: Model; evaluator?: Promise<Evaluator> };

const ANSWER = defineTask(import.meta.url, ({ errand, model }: { errand: Errand; model?: Model }) => {
  if (model) held = { model };
  return answer(errand, {
    evaluator: () => (held.evaluator ??= createEvaluator(held.model)),
    solver: () => sharedSolver(held.model.info.rules),
  });
});

function connect(model: Model): Connection {
  const pool = new Pool(1);
  let unsent: Model | undefined = model;
  return {
    ask(errand) {
      const asked = pool.run(ANSWER, { errand, model: unsent });
      unsent = undefined;
      return asked;
    },
    end: () => void pool.close(),
  };
}

/** The browser's bot, on worker threads. `model` is a model, or a path as for `loadModel`. */
export async function loadBot(model: Model | string = shippedModel(), options: BotOptions = {}): Promise<Bot> {
  const loaded = typeof model === 'string' ? loadModel(model) : model;
  const [playing, forCoaching] = [0, 1].map(() => new Thread(() => connect(loaded)));
  return createBot(loaded.info.rules, options, {
    forMoves: () => playing,
    forCoaching,
    close(): void {
      for (const thread of [playing, forCoaching]) thread.close();
    },
  });
}
