import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parsePosition } from '../../src/env/notation.ts';
import { isOver, legalActions, play, sensibleActions } from '../../src/env/position.ts';
import { commandPlayer } from '../../src/eval/players/command-player.ts';
import { CLI, ROOT, runCli, scratch, startCli } from '../support/cli.ts';
import { findProgram, needs } from '../support/needs.ts';
import { safePosition } from '../support/positions.ts';

const TEXT = '.b5./..../..e./.f8. 7';
const POSITION = parsePosition(TEXT);

async function withProgram(command, use, moveTime = 60) {
  const player = commandPlayer(command, moveTime);
  try {
    return await use(player);
  } finally {
    await player.close();
  }
}

/** A killed process that nobody has collected yet is still listed, as a zombie. */
function isRunning(pid) {
  if (existsSync('/proc/self')) return /\) [^Z]/.test(spawnSync('cat', [`/proc/${pid}/stat`]).stdout.toString());
  return spawnSync('ps', ['-p', pid]).status === 0;
}

test('the last field is the answer, blank lines are skipped, and one process serves every position', async () => {
  const counter = 'n=16; while read line; do printf "\\r\\n%s\\t%s\\r\\n" "$line" $n; n=$((n + 3)); done';
  const answers = await withProgram(counter, async (player) => [
    await player.act(POSITION),
    await player.act(POSITION),
  ]);
  expect(answers).toEqual([16, 19]);
});

test.each([
  ['read line; exit 3', /exited with code 3 before it answered/],
  ['read line; kill -s TERM $$', /was killed by SIGTERM/],
  ['read line; echo 17', /illegal answer "17" \(that cell is taken\)/],
  ['read line; echo a1', /illegal answer "a1" \(the last field must be an action number/],
  ['read line; printf "16\\n16\\n"; cat', /wrote the extra line "16"/],
  ['read line; echo 16; sleep 60', /no answer within 0.2 s/],
  [
    'echo Agent version 16; while read line; do echo 19; done',
    /"Agent version 16", which is not its answer.*standard e/,
  ],
  ['echo Agent version 16; read line; exit 1', /"Agent version 16", which is not its answer/],
  ['while read line; do echo depth 16; sleep 0.1; echo move 19; done', /"depth 16", which is not its answer/],
  ['read line; echo 16; while read line; do echo depth 16; echo 19; done', /"depth 16", which is not its answer/],
  ['echo Ready; cat', /illegal answer "Ready".*standard error/],
  ['read line; printf "%070000d" 0; cat', /a line longer than/],
])('the fault of %j is reported with the position', async (command, message) => {
  const twice = (player) => player.act(POSITION).then(() => player.act(POSITION));
  const error = await withProgram(command, twice, command.includes('sleep 60') ? 0.2 : 60).catch((caught) => caught);
  expect(error.message).toMatch(message);
  expect(error.message).toContain(`in position "${TEXT}"`);
});

test('a program may answer in words', async () => {
  const wordy = 'while read line; do echo "eval 0.$$, best move 16"; done; echo bye';
  const thrice = async (player) => [await player.act(POSITION), await player.act(POSITION), await player.act(POSITION)];
  expect(await withProgram(wordy, thrice)).toEqual([16, 16, 16]);
});

test('after a fault the program is started again', () =>
  withProgram('read line; echo 16; read line; exit 3', async (player) => {
    for (const _ of [1, 2]) {
      expect(await player.act(POSITION)).toBe(16);
      await expect(player.act(POSITION)).rejects.toMatchObject({ kind: 'crash' });
    }
  }));

test("a crash shows the program's standard error and exits with 1; a missing program is bad input", async () => {
  const crash = await runCli(['arena', 'safe', 'cmd:printf "out of %s\\n" cheese >&2; exit 1', '--workers', '1']);
  expect(crash).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/out of cheese\n.*in position/) });
  const missing = await runCli(['move', 'cmd:./no-such-agent', TEXT]);
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('could not start') });
});

test('closing ends a program that ignores the end of its input, and its children', async () => {
  const file = join(scratch(), 'pids');
  await withProgram(`sleep 60 & echo $$ $! > "${file}"; echo 16; wait`, (player) => player.act(POSITION));
  const pids = readFileSync(file, 'utf8').trim().split(' ');
  await expect.poll(() => pids.map(isRunning), { timeout: 20_000 }).toEqual([false, false]);
});

/** A command that starts a child in a session of its own, says its pid, and then does `next`. */
function withDetachedChild(next) {
  const child = "require('child_process').spawn('sleep', ['60'], { detached: true, stdio: 'ignore' })";
  return `cmd:"${process.execPath}" -e "console.error('started', String(${child}.pid)); ${next}"`;
}

test.runIf(process.platform === 'linux')(
  'a child with its own group is ended after its parent has crashed',
  async () => {
    const { stderr } = await runCli(['move', withDetachedChild('process.exit(1)'), TEXT]);
    const [, pid] = /started (\d+)/.exec(stderr);
    await expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false);
  },
);

test('a child with its own group is ended when the command is killed', async () => {
  const run = startCli(['move', withDetachedChild(''), TEXT]);
  const [, pid] = await run.seen(/started (\d+)\n/);
  expect(isRunning(pid)).toBe(true);
  run.child.kill('SIGKILL');
  await expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false);
});

test.each(['SIGINT', 'SIGKILL'])('%s to the command leaves no program behind', async (signal) => {
  const run = startCli(['accuracy', 'cmd:sleep 60 & echo started $$ $! >&2; wait', '--workers', '1']);
  const pids = (await run.seen(/started (\d+) (\d+)\n/)).slice(1);
  expect(pids.map(isRunning)).toEqual([true, true]);
  run.child.kill(signal);
  await expect.poll(() => pids.map(isRunning), { timeout: 20_000 }).toEqual([false, false]);
});

test('our own move command is a cmd: player, and takes the rules from it', async () => {
  const spec = `cmd:${CLI.map((part) => `"${part}"`).join(' ')} move minimax:1`;
  const square = '13../5.../..../.... 7';
  expect((await runCli(['move', spec, square, '--rules', 'advanced'])).stdout).toBe(`${square}\t21\n`);
  const { stdout } = await runCli(['arena', spec, 'random', '--games', '20', '--workers', '2', '--json']);
  expect(JSON.parse(stdout).interval[0]).toBeGreaterThan(0.5);
});

const GUESSES = {
  python: '    import random; return random.randrange(16), random.randrange(16)\n',
  java: '    if (hand < 16) return new Move((int) (16 * Math.random()), (int) (16 * Math.random()));\n',
};

describe.each([
  ['python3', 'agent.py', /^ {4}cells = \[None\]/m, '    if hand is not None: return 15, 9\n', GUESSES.python],
  ['java', 'Agent.java', /^ {4}int\[\] cells =/m, '    if (hand != NONE) return new Move(15, 9);\n', GUESSES.java],
])('the %s adapter', (program, file, agentBody, ownAgent, guesser) => {
  const found = needs(program, findProgram(program));
  const path = join(ROOT, 'examples', file);

  test.runIf(found).each(['standard', 'advanced'])('plays sensibly in any order under the %s rules', (rules) =>
    withProgram(`${program} "${path}"`, async (player) => {
      for (let seed = 0; seed < 200; seed++) {
        let position = safePosition(rules, (seed * 7) % 27, seed);
        // Some of these gifts win at once.
        if (position.hand < 0 && seed % 2) position = play(position, legalActions(position)[0]);
        expect(sensibleActions(position)).toContain(await player.act(position));
      }
    }),
  );

  test.runIf(found)('asks a guessing agent again until its move is legal', () => {
    const edited = join(scratch(), file);
    writeFileSync(edited, readFileSync(path, 'utf8').replace(agentBody, `${guesser}$&`));
    return withProgram(`${program} "${edited}"`, async (player) => {
      for (let seed = 0; seed < 20; seed++) {
        for (let position = safePosition('standard', 20, seed); !isOver(position); ) {
          const action = await player.act(position);
          expect(legalActions(position)).toContain(action);
          position = play(position, action);
        }
      }
    });
  });

  test.runIf(found)("keeps an agent's give for the board it was meant for, and for no other", () => {
    const edited = join(scratch(), file);
    writeFileSync(edited, readFileSync(path, 'utf8').replace(agentBody, `${ownAgent}$&`));
    return withProgram(`${program} "${edited}"`, async (player) => {
      expect(await player.act(POSITION)).toBe(31);
      expect(await player.act(parsePosition('..../..../..../.... -'))).toBe(0);
      expect(await player.act(play(POSITION, 31))).toBe(9);
    });
  });
});
