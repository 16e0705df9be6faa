import { actionName } from '../../../env/notation.ts';
import { isGive, sideToAct } from '../../../env/position.ts';
import { positionsOf } from '../../../env/record.ts';
import { describeAction, turnOf } from '../../../play/coach.ts';
import { button, byId, drawPiece, html, onClick, refill, setText } from '../dom.ts';
import type { CardRenderer, Page } from '../page.ts';

export function chipContents(action: number): (Node | string)[] {
  return isGive(action) ? [drawPiece(action), actionName(action)] : [actionName(action)];
}

/** A row for each turn, with a button for each action. */
export function movesCard(page: Page): CardRenderer {
  function showGame(scrollTo: string): void {
    page.mode = page.playing;
    page.draw();
    byId(scrollTo).scrollIntoView({ block: 'nearest' });
  }
  function goTo(shown: number): void {
    page.playing.goTo(shown);
    showGame('board-frame');
  }
  onClick('ask-review', () => {
    page.playing.askForReview();
    showGame('review');
  });
  return ({ review }) => {
    const { game } = page.playing;
    const positions = positionsOf(game);
    const rows: HTMLElement[] = [];
    game.actions.forEach((action, index) => {
      const [turn, name] = [turnOf(game, index), game.names[sideToAct(positions[index])]];
      const isMistake = review?.mistakes.some((mistake) => mistake.index === index) ?? false;
      const label = `Turn ${turn}: ${name} ${describeAction(action)}${isMistake ? ', a mistake' : ''}`;
      const aria = { 'aria-label': label, 'aria-current': index === game.shown - 1 ? 'step' : undefined };
      const chip = button({ class: 'chip', ...aria }, () => goTo(index + 1), ...chipContents(action));
      chip.classList.toggle('give', isGive(action));
      chip.classList.toggle('undone', index >= game.shown);
      chip.classList.toggle('mistake', isMistake);
      rows[turn - 1] ??= html('li', {}, html('span', {}, `${turn}. ${name}`));
      rows[turn - 1].append(chip);
    });
    setText(byId('players'), `${game.names.join(' against ')}, ${game.start.rules} rules`);
    const list = byId('moves');
    if (!refill(list, rows)) return;
    list.scrollTop = (list.querySelector<HTMLElement>('[aria-current]')?.offsetTop ?? 0) - list.clientHeight / 2;
  };
}
