import { isGive, legalActions, play } from '../../../env/position.ts';
import { describeSlip, LESSON } from '../../../play/lesson.ts';
import { LEVELS } from '../../../play/levels.ts';
import { threatsIn } from '../../../play/threats.ts';
import type { Mode, PageView, Tool } from '../view.ts';
import type { ModeHost } from './host.ts';

/** One step of the lesson. `chosen` is the learner's last action in it. */
export function lessonMode(page: ModeHost, index = 0, chosen?: number): Mode {
  const step = LESSON[index];
  const { position, task, teaching, moral, showsLines } = step;
  const isLast = index === LESSON.length - 1;
  const isDone = (): boolean => chosen !== undefined && step.right(position).includes(chosen);

  function choose(action?: number): void {
    chosen = action;
    page.memory.mark({ lesson: { step: index, chosen }, guide: undefined });
    if (isDone() && isLast) page.memory.progress.change((progress) => ({ ...progress, lessonDone: true }));
  }

  function tools(primary: boolean): Tool[] {
    const goTo = (to: number) => (): void => page.show(lessonMode(page, to));
    const onward: Tool = isLast
      ? { label: `Play ${LEVELS[0].name}`, primary, use: () => page.beginNext({ opponent: LEVELS[0].id }) }
      : { label: 'Next', primary, use: goTo(index + 1) };
    return [{ label: 'Previous', use: index > 0 ? goTo(index - 1) : undefined }, onward];
  }

  function view(): PageView {
    const common = { section: 'learn', tools: tools(isDone()) } as const;
    const previous = `Lesson, step ${index + 1} of ${LESSON.length}`;
    if (chosen !== undefined && isDone()) {
      const status = { previous, headline: 'Right', detail: moral };
      return { ...common, position: play(position, chosen), usable: [], lastPlacement: chosen, status };
    }
    const threats = chosen === undefined ? [] : threatsIn(position, [isGive(chosen) ? chosen : position.hand]);
    const status = { previous, headline: task, detail: chosen === undefined ? teaching : describeSlip(step, chosen) };
    return { ...common, position, usable: legalActions(position), showsLines, threats, status };
  }

  choose(chosen);
  return { choose, view };
}
