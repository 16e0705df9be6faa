import { createRandom } from '../src/base/random.ts';
import { randomOpening } from '../src/env/opening.ts';
import type { Position } from '../src/env/position.ts';
import { positionsOf } from '../src/env/record.ts';
import { RULE_SETS, type Rules } from '../src/env/rules.ts';
import { runJobs } from '../src/eval/distribute.ts';
import { type MatchResult, summarizeMatch } from '../src/eval/matches/arena.ts';
import { type Mover, moverOf } from '../src/eval/players/move-request.ts';
import { championPlayer, perfectPlayer } from '../src/players/exact.ts';
import { minimaxPlayer } from '../src/players/minimax.ts';
import type { Player } from '../src/players/player.ts';
import { safePlayer } from '../src/players/simple.ts';
import { Solver } from '../src/solver/solver.ts';
import { shippedBook } from '../src/store/book.ts';

/** How many positions are solved for each number of pieces placed. */
const WORKLOAD = [
  { placed: 4, count: 12 },
  { placed: 5, count: 50 },
  { placed: 6, count: 200 },
  { placed: 7, count: 1000 },
];
const MINIMAX_GAMES = 1000;
const CHAMPION_GAMES_AGAINST_SAFE = 200;
const EXACT_GAMES = 60;

function cpuMilliseconds(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function workload(rules: Rules, placed: number, count: number): Position[] {
  const length = 2 * placed + 1;
  const openings = Array.from({ length: count }, (_, index) => createRandom('solver', placed, index));
  return openings.map((random) => positionsOf(randomOpening(rules, length, random))[length]);
}

function benchValues(rules: Rules): void {
  const solver = new Solver();
  for (const { placed, count } of WORKLOAD) {
    const positions = workload(rules, placed, count);
    const each = cpuMilliseconds(() => positions.map((position) => solver.value(position))) / count;
    console.log(`  value with ${placed} pieces placed and one in hand: ${each.toFixed(2)} ms of CPU`);
  }
}

/** Plays on this thread, and adds the time of each of the first player's actions to `times`. */
async function match(
  rules: Rules,
  [a, b]: Player[],
  games: number,
  opening: number,
  times: number[],
): Promise<MatchResult> {
  const timed: Mover = async (request) => {
    const answer = await moverOf(a)(request);
    times.push(answer.milliseconds);
    return answer;
  };
  const pairings = Array.from({ length: games }, (_, game) => ({ rules, opening, seed: 1, game }));
  return summarizeMatch(await runJobs('game', [timed, moverOf(b)], pairings));
}

function describeMatch({ wins, draws, losses, score, interval: [low, high] }: MatchResult): string {
  return `${wins}-${draws}-${losses}, score ${score.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;
}

function describeTimes(times: readonly number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(2)} ms, worst ${sorted[sorted.length - 1].toFixed(0)} ms`;
}

async function benchEvaluation(rules: Rules): Promise<void> {
  for (const depth of [2, 4, 6]) {
    const times: number[] = [];
    const players = [minimaxPlayer(depth), minimaxPlayer(depth, { evaluate: false })];
    const result = await match(rules, players, depth > 4 ? MINIMAX_GAMES / 4 : MINIMAX_GAMES, 4, times);
    console.log(`  minimax:${depth} against no evaluation: ${describeMatch(result)}; ${describeTimes(times)}`);
  }
}

async function benchExactPlayers(rules: Rules): Promise<void> {
  const opponents = { safe: safePlayer, 'minimax:4': minimaxPlayer(4), 'minimax:6': minimaxPlayer(6) };
  for (const [name, create] of Object.entries({ perfect: perfectPlayer, champion: championPlayer })) {
    const player = create(new Solver({ book: shippedBook(rules) }));
    const times: number[] = [];
    for (const [other, opponent] of Object.entries(opponents)) {
      const games = other === 'safe' && name === 'champion' ? CHAMPION_GAMES_AGAINST_SAFE : EXACT_GAMES;
      console.log(
        `  ${name} against ${other}: ${describeMatch(await match(rules, [player, opponent], games, 0, times))}`,
      );
    }
    console.log(`  ${name}, time for an action: ${describeTimes(times)}`);
  }
}

export async function benchSolver(): Promise<void> {
  for (const rules of RULE_SETS) {
    console.log(`Solver, ${rules} rules (matches are wins-draws-losses, with 95% intervals)`);
    benchValues(rules);
    await benchEvaluation(rules);
    await benchExactPlayers(rules);
  }
}
