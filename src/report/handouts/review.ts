import type { Table } from '../../base/format.ts';
import type { Position } from '../../env/position.ts';
import { drawBoard, type Marks } from '../../figures/board.ts';
import { figure } from '../../figures/figure.ts';
import { figures, handout, pen, table } from './handout.ts';

export interface ShownMistake extends Marks {
  readonly position: Position;
  readonly turn: number;
  readonly words: string;
}

export interface ShownGame {
  readonly number: number;
  readonly heading: string;
  readonly mistakes: readonly ShownMistake[];
}

export function reviewPage(about: string, summary: Table, games: readonly ShownGame[]): string {
  const { html } = pen;
  const board = (game: number, mistake: ShownMistake): HTMLElement =>
    figure(pen, drawBoard(pen, mistake.position, mistake), `game ${game} turn ${mistake.turn}`, mistake.words);
  return handout('review', 'Review', [
    table(summary),
    html(
      'p',
      {},
      `${about} A mistake gives away a win or a draw. Each is a give or a placement, and a missed win or a lost draw.`,
    ),
    ...games.flatMap(({ number, heading, mistakes }) => [
      html('h2', {}, heading),
      figures(...mistakes.map((mistake) => board(number, mistake))),
    ]),
  ]);
}
