import type { Position } from '../env/position.ts';
import { type GameRecord, positionsOf } from '../env/record.ts';
import { describeAction, describeMistake, findMistakes, type GameMistake, type Oracle, VALUE_NAMES } from './coach.ts';
import { bestFirst, describeExplanation, type Explanation, type Sides } from './explanation.ts';

/** A solver, in this thread or another. */
export interface Coach {
  readonly value: Oracle;
  explain(position: Position, action: number): Explanation | Promise<Explanation>;
}

export interface ExplainedMistake extends GameMistake {
  readonly taken: Explanation;
  /** The best of the right actions. */
  readonly better: Explanation;
}

/** As `findMistakes`, each with its reasons. */
export async function* explainMistakes(coach: Coach, record: GameRecord): AsyncGenerator<ExplainedMistake> {
  const positions = positionsOf(record);
  for await (const mistake of findMistakes(coach.value, record)) {
    const position = positions[mistake.index];
    const right: Explanation[] = [];
    // All draws are equally good.
    for (const action of mistake.before === 'W' ? mistake.right : mistake.right.slice(0, 1)) {
      right.push(await coach.explain(position, action));
    }
    yield { ...mistake, taken: await coach.explain(position, mistake.action), better: bestFirst(right)[0] };
  }
}

/** What happened, why it was wrong, and why another action was right. */
export function describeExplainedMistake(mistake: ExplainedMistake, sides: Sides): [string, string, string] {
  return [
    describeMistake(mistake, sides[0], describeAction(mistake.action)),
    describeExplanation(mistake.taken, sides),
    describeExplanation(mistake.better, sides),
  ];
}

/** The line that shows a mistake up: how it loses, or else the win that it missed. */
export function refutationOf({ taken, better }: ExplainedMistake): Explanation {
  return taken.value === 'L' ? taken : better;
}

/** An action in a position where a mistake was made before. */
export interface Attempt {
  readonly explanation: Explanation;
  /** What the position is worth. */
  readonly best: Explanation['value'];
}

export async function judgeAttempt(coach: Coach, position: Position, action: number): Promise<Attempt> {
  return { explanation: await coach.explain(position, action), best: await coach.value(position) };
}

export function isRight({ explanation, best }: Attempt): boolean {
  return explanation.value === best;
}

export function describeAttempt(attempt: Attempt, sides: Sides): string {
  const verdict = isRight(attempt) ? 'Right: that keeps' : 'Not right: that throws away';
  return `${verdict} the ${VALUE_NAMES[attempt.best]}. ${describeExplanation(attempt.explanation, sides)}`;
}
