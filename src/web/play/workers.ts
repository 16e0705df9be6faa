import { InputError, messageOf } from '../../base/errors.ts';
import { legalActions, type Position } from '../../env/position.ts';
import type { GameRecord } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { favouriteOf } from '../../play/coach.ts';
import type { Explanation } from '../../play/explanation.ts';
import { type GamesRead, readGames } from '../../play/game-text.ts';
import { type Attempt, type ExplainedMistake, explainMistakes, judgeAttempt } from '../../play/mistakes.ts';
import type { Puzzle, PuzzleRequest } from '../../play/puzzles.ts';
import type { Site, SiteModel } from '../../play/site.ts';
import { Thread, type WorkerConnection } from '../../play/thread.ts';
import type { BuiltInSpec } from '../../players/built-in.ts';
import { connect } from '../connection.ts';

export interface Hints {
  /** For each legal action; `undefined` where the solver is still working. */
  readonly explanations: ReadonlyMap<number, Explanation | undefined>;
  /** The network's first choice. */
  readonly favourite?: number;
}

export interface ReviewSoFar {
  readonly mistakes: readonly ExplainedMistake[];
  readonly done: boolean;
}

/** The least time that the computer takes over an action, so that a person sees its placement and its give apart. */
const PAUSE_MS = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 450;

function withAbsoluteFolders(model: SiteModel): SiteModel {
  const folder = new URL(`./${model.folder}`, location.href).href;
  return { ...model, folder, zero: model.zero && withAbsoluteFolders(model.zero) };
}

const START_SECONDS = 30;
/** In characters: a few hundred games. */
const LONG_TEXT = 30_000;

/** A browser reports a script that fails to load, but not one that never comes. */
function startWorker(models: readonly SiteModel[]): Promise<WorkerConnection> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url));
  const late = new ErrorEvent('error', { message: `worker.js did not load in ${START_SECONDS} seconds` });
  const timer = setTimeout(() => worker.dispatchEvent(late), 1000 * START_SECONDS);
  return connect(worker, models).finally(() => clearTimeout(timer));
}

/** The opponent and the coach have a worker each, so that a slow hint never holds up a move. */
export class Workers {
  readonly #start: () => Promise<WorkerConnection>;
  readonly #opponent: Thread;
  readonly #coach: Thread;

  constructor(site: Site) {
    const models = site.models.map(withAbsoluteFolders);
    this.#start = () => startWorker(models);
    this.#opponent = new Thread(this.#start);
    this.#coach = new Thread(this.#start);
  }

  async move(spec: BuiltInSpec, position: Position, signal: AbortSignal): Promise<number> {
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const action = await this.#opponent.ask({ kind: 'move', position, spec, seed: Math.random() }, signal);
    await pause;
    return action;
  }

  async *hints(position: Position, signal: AbortSignal): AsyncGenerator<Hints> {
    const explanations = new Map<number, Explanation | undefined>(
      legalActions(position).map((action) => [action, undefined]),
    );
    yield { explanations };
    for (const action of explanations.keys()) {
      explanations.set(action, await this.#coach.ask({ kind: 'explain', position, action }, signal));
      yield { explanations };
    }
    // Last, so that the exact values do not depend on the model's loading.
    yield { explanations, favourite: favouriteOf(await this.#coach.ask({ kind: 'predict', position }, signal)) };
  }

  async *review(record: GameRecord, signal: AbortSignal): AsyncGenerator<ReviewSoFar> {
    const mistakes: ExplainedMistake[] = [];
    for await (const mistake of explainMistakes(this.#coach.coach(signal), record)) {
      mistakes.push(mistake);
      yield { mistakes, done: false };
    }
    yield { mistakes, done: true };
  }

  /** A long text takes seconds to read, so it gets a worker of its own. */
  async read(text: string, rules: Rules): Promise<GamesRead> {
    if (text.length < LONG_TEXT) return readGames(text, rules);
    const reader = new Thread(this.#start);
    try {
      return await reader.ask({ kind: 'read', request: { text, rules } });
    } catch (error) {
      throw new InputError(messageOf(error));
    } finally {
      reader.close();
    }
  }

  judge(position: Position, action: number, signal: AbortSignal): Promise<Attempt> {
    return judgeAttempt(this.#coach.coach(signal), position, action);
  }

  puzzle(request: PuzzleRequest, signal: AbortSignal): Promise<Puzzle> {
    return this.#coach.ask({ kind: 'puzzle', request }, signal);
  }
}
