import { parseRules, RULE_SETS, type Rules } from '../../../env/rules.ts';
import { LEVELS, PERSON } from '../../../play/levels.ts';
import { tallyOf } from '../../../play/progress.ts';
import type { Site } from '../../../play/site.ts';
import { byId, html, offer, onClick, setText } from '../dom.ts';
import { hasSettings, settingsOfGame } from '../memory.ts';
import type { CardRenderer, Page } from '../page.ts';

const RULE_LABELS: Readonly<Record<Rules, string>> = { standard: 'Standard', advanced: 'Advanced: 2×2 too' };

export function ruleOptions({ models }: Site): HTMLOptionElement[] {
  return models.map(({ rules }) => new Option(RULE_LABELS[rules], rules));
}

/** The settings for the next game, with the levels as a ladder and the person's results on it. */
export function settingsCard(page: Page): CardRenderer {
  const opponents = [...page.site.opponents, { id: PERSON, name: 'Another person', manner: '' }];
  const rungs = opponents.map(({ id, name, manner = '' }) => {
    const radio = html('input', { type: 'radio', name: 'opponent', value: id }) as HTMLInputElement;
    radio.addEventListener('change', () => page.changeSettings({ opponent: id }));
    const rung = LEVELS.findIndex((level) => level.id === id) + 1;
    const tally = html('span', { class: 'tally' });
    const title = html('span', {}, rung > 0 ? `${rung}. ` : '', `${name} `, html('small', {}, manner));
    byId('ladder').append(html('label', {}, radio, title, tally));
    return { id, radio, tally };
  });
  const seats = [new Option('First', '1'), new Option('Second', '0')];
  const seat = offer('seat', seats, (value) => page.changeSettings({ computer: value === '0' ? 0 : 1 }));
  const rules = offer('rules', ruleOptions(page.site), (value) => page.changeSettings({ rules: parseRules(value) }));
  onClick('start', () => page.beginNext());
  return () => {
    const { settings, progress } = page.memory;
    for (const { id, radio, tally } of rungs) {
      const counts = tallyOf(progress.value, settings.rules, id);
      radio.checked = id === settings.opponent;
      setText(tally, counts.some(Boolean) ? counts.join('–') : '');
      tally.classList.toggle('beaten', counts[0] > 0);
    }
    const counted = RULE_SETS.filter((each) => rungs.some(({ id }) => tallyOf(progress.value, each, id).some(Boolean)));
    const others = counted.find((each) => each !== settings.rules);
    const kept = others ? ` Those under the ${others} rules are kept apart.` : '';
    byId('tally-note').hidden = counted.length === 0;
    const note = `Your wins–draws–losses under the ${settings.rules} rules, without hints or undo.`;
    setText(byId('tally-note'), note + kept);
    [seat.value, rules.value] = [String(settings.computer), settings.rules];
    seat.disabled = settings.opponent === PERSON;
    byId('start').classList.toggle('primary', !hasSettings(settings, settingsOfGame(page.playing.game)));
  };
}
