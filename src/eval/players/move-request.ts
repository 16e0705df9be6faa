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
  /** A player's first move also pays for its start, such as that of a program. */
  readonly isFirst?: boolean;
}

export type Mover = (request: MoveRequest) => Promise<TimedMove>;

/** `move` and `accuracy` both ask this way, so one repeats the answers of the other. */
export function nthMoveRequest(position: Position, seed: number, index: number): MoveRequest {
  return { position, seed: `${seed}/position/${index}` };
}

const started = new WeakSet<Player>();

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
    const isFirst = !started.has(player);
    started.add(player);
    return { action, milliseconds, isFirst };
  };
}
