// A player's view of one position, beside the solver's.
import { createRandom } from '../../base/random.ts';
import { requireUnfinished } from '../../env/notation.ts';
import { legalActions, type Position, play, requirePosition, safeActions, sideToAct } from '../../env/position.ts';
import { bestValue, type Value } from '../../env/suite.ts';
import type { Chances } from '../../mcts/prediction.ts';
import { type Player, requirePlayer } from '../../players/player.ts';
import { type ActionReport, EXPLAIN, explains, type SearchReport } from '../../players/search-report.ts';
import { DEFAULT_SEED } from '../defaults.ts';
import { moverOf, nthMoveRequest } from '../players/move-request.ts';
import { type PlayerOptions, resolvePlayer, withPlayer } from '../players/player-spec.ts';
import { sharedSolver } from '../solving.ts';

/** Chances and values are for the side that takes the action. */
export interface ActionAnalysis {
  readonly action: number;
  /** The network's policy; even for a player without one. */
  readonly prior: number;
  readonly visits: number;
  /** The chances after the search; null for an action that it did not evaluate. */
  readonly chances: Chances | null;
  /** The values that the search has not ruled out: "W" is a proven win, "WD" at least a draw, "WDL" no proof. */
  readonly proof: string;
  readonly exact: Value;
  /** The action, and what the player expects to follow. */
  readonly line: readonly number[];
}

/** A wrong action that the player counts on, in the line that it expects. */
export interface Oversight {
  /** The expected line as far as the wrong action, which is its last. */
  readonly line: readonly number[];
  /** The actions that keep the value there. */
  readonly right: readonly number[];
}

export interface MistakeAnalysis {
  /** The right action that the player rates highest. */
  readonly better: number;
  /** The opponent's first error after the choice, which makes that look better than it is. */
  readonly afterChoice: Oversight | null;
  /** The player's own first error after the better action, which makes that look worse. */
  readonly afterBetter: Oversight | null;
}

export interface Analysis {
  readonly choice: number;
  /** The choice, and what the player expects to follow. */
  readonly line: readonly number[];
  readonly exact: Value;
  /** The evaluator's chances without search; null for a player that has no tree search. */
  readonly chances: Chances | null;
  /** Every legal action, in the order of their numbers. */
  readonly actions: readonly ActionAnalysis[];
  /** Null if the choice keeps the position's value. */
  readonly mistake: MistakeAnalysis | null;
}

export interface AnalysisOptions extends Omit<PlayerOptions, 'rules'> {
  readonly seed?: number;
}

/** What the search knows of an action that it never considers. */
function reportWithoutSearch(position: Position, action: number): ActionReport {
  return { action, visits: 0, lower: -1, upper: safeActions(position).includes(action) ? 1 : -1, line: [action] };
}

function describeActions(position: Position, marks: string, report?: SearchReport): ActionAnalysis[] {
  return legalActions(position).map((action, _, legal) => {
    const exact = marks[action] as Value;
    if (!report)
      return { action, prior: 1 / legal.length, visits: 0, chances: null, proof: 'WDL', exact, line: [action] };
    const reported = report.actions.find((each) => each.action === action) ?? reportWithoutSearch(position, action);
    const { visits, lower, upper, line } = reported;
    const proven = { win: Number(lower === 1), draw: Number(lower === 0), loss: Number(lower === -1) };
    const chances = lower === upper ? proven : (reported.chances ?? null);
    const proof = 'WDL'.slice(1 - upper, 2 - lower);
    return { action, prior: report.prediction.policy[action], visits, chances, proof, exact, line };
  });
}

/** The first wrong action of the player or of its opponent, after the line's own first action. */
function oversightIn(start: Position, line: readonly number[], own: boolean): Oversight | null {
  let position = play(start, line[0]);
  for (let index = 1; index < line.length; position = play(position, line[index++])) {
    if ((sideToAct(position) === sideToAct(start)) !== own) continue;
    const marks = sharedSolver(start.rules).actionValues(position);
    const right = legalActions(position).filter((action) => marks[action] === bestValue(marks));
    if (!right.includes(line[index])) return { line: line.slice(0, index + 1), right };
  }
  return null;
}

/** The actions that the player rates highest come first. */
export function byRating(a: ActionAnalysis, b: ActionAnalysis): number {
  // An action without chances is still better than a proven loss.
  const rating = ({ chances }: ActionAnalysis): number => (chances ? chances.win - chances.loss : -1 + 1e-9);
  return rating(b) - rating(a) || b.visits - a.visits || b.prior - a.prior;
}

/** Asks as `move` does, so that the same seed gives the same choice. */
export async function analyzeWith(player: Player, position: Position, seed: number = DEFAULT_SEED): Promise<Analysis> {
  const request = nthMoveRequest(requireUnfinished(position), seed, 0);
  const report = explains(player) ? await player[EXPLAIN](position, createRandom(request.seed)) : undefined;
  const choice = report?.choice ?? (await moverOf(player)(request)).action;
  const marks = sharedSolver(position.rules).actionValues(position);
  const exact = bestValue(marks);
  const actions = describeActions(position, marks, report);
  const { line } = actions.find(({ action }) => action === choice) as ActionAnalysis;
  const [better] = actions.filter((each) => each.exact === exact).sort(byRating);
  const mistake = (): MistakeAnalysis => ({
    better: better.action,
    afterChoice: oversightIn(position, line, false),
    afterBetter: oversightIn(position, better.line, true),
  });
  const own = report?.prediction;
  const chances = own ? { win: own.win, draw: own.draw, loss: own.loss } : null;
  return { choice, line, exact, chances, actions, mistake: marks[choice] === exact ? null : mistake() };
}

/** What a spec, or a player of your own, makes of each action of a position, beside the exact values. */
export async function analyze(
  player: string | Player,
  position: Position,
  options: AnalysisOptions = {},
): Promise<Analysis> {
  requirePosition(position);
  if (typeof player !== 'string') return analyzeWith(requirePlayer(player), position, options.seed);
  const source = resolvePlayer(player, { ...options, rules: position.rules });
  return withPlayer(source, (created) => analyzeWith(created, position, options.seed));
}
