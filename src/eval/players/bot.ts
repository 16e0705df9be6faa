import { type Rules, requireSameRules } from '../../env/rules.ts';
import { type Model, requireModel } from '../../model/model.ts';
import { Pool } from '../../node/pool.ts';
import { defineTask } from '../../node/task.ts';
import { createBot, OPTIONS_COME_SECOND, rulesAskedFor } from '../../play/bot.ts';
import type { Bot, BotOptions } from '../../play/bot-types.ts';
import { answer, type WorkRequest } from '../../play/service.ts';
import { Thread, type WorkerConnection } from '../../play/thread.ts';
import type { PlayerResources } from '../../players/built-in.ts';
import { loadModel } from '../../store/models.ts';
import { resourcesOf } from './player-spec.ts';

interface Setup {
  readonly rules: Rules;
  /** Without one, the shipped model is read when it is first needed. */
  readonly model?: Model;
}

/** A thread serves one bot, whose setup comes with the first request. */
let resources: PlayerResources;

const ANSWER = defineTask(import.meta.url, ({ request, setup }: { request: WorkRequest; setup?: Setup }) => {
  if (setup) resources = resourcesOf(setup);
  return answer(request, resources);
});

function connect(setup: Setup): WorkerConnection {
  const pool = new Pool(1);
  let unsent: Setup | undefined = setup;
  return {
    ask(request) {
      const asked = pool.run(ANSWER, { request, setup: unsent });
      unsent = undefined;
      return asked;
    },
    end: () => void pool.close(),
  };
}

/** The browser's bot, on worker threads. `source` is a model, or a path as for `loadModel`; by default the shipped one. */
export async function loadBot(source?: Model | string, options: BotOptions = {}): Promise<Bot> {
  const model = typeof source === 'string' ? loadModel(source) : source && requireModel(source, OPTIONS_COME_SECOND);
  const asked = rulesAskedFor(options);
  const rules = model ? requireSameRules(model.info.rules, asked) : (asked ?? 'standard');
  const [playing, coach] = [0, 1].map(() => new Thread(() => connect({ rules, model })));
  return createBot(rules, options, { simple: playing, network: playing, solver: playing, coach });
}
