import { pick } from '../../../base/random.ts';
import { parseRules } from '../../../env/rules.ts';
import { GUIDE_FIGURES } from '../../../play/guide-figures.ts';
import { fittingDepth, nextMistake, withMistakeTried } from '../../../play/progress.ts';
import { DEPTHS, GOAL_NAMES, type Puzzle, type PuzzleRequest } from '../../../play/puzzles.ts';
import { RULES_OF_THUMB, TOPICS, type Topic } from '../../../play/rules-of-thumb.ts';
import { GOALS } from '../../../solver/goal.ts';
import type { Bookmarks, Exercise } from '../bookmarks.ts';
import { button, byId, html, offer, onClick, refill, setText } from '../dom.ts';
import { lessonMode } from '../modes/lesson.ts';
import { PuzzleMode } from '../modes/puzzle.ts';
import { notify } from '../notice.ts';
import type { CardRenderer, Page } from '../page.ts';
import type { Mode } from '../view.ts';
import { ruleOptions } from './settings.ts';

const MISTAKES = 'mistakes';

function isOffered({ site }: Page, { position }: Puzzle): boolean {
  return site.models.some(({ rules }) => rules === position.rules);
}

function dueMistakes(page: Page): Puzzle[] {
  return page.memory.progress.value.due.filter((puzzle) => isOffered(page, puzzle));
}

/** A puzzle of the chosen kind: one that went wrong before if `mayReturn`, and otherwise a new one. */
function deal(page: Page, mayReturn: boolean, last?: Puzzle): Exercise | PuzzleRequest {
  const { bookmarks, progress, settings } = page.memory;
  const goal = GOALS.find((each) => each === bookmarks.kind);
  const due = dueMistakes(page).filter((each) => !goal || each.goal === goal);
  const wantsOwn = bookmarks.kind === MISTAKES;
  const puzzle = wantsOwn ? (nextMistake(due, last) ?? due[0]) : mayReturn && nextMistake(due, last);
  if (puzzle) {
    // One that is skipped goes to the back of the queue too.
    progress.change((old) => withMistakeTried(old, puzzle, false));
    return { puzzle, actions: [] };
  }
  if (wantsOwn) notify('No mistakes of yours are waiting. Here is another puzzle.');
  const depth = DEPTHS.find((each) => String(each) === bookmarks.depth) ?? fittingDepth(progress.value);
  return { rules: settings.rules, seed: Math.random(), goal: goal ?? pick(Math.random, GOALS), depth };
}

/** Every other puzzle is one that went wrong before, while there are any. */
function puzzlesFrom(page: Page, first: Exercise | PuzzleRequest): PuzzleMode {
  return new PuzzleMode(page, first, (last) => deal(page, last.depth !== undefined, last.puzzle));
}

export function puzzles(page: Page): Mode {
  const { puzzle: inHand } = page.memory.bookmarks;
  return puzzlesFrom(page, inHand && isOffered(page, inHand.puzzle) ? inHand : deal(page, true));
}

function examples(page: Page, topic: Topic, first?: Exercise): PuzzleMode {
  const example = (): PuzzleRequest => ({ rules: page.memory.settings.rules, seed: Math.random(), topic });
  return new PuzzleMode(page, first ?? example(), example);
}

export function learn(page: Page): Mode {
  const { guide, lesson } = page.memory.bookmarks;
  if (guide?.topic && isOffered(page, guide.puzzle)) return examples(page, guide.topic, guide);
  return lessonMode(page, lesson.step, lesson.chosen);
}

export function puzzlesCard(page: Page): CardRenderer {
  function restart(change: Partial<Bookmarks> = {}): void {
    page.memory.mark(change);
    page.mode = puzzlesFrom(page, deal(page, false));
    page.draw();
  }
  const own = new Option('', MISTAKES);
  const goals = GOALS.toReversed().map((goal) => new Option(GOAL_NAMES[goal], goal));
  const kind = offer('puzzle-kind', [new Option('A mix', ''), ...goals, own], (value) => restart({ kind: value }));
  const depths = DEPTHS.map((turns) => new Option(`${turns} of your turns`, String(turns)));
  const depth = offer('puzzle-depth', [new Option('To suit my rating', ''), ...depths], (depth) => restart({ depth }));
  const rules = offer('puzzle-rules', ruleOptions(page.site), (value) => {
    page.changeSettings({ rules: parseRules(value) });
    restart();
  });
  return ({ position }) => {
    const { rating, puzzlesTried, mastered } = page.memory.progress.value;
    const { bookmarks } = page.memory;
    // A puzzle that comes back keeps its rules, whichever were chosen since.
    [kind.value, depth.value, rules.value] = [bookmarks.kind, bookmarks.depth, position.rules];
    const due = dueMistakes(page).length;
    setText(own, `My mistakes (${due})`);
    const mistakes = `Own mistakes: ${due} waiting, ${mastered.length} solved.`;
    setText(byId('rating'), `Puzzle rating ${rating}, from ${puzzlesTried} tried. ${mistakes}`);
  };
}

export function guideCard(page: Page): CardRenderer {
  onClick('lesson', () => page.show(lessonMode(page)));
  function itemOf(topic: Topic): HTMLElement {
    const { title, advice, among } = RULES_OF_THUMB[topic];
    const { right, chance, positions } = GUIDE_FIGURES[page.memory.settings.rules][topic];
    const guess = among === 'legal' ? 'any move' : 'any safe move';
    const figures = html(
      'p',
      { class: 'faint' },
      `Right in ${right}% of ${positions} positions; ${guess}, in ${chance}%.`,
    );
    const show = (): void => page.show(examples(page, topic));
    const play = button({ 'aria-label': `Play a position: ${title}` }, show, 'Play a position');
    return html('li', {}, html('h3', {}, title), html('p', {}, advice), figures, html('p', { class: 'row' }, play));
  }
  return () => {
    refill(byId('topics'), TOPICS.map(itemOf));
    setText(byId('guide-rules'), page.memory.settings.rules);
  };
}
