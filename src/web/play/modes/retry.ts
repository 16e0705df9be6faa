import { unlessRefused } from '../../../base/errors.ts';
import { isGive } from '../../../env/position.ts';
import { currentPosition, type Game, showsTheEnd, sidesIn } from '../../../play/game.ts';
import { describeAttempt, isRight } from '../../../play/mistakes.ts';
import { formatLink, parseLink } from '../link.ts';
import type { PageView, Tool } from '../view.ts';
import { positionKey, stepThrough, withAdvice } from './aids.ts';
import type { ModeHost } from './host.ts';

/** A second try at a mistake. */
export interface Retry {
  readonly original: Game;
  /** Where the try begins. */
  readonly index: number;
  /** Whether an action has been taken since. */
  readonly begun: boolean;
}

export function markRetry({ memory }: ModeHost, game: Game, retry: Retry): void {
  memory.mark({ retry: { ...retry, link: formatLink(game), original: formatLink(retry.original) } });
}

/** The second try that this game was, when the page last showed it. */
export function markedRetry({ memory, site }: ModeHost, game: Game): Retry | undefined {
  const { retry } = memory.bookmarks;
  if (retry?.link !== formatLink(game)) return undefined;
  const original = unlessRefused(() => parseLink(retry.original, site));
  return original && 'actions' in original ? { ...retry, original } : undefined;
}

/** Judges the turn that was tried again: its first wrong action, or else its last. */
export function withVerdict(page: ModeHost, view: PageView, game: Game, { original, index, begun }: Retry): PageView {
  const openingOf = ({ actions }: Game): string => actions.slice(0, index).join();
  if (!begun || openingOf(game) !== openingOf(original)) return view;
  const turnEnd = index + (isGive(game.actions[index]) ? 1 : 2);
  const attempts = game.actions.slice(index, Math.min(game.shown, turnEnd)).map((action, offset) => {
    const position = currentPosition({ ...game, shown: index + offset });
    const key = `judge ${positionKey(position)} ${action}`;
    return page.jobs.want(key, (signal) => page.workers.judge(position, action, signal)).latest;
  });
  const attempt = attempts.find((each) => each && !isRight(each)) ?? attempts.at(-1);
  const back: Tool = { label: 'Back to the first try', use: () => page.begin(original) };
  if (!attempt) return withAdvice(view, { sentences: [], tools: [back] });
  function tryAgain(): void {
    page.playing.goTo(index);
    page.show(page.playing);
  }
  const verdict = describeAttempt(attempt, sidesIn(game, attempt.explanation.position));
  // The table repeats it until the person's next turn is under way.
  const isFresh = game.shown <= turnEnd + 2 && !showsTheEnd(game);
  const status = isFresh ? { ...view.status, detail: verdict.slice(0, verdict.indexOf('.') + 1) } : view.status;
  const again = isRight(attempt) ? [] : [{ label: 'Try again', use: tryAgain }];
  const tools = [...again, ...stepThrough(page, attempt.explanation, game, 'Step through the try'), back];
  return withAdvice({ ...view, status }, { sentences: [verdict], tools });
}
