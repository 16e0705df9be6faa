/** Each folder of src imports only from those before it. */
const FOLDERS =
  'base env solver mcts model methods players play figures node device store eval config train queue report sweep web cli'.split(
    ' ',
  );
const inAny = (folders) => `^src/(${folders.join('|')})/`;
const inBrowsers = inAny([...FOLDERS.slice(0, FOLDERS.indexOf('node')), 'web', 'report/page']);

const rules = [
  ...FOLDERS.slice(0, -1).map((folder, index) => ({
    name: `order-of-${folder}`,
    from: { path: inAny([folder]) },
    to: { path: inAny(FOLDERS.slice(index + 1)) },
  })),
  { name: 'known-folders-only', from: { path: '^src/[^/]+/', pathNot: inAny(FOLDERS) }, to: {} },
  { name: 'no-node-in-browsers', from: { path: inBrowsers }, to: { dependencyTypes: ['core'] } },
  {
    name: 'learning-and-net-players-never-reach-the-solver',
    from: {
      path: [
        '^src/(mcts|model|methods|device)/',
        '^src/players/(search|custom-evaluator)',
        '^src/eval/accuracy/batched-moves',
        '^src/train/(self-play|game|self-play-jobs|learner|replay)',
      ],
    },
    to: { path: ['^src/solver/', '^src/store/book'], reachable: true },
  },
  { name: 'no-circles', from: {}, to: { circular: true } },
  { name: 'every-import-resolves', from: {}, to: { couldNotResolve: true, path: '^[.]' } },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
  },
};
