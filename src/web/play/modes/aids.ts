// What the game and the puzzles share: hints, the threat overlay, and the way into a line of best play.
import { formatPosition } from '../../../env/notation.ts';
import { isGive, isOver, type Position, play, winningActions } from '../../../env/position.ts';
import { VALUE_NAMES } from '../../../play/coach.ts';
import {
  bestOf,
  describeExplanation,
  describeFavourite,
  type Explanation,
  threatsBehind,
} from '../../../play/explanation.ts';
import { type Seats, sidesIn, YOU } from '../../../play/game.ts';
import { describeThreats, safePieces, threatsIn } from '../../../play/threats.ts';
import type { Aids } from '../memory.ts';
import type { Advice, PageView, Tool } from '../view.ts';
import type { ModeHost } from './host.ts';
import { lineMode } from './line.ts';

export function positionKey(position: Position): string {
  return `${position.rules} ${formatPosition(position)}`;
}

export function aidTool(page: ModeHost, aid: keyof Aids, label: string): Tool {
  return { label, pressed: page.memory.aids[aid], use: () => page.memory.toggle(aid) };
}

export function stepThrough(page: ModeHost, explanation: Explanation, seats: Seats, label = 'Step through'): Tool[] {
  if (explanation.value === 'D') return [];
  return [{ label, use: () => page.show(lineMode(page, explanation, seats.names)) }];
}

export function withAdvice(view: PageView, { sentences, tools = [] }: Advice): PageView {
  const earlier = { sentences: [], tools: [], ...view.advice };
  return { ...view, advice: { sentences: [...earlier.sentences, ...sentences], tools: [...earlier.tools, ...tools] } };
}

/** The board with the piece on the cell that a hint speaks of, unless the point is a win at once. */
function triedOn(position: Position, asked?: number): Position | undefined {
  const looksAhead = asked !== undefined && !isGive(asked) && winningActions(position).length === 0;
  return looksAhead ? play(position, asked) : undefined;
}

export function withThreats(page: ModeHost, view: PageView): PageView {
  const { position, asked } = view;
  if (!page.memory.aids.threats || isOver(position)) return view;
  const shown = triedOn(position, asked) ?? position;
  const sentence = describeThreats(shown).replace(/(?=:)/, shown === position ? '' : ' with the piece there');
  return withAdvice({ ...view, threats: threatsIn(shown), safe: safePieces(shown) }, { sentences: [sentence] });
}

export function withHints(page: ModeHost, view: PageView, seats: Seats): PageView {
  const { position } = view;
  const job = page.jobs.want(`hints ${positionKey(position)}`, (signal) => page.workers.hints(position, signal));
  const hints = job.latest;
  const known = [...(hints?.explanations.values() ?? [])].filter((each) => each !== undefined);
  const best = known.length === hints?.explanations.size ? bestOf(known, hints.favourite) : undefined;
  if (!best && job.failure) return view;
  const sides = sidesIn(seats, position);
  const chosen = known.find(({ action }) => action === page.asked);
  const favourite = known.find(({ action }) => action === hints?.favourite);
  const starred = best?.value === 'L' ? undefined : best?.action;
  const asked = chosen ?? best;
  const sentences = [
    best
      ? `With best play, this is a ${VALUE_NAMES[best.value]} for ${sides[0] === YOU ? 'you' : sides[0]}.`
      : 'The solver is still working on those marked “…”.',
    ...(asked ? [(asked.action === starred ? '★ ' : '') + describeExplanation(asked, sides)] : []),
    ...(favourite && best ? [describeFavourite(favourite, best)] : []),
  ];
  const threats = chosen ? threatsBehind(chosen) : [];
  const tried = threats.length > 0 ? triedOn(position, chosen?.action) : undefined;
  const marked = { ...view, hints, starred, asked: chosen?.action, threats, safe: tried && safePieces(tried) };
  return withAdvice(marked, { sentences, tools: asked && stepThrough(page, asked, seats) });
}
