import { isOver, NONE } from '../../../env/position.ts';
import { describeExplanation, type Explanation } from '../../../play/explanation.ts';
import { type Game, type Seats, sidesIn } from '../../../play/game.ts';
import { describeSafePieces, describeThreats, safePieces, threatsIn } from '../../../play/threats.ts';
import { gameStatus, gameTable } from '../status.ts';
import type { Mode, PageView } from '../view.ts';
import type { ModeHost } from './host.ts';

/** Steps through an action and the best play after it. The mode that it came from waits underneath. */
export class LineMode implements Mode {
  readonly #page: ModeHost;
  readonly #beneath: Mode;
  readonly #explanation: Explanation;
  #game: Game;

  constructor(page: ModeHost, explanation: Explanation, names: Seats['names']) {
    this.#page = page;
    this.#beneath = page.mode instanceof LineMode ? page.mode.#beneath : page.mode;
    this.#explanation = explanation;
    this.#game = { start: explanation.position, actions: [explanation.action, ...explanation.line], shown: 1, names };
  }

  choose(): void {}

  view(): PageView {
    const { section, review } = this.#beneath.view();
    const [game, table, status] = [this.#game, gameTable(this.#game), gameStatus(this.#game)];
    const { shown, actions, start } = game;
    const step = (to: number): (() => void) | undefined =>
      to < 0 || to > actions.length
        ? undefined
        : () => {
            this.#game = { ...game, shown: to };
          };
    const isEnd = isOver(table.position);
    // The pieces are counted once the one in hand is placed.
    const counts = !isEnd && table.position.hand === NONE;
    const count = counts ? `Left to give: ${describeSafePieces(table.position)}.` : '';
    const headline = isEnd ? status.headline.replace(/won$/, 'would win') : `Best play, ${shown} of ${actions.length}`;
    return {
      ...table,
      section,
      review,
      usable: [],
      threats: isEnd ? [] : threatsIn(table.position),
      safe: counts ? safePieces(table.position) : undefined,
      status: { ...status, headline, detail: isEnd ? status.detail : count },
      tools: [
        { label: 'Previous', use: step(shown - 1) },
        { label: 'Next', primary: true, use: step(shown + 1) },
        { label: 'Close', use: () => this.#page.show(this.#beneath) },
      ],
      advice: {
        sentences: [
          describeExplanation(this.#explanation, sidesIn(game, start)),
          ...(isEnd ? [] : [describeThreats(table.position)]),
        ],
      },
    };
  }
}
