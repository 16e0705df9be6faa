import { messageOf } from '../../base/errors.ts';
import { createRandom } from '../../base/random.ts';
import { formatPosition } from '../../env/notation.ts';
import { type Position, play } from '../../env/position.ts';
import type { Player } from '../../players/player.ts';

/** The seed travels with the position, so that the answer does not depend on which thread is asked, or when. */
export interface MoveRequest {
  readonly position: Position;
  readonly seed: string;
}

export interface TimedMove {
  readonly action: number;
  readonly milliseconds: number;
}

export type Mover = (request: MoveRequest) => Promise<TimedMove>;

/** `move` and `accuracy` both ask this way, so one repeats the answers of the other. */
export function nthMoveRequest(position: Position, seed: number, index: number): MoveRequest {
  return { position, seed: `${seed}/position/${index}` };
}

export function moverOf(player: Player): Mover {
  return async ({ position, seed }) => {
    const random = createRandom(seed);
    const start = performance.now();
    const action = await player.act(position, random);
    const milliseconds = performance.now() - start;
    try {
      play(position, action);
    } catch (error) {
      const where = `in position "${formatPosition(position)}"`;
      throw new Error(`a player took the illegal action ${action} (${messageOf(error)}) ${where}`);
    }
    return { action, milliseconds };
  };
}
