// The play page. One mode at a time (a game, a set-up, the lesson, a puzzle or a line of best play) has the table and
// gives a view, from which the page draws the table and the cards beside it. Moves and hints are computed in workers.
import type { Game } from '../../play/game.ts';
import type { Site } from '../../play/site.ts';
import { adviceCard, reviewCard } from './cards/coach.ts';
import { gamesCard } from './cards/games.ts';
import { movesCard } from './cards/moves.ts';
import { guideCard, learn, puzzles, puzzlesCard } from './cards/practice.ts';
import { settingsCard } from './cards/settings.ts';
import { byId, ignoreStrayTaps, onClick } from './dom.ts';
import { wireFiles } from './files.ts';
import { parseLink } from './link.ts';
import { hasSettings, isUntouched, settingsOfGame } from './memory.ts';
import { GameMode } from './modes/game.ts';
import { SetUpMode } from './modes/setup.ts';
import { guarded, notify } from './notice.ts';
import { Page } from './page.ts';
import { PAGE_SECTIONS, type Section } from './view.ts';

const site: Site = JSON.parse(byId('site').textContent ?? '');
const page = new Page(site, { learn, puzzles });
const { memory } = page;

/** A link leaves the remembered game alone. One that was played elsewhere counts for no result here. */
function visit(game: Game): void {
  const known = isUntouched(game) ? game : memory.find(game);
  // A link shows its position, so the computer moves unasked only in a new game and in the one that is being played.
  const playsOn = !game.practice && (isUntouched(game) || memory.isCurrent(game));
  page.playing = new GameMode(page, known ?? { ...game, practice: true }, !playsOn);
  if (!known) memory.keep(page.playing.game);
}

function sectionInHistory(): Section {
  return PAGE_SECTIONS.find((section) => section === history.state?.section) ?? 'play';
}

function followAddress(): void {
  let draft: SetUpMode | undefined;
  guarded('open that link', () => {
    if (location.hash.length <= 1) return;
    const linked = parseLink(location.hash.slice(1), site);
    if (!('draft' in linked)) return visit(linked);
    memory.keep(linked);
    draft = new SetUpMode(page, linked.draft);
  });
  page.settingUp = draft ?? page.settingUp;
  page.mode = draft ?? page.modeOf(sectionInHistory());
}

/** The remembered game goes on if it is what the command line asks for, and is otherwise kept. */
function obeyCommandLine(): void {
  if (!memory.obeyRequest()) return;
  const { game } = page.playing;
  const isLinked = location.hash.length > 1 && !memory.isCurrent(game);
  if (!isLinked && !hasSettings(settingsOfGame(game), site.request?.settings ?? {})) page.replaceGame(page.nextGame());
}

for (const card of [adviceCard, reviewCard, settingsCard, movesCard, gamesCard, guideCard, puzzlesCard]) {
  page.cards.push(card(page));
}
wireFiles(page);
for (const section of PAGE_SECTIONS) onClick(`to-${section}`, () => page.open(section));
onClick('retry', () => page.jobs.retry());
ignoreStrayTaps();
addEventListener('click', () => notify(''), { capture: true });
// The focus moves on with each action, so a held key would take the next one too.
addEventListener('keydown', (event) => {
  if (event.repeat && event.key === 'Enter' && event.target instanceof HTMLButtonElement) event.preventDefault();
});
addEventListener('popstate', () => {
  // The entry of another section carries the game as it was then, and must not take moves back.
  if (sectionInHistory() === 'play') followAddress();
  else page.mode = page.modeOf(sectionInHistory());
  page.draw();
});
followAddress();
obeyCommandLine();
page.draw();
