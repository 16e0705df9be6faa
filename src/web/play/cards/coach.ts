import { actionName } from '../../../env/notation.ts';
import { FAULTLESS } from '../../../play/coach.ts';
import { sidesIn } from '../../../play/game.ts';
import { describeExplainedMistake, type ExplainedMistake, refutationOf } from '../../../play/mistakes.ts';
import { button, byId, html, refill, setText } from '../dom.ts';
import { lineMode } from '../modes/line.ts';
import type { CardRenderer, Page } from '../page.ts';
import { ToolRow } from '../tools.ts';
import type { ReviewSoFar } from '../workers.ts';
import { chipContents } from './moves.ts';

/** The coach's words, and under hints a button for each choice, since a finger cannot point without playing. */
export function adviceCard(page: Page): CardRenderer {
  const tools = new ToolRow(byId('advice-tools'), () => page.draw());
  return ({ advice, hints, asked }) => {
    byId('coach').hidden = !advice;
    const chips = [...(hints?.explanations ?? [])].map(([action, explanation]) => {
      const name = actionName(action);
      const marks = { 'data-kind': explanation?.value, 'aria-current': action === asked ? 'true' : undefined };
      return button({ class: 'chip', 'aria-label': `Why ${name}?`, ...marks }, () => page.ask(action), name);
    });
    refill(byId('whys'), chips.length > 0 ? [html('span', {}, 'Why'), ...chips] : []);
    refill(byId('advice'), advice?.sentences.map((sentence) => html('p', {}, sentence)) ?? []);
    tools.show(advice?.tools ?? []);
  };
}

function verdictOf({ mistakes, done }: ReviewSoFar): string {
  if (!done) return 'The solver is still working back through the game…';
  if (mistakes.length === 0) return FAULTLESS;
  const count = mistakes.length === 1 ? 'One action' : `${mistakes.length} actions`;
  return `${count} changed the result.`;
}

export function reviewCard(page: Page): CardRenderer {
  let shown: readonly ExplainedMistake[] = [];
  // An item that reads the same outlives its review, so its buttons find their mistake by its place.
  function retry(place: number): void {
    page.playing.retry(shown[place]);
    page.show(page.playing);
  }
  function stepThrough(place: number): void {
    page.show(lineMode(page, refutationOf(shown[place]), page.playing.game.names));
  }
  function itemOf(mistake: ExplainedMistake, place: number): HTMLElement {
    const { game } = page.playing;
    const [what, why, better] = describeExplainedMistake(mistake, sidesIn(game, mistake.taken.position));
    const isOwn = mistake.seat !== game.computer?.seat;
    const right = mistake.right.map((action) => html('span', { class: 'chip' }, ...chipContents(action), ' '));
    const isLoss = mistake.after === 'L';
    const again = button({ class: isOwn ? 'primary' : '' }, () => retry(place), isOwn ? 'Try again' : 'Punish it');
    const line = button({}, () => stepThrough(place), isLoss ? 'See how it loses' : 'See the win');
    // Punishing a missed win would be no exercise.
    const buttons = isOwn || isLoss ? [again, line] : [line];
    return html(
      'li',
      {},
      html('p', { class: 'lead' }, what),
      html('p', {}, why),
      html('p', { class: 'row' }, 'Right was ', ...right),
      html('p', {}, better),
      html('p', { class: 'row' }, ...buttons),
    );
  }
  return ({ review }) => {
    shown = review?.mistakes ?? [];
    byId('review').hidden = !review;
    setText(byId('verdict'), review ? verdictOf(review) : '');
    refill(byId('mistakes'), shown.map(itemOf));
  };
}
