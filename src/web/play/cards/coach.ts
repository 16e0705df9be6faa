import { actionName } from '../../../env/notation.ts';
import { FAULTLESS } from '../../../play/coach.ts';
import { sidesIn } from '../../../play/game.ts';
import { describeExplainedMistake, type ExplainedMistake, refutationOf } from '../../../play/mistakes.ts';
import { button, byId, element, refill, setText } from '../dom.ts';
import { LineMode } from '../modes/line.ts';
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
      const chip = button('chip', () => page.ask(action), actionName(action));
      chip.dataset.kind = explanation?.value ?? '';
      chip.setAttribute('aria-label', `Why ${actionName(action)}?`);
      if (action === asked) chip.setAttribute('aria-current', 'true');
      return chip;
    });
    refill(byId('whys'), chips.length > 0 ? [element('span', '', 'Why'), ...chips] : []);
    refill(byId('advice'), advice?.sentences.map((sentence) => element('p', '', sentence)) ?? []);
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
    page.show(new LineMode(page, refutationOf(shown[place]), page.playing.game.names));
  }
  function itemOf(mistake: ExplainedMistake, place: number): HTMLElement {
    const { game } = page.playing;
    const [what, why, better] = describeExplainedMistake(mistake, sidesIn(game, mistake.taken.position));
    const isOwn = mistake.seat !== game.computer?.seat;
    const right = mistake.right.map((action) => element('span', 'chip', ...chipContents(action), ' '));
    const buttons = [
      button(isOwn ? 'primary' : '', () => retry(place), isOwn ? 'Try again' : 'Punish it'),
      button('', () => stepThrough(place), mistake.after === 'L' ? 'See how it loses' : 'See the win'),
    ];
    // Punishing a missed win would be no exercise.
    if (!isOwn && mistake.after !== 'L') buttons.shift();
    return element(
      'li',
      '',
      element('p', 'lead', what),
      element('p', '', why),
      element('p', 'row', 'Right was ', ...right),
      element('p', '', better),
      element('p', 'row', ...buttons),
    );
  }
  return ({ review }) => {
    shown = review?.mistakes ?? [];
    byId('review').hidden = !review;
    setText(byId('verdict'), review ? verdictOf(review) : '');
    refill(byId('mistakes'), shown.map(itemOf));
  };
}
