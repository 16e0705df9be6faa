// Self-play is a pure function of the weights, the settings and the games' numbers, wherever it runs.

import { evaluatorOf } from '../device/evaluators.ts';
import { STATE_WORDS } from '../env/packed.ts';
import type { WinCondition } from '../env/rules.ts';
import { EvaluationCache, MISS } from '../mcts/cache.ts';
import { EVALUATION_SIZE, type Evaluator } from '../mcts/evaluator.ts';
import { evaluateLeaf, rulesFor } from '../mcts/search.ts';
import { Tree } from '../mcts/tree.ts';
import { kernelOf, type Weighted } from '../model/network.ts';
import { joinSamples } from '../model/sample.ts';
import { defineTask } from '../node/task.ts';

import { type GameSettings, SelfPlayGame } from './game.ts';

/** Games are numbered through the whole run, so `firstGame` tells a job from every other. */
export interface Job {
  readonly firstGame: number;
  readonly games: number;
}

export interface JobResult extends Job {
  readonly evaluations: number;
  readonly samples: Int32Array;
  /** A line for each game, if the settings ask for them. */
  readonly records?: readonly string[];
}

export interface JobInput {
  readonly weighted: Weighted;
  readonly settings: GameSettings;
  readonly job: Job;
}

// A job runs from start to end without yielding, so a thread's jobs can share these.
const jobCache = new EvaluationCache();
let spare: { readonly key: string; readonly trees: Tree[] } | undefined;

function treesFor(count: number, evaluator: Evaluator, condition: WinCondition, { search }: GameSettings): Tree[] {
  const key = JSON.stringify(['scoreTurns' in evaluator, condition, search]);
  if (spare?.key !== key) spare = { key, trees: [] };
  while (spare.trees.length < count) spare.trees.push(new Tree(condition, rulesFor(evaluator, search)));
  return spare.trees.slice(0, count);
}

/** Plays on until the game needs an evaluation that the cache lacks. False once it is over. */
function reachNewLeaf(game: SelfPlayGame, cache: EvaluationCache): boolean {
  while (game.nextLeaf()) {
    const at = cache.find(game.tree.leaf);
    if (at === MISS) return true;
    game.tree.expand(cache.evaluations, at);
  }
  return false;
}

export interface PlayedGame {
  readonly number: number;
  readonly evaluations: number;
  readonly samples: Int32Array;
  readonly record?: string;
}

export interface GameSource {
  /** It alone writes to the cache. */
  readonly evaluator: Evaluator;
  readonly cache: EvaluationCache;
  /** The number of the next game, while one is left to start. */
  nextGame(): number | undefined;
}

/** Plays `atOnce` games, with a position from each in every batch. A game that ends makes room for the next. */
export function* playSideBySide(
  { evaluator, cache, nextGame }: GameSource,
  condition: WinCondition,
  settings: GameSettings,
  atOnce: number,
): Generator<PlayedGame> {
  const states = new Int32Array(atOnce * STATE_WORDS);
  const out = new Float32Array(atOnce * EVALUATION_SIZE);
  let batches = 0;
  function startGame(tree: Tree): { game: SelfPlayGame; firstBatch: number }[] {
    const number = nextGame();
    return number === undefined
      ? []
      : [{ game: new SelfPlayGame(number, tree, condition.rules, settings), firstBatch: batches }];
  }
  const playing = treesFor(atOnce, evaluator, condition, settings).flatMap(startGame);
  for (; ; batches++) {
    for (let slot = 0; slot < playing.length; ) {
      const { game, firstBatch } = playing[slot];
      if (reachNewLeaf(game, cache)) {
        states.set(game.tree.leaf, slot++ * STATE_WORDS);
        continue;
      }
      const samples = game.samples();
      const record = settings.selfPlay.saveRecords ? game.record() : undefined;
      yield { number: game.number, evaluations: batches - firstBatch, samples, record };
      playing.splice(slot, 1, ...startGame(game.tree));
    }
    if (playing.length === 0) return;
    evaluator.evaluate(states, playing.length, out);
    for (let slot = 0; slot < playing.length; slot++) playing[slot].game.tree.expand(out, slot * EVALUATION_SIZE);
  }
}

/** From the job's games, in any order. */
export function resultOf({ firstGame, games }: Job, played: readonly PlayedGame[]): JobResult {
  const inOrder = played.toSorted((a, b) => a.number - b.number);
  return {
    firstGame,
    games,
    evaluations: inOrder.reduce((total, { evaluations }) => total + evaluations, 0),
    samples: joinSamples(inOrder.map(({ samples }) => samples)),
    records: inOrder.flatMap(({ record }) => record ?? []),
  };
}

/** Plays a job's games on this thread, `atOnce` at a time. */
export function playGames(
  evaluator: Evaluator,
  condition: WinCondition,
  settings: GameSettings,
  job: Job,
  atOnce: number,
): JobResult {
  let started = 0;
  const nextGame = (): number | undefined => (started < job.games ? job.firstGame + started++ : undefined);
  function evaluate(states: Int32Array, count: number, out: Float32Array): void {
    evaluator.evaluate(states, count, out);
    jobCache.store(states, count, out);
  }
  jobCache.clear();
  const source = { evaluator: { evaluate }, cache: jobCache, nextGame };
  return resultOf(job, [...playSideBySide(source, condition, settings, Math.min(atOnce, job.games))]);
}

/** One game after another: an evaluation of turns is a batch in itself. */
function playTurnGames(evaluator: Evaluator, condition: WinCondition, settings: GameSettings, job: Job): JobResult {
  const [tree] = treesFor(1, evaluator, condition, settings);
  let evaluations = 0;
  const records: string[] = [];
  const samples = Array.from({ length: job.games }, (_, index) => {
    const game = new SelfPlayGame(job.firstGame + index, tree, condition.rules, settings);
    for (; game.nextLeaf(); evaluations++) evaluateLeaf(tree, evaluator);
    if (settings.selfPlay.saveRecords) records.push(game.record());
    return game.turnSamples();
  });
  return { firstGame: job.firstGame, games: job.games, evaluations, samples: joinSamples(samples), records };
}

export async function playJob({ weighted, settings, job }: JobInput): Promise<JobResult> {
  const evaluator = await evaluatorOf(weighted);
  if (evaluator.scoreTurns) return playTurnGames(evaluator, weighted.condition, settings, job);
  // The fused kernel gains nothing from a batch, and a single tree stays in the processor's cache.
  const atOnce = kernelOf(weighted.network) ? 1 : job.games;
  return playGames(evaluator, weighted.condition, settings, job, atOnce);
}

export const PLAY_JOB = defineTask(import.meta.url, playJob);
