import { isGive, legalActions, play } from '../../../env/position.ts';
import { describeSlip, LESSON } from '../../../play/lesson.ts';
import { LEVELS } from '../../../play/levels.ts';
import { threatsIn } from '../../../play/threats.ts';
import type { Mode, PageView, Tool } from '../view.ts';
import type { ModeHost } from './host.ts';

/** One step of the lesson. */
export class LessonMode implements Mode {
  readonly #page: ModeHost;
  readonly #index: number;
  #chosen?: number;

  constructor(page: ModeHost, index = 0, chosen?: number) {
    this.#page = page;
    this.#index = index;
    this.#chosen = chosen;
    this.#mark();
  }

  choose(action: number): void {
    this.#chosen = action;
    this.#mark();
    if (this.#isDone() && this.#index === LESSON.length - 1) {
      this.#page.memory.progress.change((progress) => ({ ...progress, lessonDone: true }));
    }
  }

  view(): PageView {
    const [step, chosen] = [LESSON[this.#index], this.#chosen];
    const { position, task, teaching, moral, showsLines } = step;
    const common = { section: 'learn', tools: this.#tools() } as const;
    const previous = `Lesson, step ${this.#index + 1} of ${LESSON.length}`;
    if (chosen !== undefined && this.#isDone()) {
      const status = { previous, headline: 'Right', detail: moral };
      return { ...common, position: play(position, chosen), usable: [], lastPlacement: chosen, status };
    }
    return {
      ...common,
      position,
      usable: legalActions(position),
      showsLines,
      threats: chosen === undefined ? [] : threatsIn(position, [isGive(chosen) ? chosen : position.hand]),
      status: { previous, headline: task, detail: chosen === undefined ? teaching : describeSlip(step, chosen) },
    };
  }

  #mark(): void {
    this.#page.memory.mark({ lesson: { step: this.#index, chosen: this.#chosen }, guide: undefined });
  }

  #isDone(): boolean {
    const { right, position } = LESSON[this.#index];
    return this.#chosen !== undefined && right(position).includes(this.#chosen);
  }

  #tools(): Tool[] {
    const [page, index, primary] = [this.#page, this.#index, this.#isDone()];
    const goTo = (to: number) => (): void => page.show(new LessonMode(page, to));
    const onward: Tool =
      index < LESSON.length - 1
        ? { label: 'Next', primary, use: goTo(index + 1) }
        : { label: `Play ${LEVELS[0].name}`, primary, use: () => page.beginNext({ opponent: LEVELS[0].id }) };
    return [{ label: 'Previous', use: index > 0 ? goTo(index - 1) : undefined }, onward];
  }
}
