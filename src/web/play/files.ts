// Games and progress, into the page and out of it.
import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { InputError } from '../../base/errors.ts';
import { linkIn } from '../../env/link.ts';
import { formatRecord, type GameRecord } from '../../env/record.ts';
import { gameOf, recordOf, summarize } from '../../play/game.ts';
import { MAX_GAMES_MEGABYTES } from '../../play/game-text.ts';
import { formatProgress, merged, parseProgress } from '../../play/progress.ts';
import { button, byId, html, onClick, setText } from './dom.ts';
import { parseLink, requireOffered } from './link.ts';
import { guarded, notify } from './notice.ts';
import type { Page } from './page.ts';

/** Many thousands of rows would freeze the page. */
const GAMES_LISTED = 100;

function openRecord(page: Page, record: GameRecord): void {
  requireOffered(page.site, record.start.rules);
  if (record.actions.length === 0 && !record.names && !record.forfeit) page.beginFrom(record.start);
  else page.begin({ ...gameOf(record, page.site.opponents), practice: true });
}

/** The list stays, so that one game after another can be opened. */
function showPicker(page: Page, records: readonly GameRecord[], source: string): void {
  const [list, from] = [byId('picks'), byId<HTMLInputElement>('picker-from')];
  function showFrom(typed: number): void {
    const first = Math.min(Math.max(1, Math.floor(typed) || 1), records.length);
    const items = records.slice(first - 1, first - 1 + GAMES_LISTED).map((record, index) => {
      const open = (): unknown => guarded('open that game', () => openRecord(page, record));
      return html('li', {}, button({}, open, `${first + index}. ${summarize(record)}`));
    });
    list.replaceChildren(...items);
  }
  Object.assign(from, { value: '1', max: records.length, oninput: () => showFrom(from.valueAsNumber) });
  showFrom(1);
  byId('picker-range').hidden = records.length <= GAMES_LISTED;
  setText(byId('picker-note'), `${source} holds ${records.length} games.`);
  byId('picker').hidden = false;
  if (document.body.dataset.section !== 'play') page.open('play');
  list.querySelector('button')?.focus();
}

/** Whichever button opened it, the text says what it is. */
async function load(page: Page, text: string, source: string): Promise<void> {
  if (/^\s*\{\s*"/.test(text)) {
    const theirs = parseProgress(text);
    page.memory.progress.change((ours) => merged(ours, theirs));
    page.draw();
    notify('Opened that progress. Each count of results is now the higher of the two, not their sum.');
    return;
  }
  const link = linkIn(text);
  if (link !== undefined) {
    // A bad link is refused before it reaches the address.
    parseLink(link, page.site);
    location.hash = link;
    return;
  }
  notify('Reading…');
  const { records, warnings } = await page.workers.read(text, page.memory.settings.rules);
  if (records.length === 1) openRecord(page, records[0]);
  else showPicker(page, records, source);
  notify(warnings.length > 0 ? `Note: ${warnings.join('; ')}.` : '');
}

async function openFile(page: Page, input: HTMLInputElement): Promise<void> {
  const file = input.files?.[0];
  if (!file) return;
  const limit = MAX_GAMES_MEGABYTES * 2 ** 20;
  const bytes = new Uint8Array(await file.slice(0, limit).arrayBuffer());
  input.value = '';
  guarded(`open ${file.name}`, () => {
    if (file.size > limit) throw new InputError(`it is larger than ${MAX_GAMES_MEGABYTES} MB`);
    return load(page, legacyHookDecode(bytes), file.name);
  });
}

function save(name: string, text: string): void {
  const href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  html('a', { href, download: name }).click();
}

/** What is on the board: the set-up, or the game as far as it is shown. */
function saveRecord({ mode, settingUp, playing }: Page): void {
  const record = mode === settingUp ? { start: settingUp.position(), actions: [] } : recordOf(playing.game);
  save('quarto-game.txt', `${formatRecord(record)}\n`);
  if (mode !== settingUp && record.actions.length < playing.game.actions.length) {
    notify('Saved the game up to the move shown.');
  }
}

async function copyLink({ link, mode, settingUp }: Page): Promise<void> {
  try {
    await navigator.clipboard.writeText(new URL(`#${link}`, location.href).href);
    notify(`Copied a link to this ${mode === settingUp ? 'set-up' : 'game'}.`);
  } catch {
    notify('Copy the link from the address bar: it always carries what is on the board.');
  }
}

export function wireFiles(page: Page): void {
  onClick('share', () => copyLink(page));
  onClick('save', () => guarded('save that', () => saveRecord(page)));
  onClick('save-progress', () => save('quarto-progress.json', formatProgress(page.memory.progress.value)));
  for (const id of ['open', 'open-progress']) onClick(id, () => byId('file').click());
  byId('file').addEventListener('change', () => openFile(page, byId('file')));
  byId('study').addEventListener('submit', (event) => {
    event.preventDefault();
    guarded('load that', () => load(page, byId<HTMLTextAreaElement>('pasted').value, 'That text'));
  });
}
