import { createRandom, type Random } from '../src/base/random.ts';
import { createEvaluator } from '../src/device/evaluators.ts';
import { emptyPosition, outcome, play, type Seat, sideToAct } from '../src/env/position.ts';
import { RULE_SETS, type Rules } from '../src/env/rules.ts';
import { sharedSolver } from '../src/eval/solving.ts';
import { mean, meanInterval } from '../src/eval/statistics.ts';
import { LEVELS } from '../src/play/levels.ts';
import { builtInPlayer } from '../src/players/built-in.ts';
import type { Player } from '../src/players/player.ts';
import { shippedModel } from '../src/store/models.ts';

const GAMES = 200;
/** Its games take the longest, and it never loses one. */
const CHAMPION_GAMES = 60;

/** The score of `player` in one game from the empty board, as people play it. */
async function playGame(rules: Rules, player: Player, seat: Seat, other: Player, random: Random): Promise<number> {
  let position = emptyPosition(rules);
  while (outcome(position) === undefined) {
    position = play(position, await (sideToAct(position) === seat ? player : other).act(position, random));
  }
  return outcome(position) === 'draw' ? 0.5 : Number(outcome(position) === seat);
}

/** Plays each level against the one before it, from both seats. */
export async function benchLevels(): Promise<void> {
  for (const rules of RULE_SETS) {
    console.log(`Levels, ${rules} rules: score against the level before, with its 95% interval`);
    const resources = { evaluator: () => createEvaluator(shippedModel(rules)), solver: () => sharedSolver(rules) };
    const players = await Promise.all(LEVELS.map(({ spec }) => builtInPlayer(spec, resources)));
    for (let level = 1; level < LEVELS.length; level++) {
      const { id, name } = LEVELS[level];
      const scores: number[] = [];
      for (let game = 0; game < (id === 'champion' ? CHAMPION_GAMES : GAMES); game++) {
        const random = createRandom('levels', id, game);
        scores.push(await playGame(rules, players[level], game % 2 === 0 ? 0 : 1, players[level - 1], random));
      }
      const [low, high] = meanInterval(scores);
      const figures = `${mean(scores).toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)}) in ${scores.length} games`;
      console.log(`  ${name.padEnd(10)} ${figures}`);
    }
  }
}
