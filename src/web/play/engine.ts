import type { Prediction } from '../../env/evaluator.ts';
import { legalActions, type Position } from '../../env/position.ts';
import type { GameRecord } from '../../env/record.ts';
import type { Value } from '../../env/suite.ts';
import { findMistakes, type Judge, judgeAction, type Mistake } from '../../players/coach.ts';
import type { Opponent } from '../../players/levels.ts';
import type { Site } from '../../players/site.ts';
import { WorkerClient } from '../worker-calls.ts';
import type { EngineMethods, Question } from './worker.ts';

export interface Hint {
  /** Each legal action's exact value, or `undefined` where the solver is still working. */
  readonly values: ReadonlyMap<number, Value | undefined>;
  readonly prediction?: Prediction;
}

export interface Review {
  readonly mistakes: readonly Mistake[];
  readonly done: boolean;
}

/** Lets the eye follow the computer's two actions. */
const PAUSE_MS = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 450;

function startWorker(): Worker {
  return new Worker(new URL('./worker.ts', import.meta.url));
}

/** The opponent and the coach have a worker each, so that a slow hint never holds up a move. */
export class Engine {
  readonly #opponent = new WorkerClient<EngineMethods>(startWorker);
  readonly #coach = new WorkerClient<EngineMethods>(startWorker);
  readonly #site: Site;

  constructor(site: Site) {
    this.#site = site;
  }

  async *move(opponent: Opponent, position: Position, signal: AbortSignal): AsyncGenerator<number> {
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const action = await this.#opponent.call('move', { ...this.#question(position), recipe: opponent.recipe }, signal);
    await pause;
    yield action;
  }

  async *hint(position: Position, signal: AbortSignal): AsyncGenerator<Hint> {
    const values = new Map<number, Value | undefined>(legalActions(position).map((action) => [action, undefined]));
    yield { values };
    const prediction = await this.#coach.call('predict', this.#question(position), signal);
    yield { values, prediction };
    for (const action of values.keys()) {
      values.set(action, await judgeAction(this.#judge(signal), position, action));
      yield { values, prediction };
    }
  }

  async *review(record: GameRecord, signal: AbortSignal): AsyncGenerator<Review> {
    const mistakes: Mistake[] = [];
    yield { mistakes, done: false };
    for await (const mistake of findMistakes(this.#judge(signal), record)) {
      mistakes.push(mistake);
      yield { mistakes, done: false };
    }
    yield { mistakes, done: true };
  }

  #judge(signal: AbortSignal): Judge {
    return (position) => this.#coach.call('value', this.#question(position), signal);
  }

  #question(position: Position): Question {
    const folder = this.#site.models.find((model) => model.rules === position.rules)?.folder ?? '';
    return { position, folder: new URL(`./${folder}`, location.href).href };
  }
}
