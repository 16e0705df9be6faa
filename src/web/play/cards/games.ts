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
  let listed: readonly Kept[] = [];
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
  function itemOf({ linked, date = '' }: Kept, place: number): HTMLElement {
    const time = Date.parse(date);
    const when = time ? html('time', { datetime: date }, WHEN.format(time)) : '';
    const open = button({}, () => reopen(listed[place]), summaryOf(linked));
    return html('li', {}, open, when);
  }
  onClick('setup', () => (page.settingUp ? page.show(page.settingUp) : page.setUp(currentPosition(page.playing.game))));
  onClick('take-over', () => page.beginFrom(currentPosition(page.playing.game)));
  return ({ position }) => {
    const shown = page.mode === page.settingUp ? { draft: position } : page.playing.game;
    listed = page.memory.kept.filter(({ linked }) => !isSame(linked, shown));
    byId('kept-card').hidden = listed.length === 0;
    refill(byId('kept'), listed.map(itemOf));
    setText(byId('setup'), page.settingUp && page.mode !== page.settingUp ? 'Resume set-up' : 'Set up');
    const opponent = page.site.opponents.find(({ id }) => id === page.memory.settings.opponent);
    const isNew = opponent !== undefined && opponent.id !== page.playing.game.computer?.opponent;
    byId('take-over').hidden = !isNew || page.mode !== page.playing || isOver(position);
    setText(byId('take-over'), `Play ${opponent?.name} from here`);
  };
}
