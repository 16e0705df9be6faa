import type { TextTable } from '../../base/format.ts';
import type { Position } from '../../env/position.ts';
import { type BoardMarks, drawBoard } from '../../figures/board.ts';
import { figure } from '../../figures/figure.ts';
import { figures, nodeDom, resultPage, table } from './html.ts';

export interface ShownMistake extends BoardMarks {
  readonly position: Position;
  readonly turn: number;
  readonly words: string;
}

export interface ShownGame {
  readonly number: number;
  readonly heading: string;
  readonly mistakes: readonly ShownMistake[];
}

export function reviewPage(about: string, summary: TextTable, games: readonly ShownGame[]): string {
  const { html } = nodeDom;
  const board = (game: number, mistake: ShownMistake): HTMLElement =>
    figure(nodeDom, drawBoard(nodeDom, mistake.position, mistake), `game ${game} turn ${mistake.turn}`, mistake.words);
  const kinds = 'Each is a give or a placement, and a missed win or a lost draw.';
  return resultPage('review', 'Review', [
    table(summary),
    html('p', {}, `${about} A mistake gives away a win or a draw. ${kinds}`),
    ...games.flatMap(({ number, heading, mistakes }) => [
      html('h2', {}, heading),
      figures(...mistakes.map((mistake) => board(number, mistake))),
    ]),
  ]);
}
