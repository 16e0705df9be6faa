import { actionName } from '../../../env/notation.ts';
import { isGive, sideToAct } from '../../../env/position.ts';
import { positionsOf } from '../../../env/record.ts';
import { describeAction, turnOf } from '../../../play/coach.ts';
import { button, byId, drawPiece, element, onClick, refill, setText } from '../dom.ts';
import type { CardRenderer, Page } from '../page.ts';

export function chipContents(action: number): (Node | string)[] {
  return isGive(action) ? [drawPiece(action), actionName(action)] : [actionName(action)];
}

/** A row for each turn, with a button for each action. */
export function movesCard(page: Page): CardRenderer {
  function goTo(shown: number): void {
    page.playing.goTo(shown);
    page.mode = page.playing;
    page.draw();
    byId('board-frame').scrollIntoView({ block: 'nearest' });
  }
  onClick('ask-review', () => {
    page.playing.askForReview();
    page.mode = page.playing;
    page.draw();
    byId('review').scrollIntoView({ block: 'nearest' });
  });
  return ({ review }) => {
    const { game } = page.playing;
    const positions = positionsOf(game);
    const rows: HTMLElement[] = [];
    game.actions.forEach((action, index) => {
      const [turn, name] = [turnOf(game, index), game.names[sideToAct(positions[index])]];
      const isMistake = review?.mistakes.some((mistake) => mistake.index === index) ?? false;
      const chip = button('chip', () => goTo(index + 1), ...chipContents(action));
      chip.setAttribute(
        'aria-label',
        `Turn ${turn}: ${name} ${describeAction(action)}${isMistake ? ', a mistake' : ''}`,
      );
      chip.classList.toggle('give', isGive(action));
      chip.classList.toggle('undone', index >= game.shown);
      chip.classList.toggle('mistake', isMistake);
      if (index === game.shown - 1) chip.setAttribute('aria-current', 'step');
      rows[turn - 1] ??= element('li', '', element('span', '', `${turn}. ${name}`));
      rows[turn - 1].append(chip);
    });
    setText(byId('players'), `${game.names.join(' against ')}, ${game.start.rules} rules`);
    const list = byId('moves');
    if (!refill(list, rows)) return;
    list.scrollTop = (list.querySelector<HTMLElement>('[aria-current]')?.offsetTop ?? 0) - list.clientHeight / 2;
  };
}
