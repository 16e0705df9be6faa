// Prints data/champion-games.txt: npx tsx scripts/make-demonstrations.ts
import { formatRecord, positionsOf } from '../src/env/record.ts';
import { arena } from '../src/eval/library.ts';

const OPENING = 13;

const { records } = await arena('champion', 'champion', { games: 1000, opening: OPENING, seed: 3 });
// A record starts after its random opening, so that every action in it is the champion's.
for (const record of records) {
  console.log(formatRecord({ start: positionsOf(record)[OPENING], actions: record.actions.slice(OPENING) }));
}
