export { InputError } from './base/errors.ts';
export { encode } from './env/encoding.ts';
export { actionName, describePiece, formatPosition, parseAction, parsePosition } from './env/notation.ts';
export {
  emptyPosition,
  isGive,
  isOver,
  legalActions,
  outcome,
  type Position,
  piecesLeft,
  play,
  type Seat,
  safeActions,
  sideToAct,
  type WinningLine,
  winningLines,
} from './env/position.ts';
export { formatRecord, type GameRecord, parseRecord } from './env/record.ts';
export { type PieceAttributes, pieceAttributes, type Rules } from './env/rules.ts';
export type { Prediction } from './mcts/prediction.ts';
export type { Bot, BotOptions, Hint, Level, MoveOptions, ReviewedMistake } from './play/bot-types.ts';
export { loadBot, predict } from './web/bot/load.ts';
