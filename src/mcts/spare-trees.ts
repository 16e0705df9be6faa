// A tree's columns are large, so a thread keeps those of finished searches for the next ones.
import type { WinCondition } from '../env/rules.ts';
import type { Coroutine } from './coroutine.ts';
import { type SearchStrategy, Tree } from './tree.ts';

const MOST_SPARE_NODES = 1024;

const spare = new Map<string, Tree[]>();

/** Lends `use` a tree that starts at `state`. Strategies with one `name` must be the same; without one, no tree is kept. */
export function* withTree<Result>(
  {
    name,
    condition,
    strategy,
  }: { readonly name?: string; readonly condition: WinCondition; strategy(): SearchStrategy },
  state: Int32Array,
  use: (tree: Tree) => Coroutine<Result>,
): Coroutine<Result> {
  const key = `${name} ${condition.rules} ${condition.attributes}`;
  const trees = spare.get(key) ?? [];
  if (name !== undefined) spare.set(key, trees);
  const tree = trees.pop() ?? new Tree(condition, strategy());
  tree.start(state);
  tree.noise.fill(0);
  tree.noiseShare = 0;
  const result = yield* use(tree);
  // Trees never shrink, so many that had each met one large search would fill the memory.
  if (trees.length === 0 || tree.nodes.count <= MOST_SPARE_NODES) trees.push(tree);
  return result;
}
