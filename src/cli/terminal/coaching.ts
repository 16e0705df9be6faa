import { actionName } from '../../env/notation.ts';
import { legalActions } from '../../env/position.ts';
import { FAULTLESS, favouriteOf, findMistakes, type GameMistake } from '../../play/coach.ts';
import {
  bestOf,
  describeExplanation,
  describeFavourite,
  describePlacements,
  type Explanation,
  explain,
} from '../../play/explanation.ts';
import { currentPosition, type Game, recordOf, requireNotOver, sidesIn } from '../../play/game.ts';
import {
  type Coach,
  describeAttempt,
  describeExplainedMistake,
  explainMistakes,
  judgeAttempt,
  refutationOf,
} from '../../play/mistakes.ts';
import type { PlayerResources } from '../../players/built-in.ts';
import { predictWith } from '../../players/search.ts';

function describeLine({ position, action, line }: Explanation): string {
  return `Best play from ${actionName(action)}: ${describePlacements(position, [action, ...line]).join(', ')}.`;
}

/** The coach's answers, printed. */
export class TerminalCoach {
  readonly #coach: Coach = {
    value: async (position) => (await this.resources.solver()).value(position),
    explain: async (position, action) => explain(await this.resources.solver(), position, action),
  };

  constructor(private readonly resources: PlayerResources) {}

  async hint(game: Game): Promise<void> {
    const position = requireNotOver(currentPosition(game));
    const explanations: Explanation[] = [];
    for (const action of legalActions(position)) {
      const explanation = await this.#coach.explain(position, action);
      explanations.push(explanation);
      console.log(`  ${describeExplanation(explanation, sidesIn(game, position))}`);
    }
    const favourite = favouriteOf(await predictWith(await this.resources.evaluator(), position));
    const chosen = await this.#coach.explain(position, favourite);
    console.log(`Those values are exact. ${describeFavourite(chosen, bestOf(explanations))}`);
  }

  async why(game: Game, action: number): Promise<void> {
    const position = currentPosition(game);
    const explanation = await this.#coach.explain(position, action);
    console.log(describeExplanation(explanation, sidesIn(game, position)));
    if (explanation.line.length > 0) console.log(describeLine(explanation));
  }

  async judge(game: Game, action: number): Promise<void> {
    const position = currentPosition(game);
    console.log(describeAttempt(await judgeAttempt(this.#coach, position, action), sidesIn(game, position)));
  }

  async review(game: Game): Promise<void> {
    console.log('Review, from the end back:');
    let faultless = true;
    for await (const mistake of explainMistakes(this.#coach, recordOf(game))) {
      faultless = false;
      const [what, why, better] = describeExplainedMistake(mistake, sidesIn(game, mistake.taken.position));
      console.log(`  ${what} Right was ${mistake.right.map(actionName).join(' or ')}.\n    ${why}\n    ${better}`);
      const refutation = refutationOf(mistake);
      if (refutation.line.length > 0) console.log(`    ${describeLine(refutation)}`);
    }
    if (faultless) console.log(`  ${FAULTLESS}`);
  }

  /** A person's last mistake. */
  async lastMistake(game: Game): Promise<GameMistake | undefined> {
    for await (const mistake of findMistakes(this.#coach.value, recordOf(game))) {
      if (mistake.seat !== game.computer?.seat) return mistake;
    }
    return undefined;
  }
}
