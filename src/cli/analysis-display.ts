import { counted, formatTable } from '../base/format.ts';
import { actionName, formatPosition } from '../env/notation.ts';
import { isGive, type Position, play } from '../env/position.ts';
import type { Value } from '../env/suite.ts';
import {
  type ActionAnalysis,
  type Analysis,
  byRating,
  type MistakeAnalysis,
  type Oversight,
} from '../eval/accuracy/analysis.ts';
import type { Chances } from '../mcts/prediction.ts';
import { formatPercent as percent } from './output.ts';

const VERBS: Readonly<Record<Value, string>> = { W: 'wins', D: 'draws', L: 'loses' };
const PROOFS: Readonly<Record<string, string>> = { WDL: '', WD: 'W or D', DL: 'D or L' };
const EXACT_LEGEND = "Exact: the solver's win, draw or loss (W, D, L) for the side to act.";
const SEARCH_LEGEND = "Prior: the network's leaning. Visits, Win, Draw, Loss and Proof: what the search found.";
/** More of a line would not fit beside the table. */
const ACTIONS_SHOWN = 8;
/** A player that gives the exact value this chance has judged the action well. */
const NEARLY_SURE = 0.8;

function formatChances({ win, draw, loss }: Chances): string {
  return `${percent(win)} win, ${percent(draw)} draw, ${percent(loss)} loss`;
}

function formatLine(line: readonly number[]): string {
  return line.map(actionName).join(' ');
}

function describeAction(action: number): string {
  return `${isGive(action) ? 'giving' : 'placing on'} ${actionName(action)}`;
}

function formatActions({ actions, choice, chances: own }: Analysis): string[] {
  const rows = actions.toSorted((a, b) => Number(b.action === choice) - Number(a.action === choice) || byRating(a, b));
  const label = (action: number): string => `${action === choice ? '>' : ' '} ${actionName(action)}`;
  if (!own) return [formatTable([['Action', 'Exact'], ...rows.map(({ action, exact }) => [label(action), exact])])];
  const cells = rows.map(({ action, prior, visits, chances, proof, exact }) => [
    label(action),
    percent(prior),
    String(visits),
    ...(chances ? [chances.win, chances.draw, chances.loss].map(percent) : ['', '', '']),
    PROOFS[proof] ?? proof,
    exact,
  ]);
  const table = formatTable([['Action', 'Prior', 'Visits', 'Win', 'Draw', 'Loss', 'Proof', 'Exact'], ...cells]);
  const lines = ['Then expects', ...rows.map(({ line }) => formatLine(line.slice(1, 1 + ACTIONS_SHOWN)))];
  return table.split('\n').map((row, index) => `${row}  ${lines[index]}`.trimEnd());
}

function describeOversight({ line, right }: Oversight, who: string): string {
  const [before, wrong] = [formatLine(line.slice(0, -1)), actionName(line[line.length - 1])];
  return `After ${before} it expects ${who} to play ${wrong}, which is a mistake. Right there: ${formatLine(right)}.`;
}

/** Names the position, so that it can be analysed in turn. */
function describeHorizon(start: Position, line: readonly number[]): string {
  const end = formatPosition(line.reduce(play, start));
  return `Its line, ${formatLine(line)}, stops too soon to show that, at "${end}".`;
}

/** What the player believes of an action and, if that is far from the truth, why. */
function describeBelief(start: Position, analysed: ActionAnalysis, oversight: Oversight | null, who: string): string[] {
  const { action, exact, prior, visits, chances, line } = analysed;
  const given = `${actionName(action)} had a prior of ${percent(prior)} and ${counted(visits, 'visit')}`;
  if (!chances) return [`${given}.`];
  const truth = { W: chances.win, D: chances.draw, L: chances.loss }[exact];
  const belief = `${given}, and the player puts the chance that it ${VERBS[exact]} at ${percent(truth)}.`;
  if (truth > NEARLY_SURE) return [belief];
  return [belief, `  ${oversight ? describeOversight(oversight, who) : describeHorizon(start, line)}`];
}

function describeMistake(
  position: Position,
  analysis: Analysis,
  chosen: ActionAnalysis,
  mistake: MistakeAnalysis,
): string[] {
  const better = analysis.actions.find(({ action }) => action === mistake.better) as ActionAnalysis;
  const verdict = `That is a mistake: it ${VERBS[chosen.exact]}, and ${describeAction(better.action)} ${VERBS[better.exact]}.`;
  if (!analysis.chances) return [verdict];
  return [
    verdict,
    ...describeBelief(position, chosen, mistake.afterChoice, 'the opponent'),
    ...describeBelief(position, better, mistake.afterBetter, 'itself'),
  ];
}

export function formatAnalysis(name: string, position: Position, analysis: Analysis): string[] {
  const { choice, line, exact, chances, actions, mistake } = analysis;
  const chosen = actions.find(({ action }) => action === choice) as ActionAnalysis;
  return [
    `With best play, the side to act ${VERBS[exact]}.${chances ? ` Without search: ${formatChances(chances)}.` : ''}`,
    '',
    ...formatActions(analysis),
    chances ? `${SEARCH_LEGEND} ${EXACT_LEGEND}` : EXACT_LEGEND,
    '',
    `${name} chooses ${describeAction(choice)}${line.length > 1 ? `, and expects ${formatLine(line)}` : ''}.`,
    ...(mistake ? describeMistake(position, analysis, chosen, mistake) : ["That keeps the position's value."]),
  ];
}
