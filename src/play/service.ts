import { createRandom } from '../base/random.ts';
import type { Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import type { Value } from '../env/suite.ts';
import type { Prediction } from '../mcts/prediction.ts';
import { type BuiltInSpec, builtInPlayer, type PlayerResources } from '../players/built-in.ts';
import { predictWith } from '../players/search.ts';
import { type Explanation, explain } from './explanation.ts';
import { type GamesRead, readGames } from './game-text.ts';
import { makePuzzle, type Puzzle, type PuzzleRequest } from './puzzles.ts';

/** Work that is too slow for a main thread, as plain data. */
export type WorkRequest =
  | { readonly kind: 'move'; readonly position: Position; readonly spec: BuiltInSpec; readonly seed: number }
  | { readonly kind: 'value' | 'predict'; readonly position: Position }
  | { readonly kind: 'explain'; readonly position: Position; readonly action: number }
  | { readonly kind: 'puzzle'; readonly request: PuzzleRequest }
  | { readonly kind: 'read'; readonly request: { readonly text: string; readonly rules: Rules } };

export interface WorkResults {
  readonly move: number;
  readonly value: Value;
  readonly predict: Prediction;
  readonly explain: Explanation;
  readonly puzzle: Puzzle;
  readonly read: GamesRead;
}

export type WorkResult = WorkResults[keyof WorkResults];

export async function answer(request: WorkRequest, resources: PlayerResources): Promise<WorkResult> {
  switch (request.kind) {
    case 'move':
      return (await builtInPlayer(request.spec, resources)).act(request.position, createRandom(request.seed));
    case 'value':
      return (await resources.solver()).value(request.position);
    case 'predict':
      return predictWith(await resources.evaluator(), request.position);
    case 'explain':
      return explain(await resources.solver(), request.position, request.action);
    case 'read':
      return readGames(request.request.text, request.request.rules);
    case 'puzzle':
      return makePuzzle(await resources.solver(), request.request);
  }
}
