import { wrongArgument } from '../base/errors.ts';
import type { Random } from '../base/random.ts';
import type { Position } from '../env/position.ts';

export interface Player {
  /** The action to take in an unfinished position. Positions come in any order; all chance comes from `random`. */
  act(position: Position, random: Random): number | Promise<number>;
  /** Frees what the player holds, such as a process. */
  close?(): void | Promise<void>;
}

export function requirePlayer(player: Player): Player {
  if (typeof player?.act === 'function') return player;
  throw wrongArgument(player, 'a spec or an object with `act`', 'a model plays by its path, as "net:200:PATH"');
}
