// The library's public surface. What is here must keep working in every later release.

export { InputError } from './base/errors.ts';
export { createRandom, type Random } from './base/random.ts';
export type { ConfigInput } from './config/schema.ts';
export { predict } from './device/evaluators.ts';
export { encode } from './env/encoding.ts';
export { actionName, describePiece, formatPosition, parseAction, parsePosition } from './env/notation.ts';
export {
  emptyPosition,
  isGive,
  isOver,
  legalActions,
  legalMask,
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
export { type Forfeit, formatRecord, type GameRecord, parseRecord } from './env/record.ts';
export { type PieceAttributes, pieceAttributes, type Rules } from './env/rules.ts';
export type { Value } from './env/suite.ts';
export { canonical, inverseSymmetry, mapAction, mapPosition, randomSymmetry, type Symmetry } from './env/symmetry.ts';
export type { Accuracy } from './eval/accuracy/accuracy.ts';
export { type Analysis, type AnalysisOptions, analyze } from './eval/accuracy/analysis.ts';
export { type AccuracyOptions, type ArenaOptions, accuracy, arena } from './eval/library.ts';
export type { MatchResult } from './eval/matches/arena.ts';
export { loadBot } from './eval/players/bot.ts';
export { type LibraryPlayer, loadPlayer, type SearchOptions, searchPlayer } from './eval/players/library-players.ts';
export { type ModelSearchOptions, search } from './eval/players/library-search.ts';
export type { PlayerOptions } from './eval/players/player-spec.ts';
export { solve } from './eval/solving.ts';
export type { Interval } from './eval/statistics.ts';
export { trainWithReport as train } from './library.ts';
export type { SearchEdge, SearchNode } from './mcts/own-rules.ts';
export type { Prediction } from './mcts/prediction.ts';
export type { Model, ModelInfo } from './model/model.ts';
export type { Bot, BotOptions, Hint, Level, MoveOptions, ReviewedMistake } from './play/bot-types.ts';
export type { CustomEvaluator } from './players/custom-evaluator.ts';
export type { Player } from './players/player.ts';
export type { SearchedAction, SearchResult } from './players/search-root.ts';
export type { Solution, SolveOptions } from './solver/solver.ts';
export { type ExportFormat, type ExportOptions, exportModel } from './store/export.ts';
export { loadModel, shippedModel } from './store/models.ts';
export type { Metrics } from './store/run-log.ts';
export type { TrainEvent } from './train/events.ts';
export type { TrainOptions, TrainResult } from './train/train.ts';
