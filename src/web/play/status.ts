import { describePiece } from '../../env/notation.ts';
import { isGive, legalActions, NONE, piecesLeft, sideToAct, winningLines } from '../../env/position.ts';
import { positionsOf } from '../../env/record.ts';
import { describeAction } from '../../play/coach.ts';
import {
  currentPosition,
  describeResult,
  type Game,
  isComputersTurn,
  otherSeat,
  recordOf,
  showsTheEnd,
} from '../../play/game.ts';
import type { Status, TableView } from './view.ts';

function capitalized(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

/** What the last player to act has done in that turn. */
function describeLastTurn(game: Game): string {
  if (game.shown === 0) return '';
  const first = isGive(game.actions[game.shown - 1]) ? Math.max(0, game.shown - 2) : game.shown - 1;
  const actions = game.actions.slice(first, game.shown).map(describeAction);
  return `${game.names[sideToAct(positionsOf(game)[first])]} ${actions.join(' and ')}.`;
}

/** What the computer is doing, where it has the turn. */
export type Doing = 'is to act' | 'is thinking…' | 'cannot move';

export function gameStatus(game: Game, doing: Doing = 'is to act'): Status {
  const [{ names }, position, previous] = [game, currentPosition(game), describeLastTurn(game)];
  const [result, seat] = [describeResult(recordOf(game)), sideToAct(position)];
  if (result) {
    const detail = winningLines(position).length > 0 ? `Quarto: ${result.how}.` : `${capitalized(result.how)}.`;
    return { previous, headline: result.headline, detail };
  }
  if (isComputersTurn(game)) return { previous, headline: `${names[seat]} ${doing}`, detail: '' };
  const order = (text: string): string => (game.computer ? capitalized(text) : `${names[seat]}: ${text}`);
  if (position.hand === NONE) {
    return { previous, headline: order('give a piece'), detail: `${names[otherSeat(seat)]} must place it.` };
  }
  const next = piecesLeft(position).length > 0 ? 'Then you give one.' : 'It is the last one.';
  // The last turn, where there was one, has named the piece already.
  const detail = previous ? next : `It is ${describePiece(position.hand)}. ${next}`;
  return { previous, headline: order('place this piece'), detail };
}

export function gameTable(game: Game): TableView {
  const position = currentPosition(game);
  return {
    position,
    usable: isComputersTurn(game) || showsTheEnd(game) ? [] : legalActions(position),
    lastPlacement: recordOf(game).actions.findLast((action) => !isGive(action)),
  };
}
