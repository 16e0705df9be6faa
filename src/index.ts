// The library's public surface. What is here must keep working in every later release.
export { encode } from './env/encoding.ts';
export { InputError } from './env/errors.ts';
export type { Prediction } from './env/evaluator.ts';
export { actionName, formatPosition, parseAction, parsePosition } from './env/notation.ts';
export {
  emptyPosition,
  legalActions,
  legalMask,
  outcome,
  type Position,
  play,
  type Seat,
  safeActions,
  sideToAct,
} from './env/position.ts';
export { createRandom, type Random } from './env/random.ts';
export { formatRecord, type GameRecord, parseRecord } from './env/record.ts';
export type { Rules } from './env/rules.ts';
export type { Value } from './env/suite.ts';
export { canonical } from './env/symmetry.ts';
export type { Accuracy } from './eval/accuracy.ts';
export type { MatchResult } from './eval/arena.ts';
export { type AccuracyOptions, type ArenaOptions, accuracy, arena } from './eval/library.ts';
export { predict } from './model/evaluators.ts';
export type { Model, ModelInfo } from './model/model.ts';
export { type ExportFormat, type ExportOptions, exportModel } from './node/export.ts';
export { loadModel, shippedModel } from './node/models.ts';
export { loadPlayer, type PlayerOptions } from './node/player-spec.ts';
export { solve } from './node/solving.ts';
export type { Player } from './players/player.ts';
export type { Solution, SolveOptions } from './solver/solver.ts';
export type { TrainEvent } from './train/events.ts';
export { train } from './train/library.ts';
export type { Metrics } from './train/metrics.ts';
export type { ConfigInput } from './train/schema.ts';
export type { TrainOptions, TrainResult } from './train/train.ts';
