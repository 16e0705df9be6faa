// The keys under `search` in a config, which are also the settings of one player.

import { flag, oneOf, real, whole } from '../base/key-types.ts';

export const SEARCH_KEYS = {
  method: oneOf(['auto', 'puct', 'questions'], "The network's own search, PUCT, or the search by questions"),
  simulations: whole(2, 10_000, 25, 'New simulations at each root of a self-play game; `gnn` tries this many turns'),
  evaluations: whole(0, 10_000, 0, 'They stop sooner once this many have needed an evaluation; 0 for no limit'),
  exploration: real(0, 100, 1.5, 'The constant c of PUCT'),
  pruneUnsafe: flag(true, 'Take wins at once, and leave out unsafe actions'),
  proofs: flag(true, 'Back up proven wins, draws and losses'),
  transpositions: flag(false, 'In self-play, let positions with the same future share a node'),
  backup: oneOf(['best', 'mean'], "A node's value follows its best children, or their mean by visits"),
};
