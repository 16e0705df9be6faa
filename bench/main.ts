// npm run bench [-- NAME...]. Run it on an idle machine; the ratios within one run are what counts.
const BENCHMARKS: Readonly<Record<string, () => Promise<void>>> = {
  gnn: async () => (await import('./gnn.ts')).benchGnn(),
  turns: async () => (await import('./turns.ts')).benchTurns(),
  'self-play': async () => (await import('./self-play.ts')).benchSelfPlay(),
  cores: async () => (await import('./cores.ts')).benchCores(),
  device: async () => (await import('./device.ts')).benchDevice(),
  agreement: async () => (await import('./agreement.ts')).benchAgreement(),
  queue: async () => (await import('./queue.ts')).benchQueue(),
  levels: async () => (await import('./levels.ts')).benchLevels(),
  solver: async () => (await import('./solver.ts')).benchSolver(),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`unknown benchmark "${unknown}"; there are ${Object.keys(BENCHMARKS).join(', ')}`);
  process.exit(2);
}
for (const name of names) {
  await BENCHMARKS[name]();
  console.log();
}
