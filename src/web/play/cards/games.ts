import { formatPosition } from '../../../env/notation.ts';
import { isOver } from '../../../env/position.ts';
import { currentPosition, summarize } from '../../../play/game.ts';
import { button, byId, html, onClick, refill, setText } from '../dom.ts';
import type { Linked } from '../link.ts';
import { isSame, type Kept } from '../memory.ts';
import type { CardRenderer, Page } from '../page.ts';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** The ways back to earlier games and set-ups, and on from the position shown. */
export function gamesCard(page: Page): CardRenderer {
  const summaries = new WeakMap<Linked, string>();
  function summaryOf(linked: Linked): string {
    const summary =
      summaries.get(linked) ?? ('draft' in linked ? `Set-up: ${formatPosition(linked.draft)}` : summarize(linked));
    summaries.set(linked, summary);
    return summary;
  }
  function reopen({ linked }: Kept): void {
    if ('draft' in linked) page.setUp(linked.draft);
    // Another tab may have played on since the list was drawn.
    else page.begin(page.memory.find(linked) ?? linked);
  }
  function itemOf(kept: Kept): HTMLElement {
    const { link, linked, date = '' } = kept;
    const time = Date.parse(date);
    const when = time ? html('time', { datetime: date }, WHEN.format(time)) : '';
    const open = button({}, () => reopen(kept), summaryOf(linked));
    const label = `Delete ${summaryOf(linked)}`;
    // The link tells apart rows that read the same.
    const remove = button({ class: 'delete', 'aria-label': label, 'data-link': link }, () => forget(kept), '×');
    return html('li', {}, open, remove, when);
  }
  function forget(kept: Kept): void {
    page.memory.forget(kept);
    page.draw();
  }
  function setUp(): void {
    if (page.settingUp) page.show(page.settingUp, true);
    else page.setUp({ ...currentPosition(page.playing.game), rules: page.memory.settings.rules });
  }
  onClick('setup', setUp);
  onClick('take-over', () => page.beginFrom(currentPosition(page.playing.game)));
  return ({ position }) => {
    const shown = page.mode === page.settingUp ? { draft: position } : page.playing.game;
    const listed = page.memory.kept.filter(({ linked }) => !isSame(linked, shown));
    byId('kept-card').hidden = listed.length === 0;
    refill(byId('kept'), listed.map(itemOf));
    setText(byId('setup'), page.settingUp && page.mode !== page.settingUp ? 'Resume set-up' : 'Set up');
    const { opponent } = page;
    const isNew = opponent !== undefined && opponent.id !== page.playing.game.computer?.opponent;
    byId('take-over').hidden = !isNew || page.mode !== page.playing || isOver(position);
    // The game keeps its rules, though the button stands below the menu.
    const rules = position.rules === page.memory.settings.rules ? '' : `, ${position.rules} rules`;
    setText(byId('take-over'), `Play ${opponent?.name} from here${rules}`);
  };
}
