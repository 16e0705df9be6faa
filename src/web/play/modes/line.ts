import { isOver, NONE } from '../../../env/position.ts';
import { describeExplanation, type Explanation } from '../../../play/explanation.ts';
import { type Seats, sidesIn } from '../../../play/game.ts';
import { describeSafePieces, describeThreats, safePieces, threatsIn } from '../../../play/threats.ts';
import { gameStatus, gameTable } from '../status.ts';
import type { Mode, PageView } from '../view.ts';
import type { ModeHost } from './host.ts';

/** Steps through an action and the best play after it. The mode that it came from waits underneath. */
export function lineMode(page: ModeHost, explanation: Explanation, names: Seats['names']): Mode {
  const beneath = page.mode.beneath ?? page.mode;
  const { position: start, action, line } = explanation;
  const game = { start, actions: [action, ...line], shown: 1, names };
  const reason = describeExplanation(explanation, sidesIn(game, start));

  function view(): PageView {
    const { section, review } = beneath.view();
    const [{ shown, actions }, table, status] = [game, gameTable(game), gameStatus(game)];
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
        { label: 'Previous', use: shown > 0 ? () => game.shown-- : undefined },
        { label: 'Next', primary: true, use: shown < actions.length ? () => game.shown++ : undefined },
        { label: 'Close', use: () => page.show(beneath) },
      ],
      advice: { sentences: isEnd ? [reason] : [reason, describeThreats(table.position)] },
    };
  }

  return { beneath, view };
}
