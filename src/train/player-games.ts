// Self-play by any player that searches, with the settings and the samples of a run of its method.

import { InputError } from '../base/errors.ts';
import { settingsIn } from '../config/keys.ts';
import { resolveConfig } from '../config/load.ts';
import { fullGame } from '../env/rules.ts';
import { evaluatorOfPlayer, type PlayerSource, searchOf } from '../eval/players/player-spec.ts';
import { SAMPLE_WORDS } from '../model/sample.ts';
import { inOrder } from '../node/in-order.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { GameSettings } from './game.ts';
import { type Job, playGames } from './self-play.ts';

const GAMES_PER_JOB = 16;

interface PlayerJob {
  readonly player: PlayerSource;
  readonly settings: GameSettings;
  readonly job: Job;
}

/** ONNX Runtime is slow to start, so a thread keeps its evaluator until another player comes. */
let kept: ({ readonly key: string } & Awaited<ReturnType<typeof evaluatorOfPlayer>>) | undefined;

const PLAY = defineTask(import.meta.url, async ({ player, settings, job }: PlayerJob): Promise<Int32Array> => {
  if (kept?.key !== player.key) {
    await kept?.close?.();
    kept = { key: player.key, ...(await evaluatorOfPlayer(player)) };
  }
  return (await playGames(kept.evaluator, fullGame(player.rules), settings, job)).samples;
});

export function selfPlaySettings(player: PlayerSource, seed: number): GameSettings {
  const search = searchOf(player);
  if (!search || search.simulations === 0)
    throw new InputError(`${player.name} does not search, so it has no targets to give; try net:50:PATH or mcts:50`);
  const { simulations, settings, method } = search;
  // The player's number is all that limits its search.
  const keys = { seed, search: { simulations, evaluations: 0, ...settings }, selfPlay: { games: 1, gamesPerJob: 1 } };
  const config = resolveConfig(
    settingsIn(keys, () => player.name),
    method,
  );
  return { ...config, noiseShare: config.selfPlay.noiseShare };
}

/** The samples of each job, in the order of the games. `onProgress` may throw to stop the games. */
export async function samplesOfPlayer(
  pool: Pool,
  player: PlayerSource,
  settings: GameSettings,
  games: number,
  onProgress: (games: number, samples: number) => void,
): Promise<Int32Array[]> {
  const jobs = Array.from({ length: Math.ceil(games / GAMES_PER_JOB) }, (_, index) => ({
    firstGame: index * GAMES_PER_JOB,
    games: Math.min(GAMES_PER_JOB, games - index * GAMES_PER_JOB),
  }));
  const parts: Int32Array[] = [];
  let count = 0;
  for await (const samples of inOrder(jobs, 2 * pool.workers, (job) => pool.run(PLAY, { player, settings, job }))) {
    parts.push(samples);
    count += samples.length / SAMPLE_WORDS;
    onProgress(Math.min(games, parts.length * GAMES_PER_JOB), count);
  }
  return parts;
}
