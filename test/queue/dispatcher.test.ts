// Trainers and workers in this process, and a real server.
import { inspect } from 'node:util';
import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { createRandom } from '../../src/base/random.ts';
import { loadConfig } from '../../src/config/load.ts';
import { fullGame } from '../../src/env/rules.ts';
import { initialWeights } from '../../src/model/network.ts';
import { Pool } from '../../src/node/pool.ts';
import { parseAddress } from '../../src/queue/address.ts';
import { Connection } from '../../src/queue/connection.ts';
import { QueueDispatcher } from '../../src/queue/dispatcher.ts';
import { encodeReply, QUEUE_NAME } from '../../src/queue/protocol.ts';
import { sendReply } from '../../src/queue/replies.ts';
import { QueueWorker } from '../../src/queue/worker.ts';
import { PLAY_JOB } from '../../src/train/self-play.ts';
import { localDispatcher, SelfPlayJobs } from '../../src/train/self-play-jobs.ts';
import { RedisServer } from '../support/redis.ts';
import { hasRedis, until } from './parts.ts';

const JOBS = 6;
const { config } = loadConfig({
  network: { width: 32 },
  search: { simulations: 2 },
  selfPlay: { games: 2 * JOBS, gamesPerJob: 2, minOpening: 16 },
});
const WAITING = `quarto-zero:${QUEUE_NAME}:wait`;
const pool = new Pool(1);
let server: RedisServer;
let said = [];
let cleanUps = [];

function jobsOf(weightsSeed, iteration = 1) {
  const weights = initialWeights(config.network, createRandom(weightsSeed));
  return new SelfPlayJobs(config, iteration, { network: config.network, condition: fullGame('standard'), weights });
}

async function expectLocalGames(jobs) {
  const local = new SelfPlayJobs(config, jobs.iteration, jobs.snapshot);
  await localDispatcher(pool).play(local);
  expect(jobs.collect()).toEqual(local.collect());
}

async function startTrainer(out = '.', url = server.url) {
  const trainer = await QueueDispatcher.open(url, { name: 'run', out }, (line) => said.push(line));
  cleanUps.push(() => trainer.close());
  return trainer;
}

/** `beforeJob` gets the number of each job that the worker starts. */
async function startWorker(beforeJob = (_) => {}) {
  const log = (line) => said.push(line);
  const connection = await Connection.open(parseAddress(server.url), 'worker', log);
  let jobs = 0;
  async function run(task, input) {
    await beforeJob(++jobs);
    return pool.run(task, input);
  }
  const worker = new QueueWorker(connection, { workers: 1, run }, log);
  const stopping = new AbortController();
  const served = worker.serve(stopping.signal).finally(() => connection.close());
  function stop() {
    stopping.abort();
    return served;
  }
  cleanUps.push(() => stop().catch(() => {}));
  return { worker, served, stop };
}

const hear = (pattern) => until(() => said.some((line) => pattern.test(line)));
const iterationKeys = async () => (await server.client.keys('*')).filter((key) => /[0-9a-f]{32}/.test(key));

describe.runIf(hasRedis)('a queue', () => {
  beforeEach(async () => {
    server = await RedisServer.start();
    said = [];
    cleanUps = [];
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
    await server.stop();
    expect(said.join('\n')).not.toContain('hunter2');
  });
  afterAll(() => pool.close());

  test('gives the games that threads give, and each worker fetches the weights once an iteration', async () => {
    const trainer = await startTrainer();
    const workers = [await startWorker(), await startWorker()];
    for (const jobs of [jobsOf(1, 1), jobsOf(2, 2)]) {
      const before = await server.figure('total_net_output_bytes');
      await trainer.play(jobs);
      const sent = (await server.figure('total_net_output_bytes')) - before;
      expect(sent).toBeLessThan((workers.length + 0.9) * jobs.snapshot.weights.byteLength);
      await expectLocalGames(jobs);
    }
  });

  test('plays the games of a network that TF.js runs', async () => {
    const { config: zero } = loadConfig({ network: { type: 'relational', depth: 1 }, selfPlay: config.selfPlay });
    const weights = initialWeights(zero.network, createRandom(1));
    const [queued, local] = [0, 0].map(
      () => new SelfPlayJobs(zero, 1, { network: zero.network, condition: fullGame('standard'), weights }),
    );
    const trainer = await startTrainer();
    await startWorker();
    await trainer.play(queued);
    await localDispatcher(pool).play(local);
    expect(queued.collect().samples.length).toBeGreaterThan(0);
    expect(queued.collect()).toEqual(local.collect());
  });

  test('keeps apart two runs with one name, whether or not their weights are equal', async () => {
    const rounds = [jobsOf(1), jobsOf(2), jobsOf(1)];
    const trainers = await Promise.all(['a', 'b', 'c'].map((out) => startTrainer(out)));
    const played = Promise.all(trainers.map((trainer, index) => trainer.play(rounds[index])));
    await until(async () => (await server.client.llen(WAITING)) === 3 * JOBS);
    await startWorker();
    await played;
    for (const jobs of rounds) await expectLocalGames(jobs);
  });

  test('says when there are no workers, and waits without piling up jobs', async () => {
    const jobs = jobsOf(1);
    const played = (await startTrainer()).play(jobs);
    await hear(/^no workers .* on redis:\/\/127\.0\.0\.1:\d+;/);
    await until(async () => /duplicated/.test(await server.client.xrange(WAITING.replace('wait', 'events'), '-', '+')));
    expect(await server.client.llen(WAITING)).toBe(JOBS);
    await startWorker();
    await played;
    await expectLocalGames(jobs);
  });

  test.each([
    ['the same', 1],
    ['other', 2],
  ])('a restarted trainer with %s weights gets only games of its own weights', async (_, weightsSeed) => {
    const first = await startTrainer();
    const abandoned = first.play(jobsOf(1)).catch(() => {});
    await until(async () => (await server.client.llen(WAITING)) === JOBS);
    await first.close();
    await abandoned;
    const { worker, stop } = await startWorker();
    await until(() => worker.games === 2 * JOBS);
    for (const key of await server.client.keys('quarto-zero:[br]*')) {
      expect(await server.client.ttl(key)).toBeGreaterThan(0);
    }
    // With the same weights, the finished games are all there.
    if (weightsSeed === 1) await stop();
    const jobs = jobsOf(weightsSeed);
    await (await startTrainer()).play(jobs);
    await expectLocalGames(jobs);
  });

  test('a restarted trainer posts no job that was finished, before its end or after', async () => {
    const [first, begun] = [await startTrainer(), jobsOf(1)];
    const abandoned = first.play(begun).catch(() => {});
    const { worker, stop } = await startWorker(async (job) => {
      if (job < 3) return;
      await until(() => begun.pending().length < JOBS);
      await first.close();
    });
    await until(() => worker.games === 2 * JOBS);
    await Promise.all([abandoned, stop()]);
    const jobs = jobsOf(1);
    await (await startTrainer()).play(jobs);
    expect(await server.client.llen(WAITING)).toBe(0);
    await expectLocalGames(jobs);
  });

  test('every key expires, those of a trainer that is killed too', async () => {
    async function lastingKeys() {
      const keys = await server.client.keys('*');
      const lives = await Promise.all(keys.map((key) => server.client.ttl(key)));
      return keys.filter((_, index) => lives[index] === -1);
    }
    const trainer = await startTrainer();
    const played = trainer.play(jobsOf(1));
    await hear(/^no workers/);
    expect(await lastingKeys()).toEqual([]);
    const { stop } = await startWorker();
    await played;
    await trainer.close();
    await stop();
    expect(await lastingKeys()).toEqual([]);
  });

  test.each(['with', 'without'])('outlasts a server that restarts %s its data', async (kept) => {
    const jobs = jobsOf(1);
    await startWorker(async (job) => {
      if (job !== 3) return;
      if (kept === 'with') await server.client.save();
      await server.kill();
      await hear(/cannot reach the server/);
      await server.resume();
    });
    await (await startTrainer()).play(jobs);
    await expectLocalGames(jobs);
    await hear(/is back/);
  });

  test('drops malformed, stale and repeated results', async () => {
    const [jobs, earlier] = [jobsOf(1, 2), jobsOf(1, 1)];
    const played = (await startTrainer()).play(jobs);
    await until(async () => (await server.client.llen(WAITING)) === JOBS);
    const id = (await server.client.keys('*:input:*'))[0].split(':').at(-1);
    const [stale, real] = await Promise.all([earlier, jobs].map((of) => pool.run(PLAY_JOB, of.inputFor(of.jobs[0]))));
    const cut = encodeReply(real).subarray(0, -48);
    for (const message of ['', 'junk', 'null\n', cut, ...[stale, real, real].map(encodeReply)]) {
      await sendReply(server.client, id, message);
    }
    await until(() => jobs.pending().length < JOBS);
    expect(jobs.pending()).toEqual(jobs.jobs.slice(1));
    await startWorker();
    await played;
    await expectLocalGames(jobs);
  });

  test('a job that loses its lock is played twice and counted once', async () => {
    const jobs = jobsOf(1);
    const { worker } = await startWorker(async (job) => {
      if (job !== 1) return;
      await until(async () => worker.games >= 2 * (JOBS - 1) && (await server.client.keys('*:lock')).length === 1);
      await server.client.del(await server.client.keys('*:lock'));
      await until(() => jobs.pending().length === 0);
    });
    await (await startTrainer()).play(jobs);
    await until(() => worker.games > 2 * JOBS);
    await expectLocalGames(jobs);
  });

  test('reports a job that fails, and has it played again', async () => {
    const jobs = jobsOf(1);
    await startWorker((job) => {
      if (job === 2) throw new Error('out of memory');
    });
    await (await startTrainer()).play(jobs);
    expect(said.join('\n')).toMatch(/a job failed on .*: out of memory; the job will be retried/);
    await expectLocalGames(jobs);
  });

  test('gives up on jobs that always fail, with their reason', async () => {
    await startWorker(() => {
      throw new Error('out of memory');
    });
    await expect((await startTrainer()).play(jobsOf(1))).rejects.toThrow(/out of memory\. Jobs failed 5 times/);
  });

  test('carries weights past the limit that the server sets for subscribed connections', async () => {
    await server.client.config('SET', 'client-output-buffer-limit', 'pubsub 1mb 1mb 1');
    const network = { ...config.network, width: 256 };
    const weights = initialWeights(network, createRandom(1));
    const jobs = new SelfPlayJobs(config, 1, { network, condition: fullGame('standard'), weights });
    expect(weights.byteLength).toBeGreaterThan(3e6);
    await startWorker();
    await (await startTrainer()).play(jobs);
    await expectLocalGames(jobs);
  });

  test("the server's memory levels off, and nothing of an iteration stays", async () => {
    const trainer = await startTrainer();
    await startWorker();
    const used = [];
    for (let iteration = 1; iteration <= 50; iteration++) {
      await trainer.play(jobsOf(1, iteration));
      if (iteration % 25 !== 0) continue;
      await until(async () => (await iterationKeys()).length === 0);
      const keys = await server.client.keys('*');
      const sizes = await Promise.all(keys.map((key) => server.client.memory('USAGE', key, 'SAMPLES', 0)));
      used.push(sizes.reduce((total, size) => total + size, 0));
    }
    expect(Math.max(...used)).toBeLessThan(30_000);
  });

  test('turns away a worker of another version than the trainer', async () => {
    const other = server.client.duplicate();
    cleanUps.push(() => other.disconnect());
    await other.subscribe('quarto-zero:0:trainer:9.9.9-p7:20');
    await expect((await startWorker()).served).rejects.toThrow(/turned away: .* version 9\.9\.9-p7, and this worker/);
  });

  test.each([
    [(url) => url.replace('secret', 'wrong'), /password is wrong/],
    [(url) => url.replace(/:[^/]*@/, ''), /needs a password/],
    [(url) => `${url}/99`, /DB index is out of range/],
  ])('a refusal by the server is bad input, and shows no password (%#)', async (spoil, message) => {
    for (const role of ['trainer', 'worker']) {
      const error = await Connection.open(parseAddress(spoil(server.url)), role, () => {}).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toMatch(message);
      expect(inspect(error, { depth: 9 })).not.toContain('hunter2');
    }
  });

  test('a password that changes ends the wait', async () => {
    const played = (await startTrainer()).play(jobsOf(1));
    const ended = expect(played).rejects.toThrow(/password is wrong/);
    await server.client.config('SET', 'requirepass', 'another');
    await server.client.client('KILL', 'USER', 'default');
    await ended;
  });

  test('refuses a server that may evict jobs', async () => {
    await server.client.config('SET', 'maxmemory-policy', 'allkeys-lru');
    await expect(startTrainer()).rejects.toThrow(/maxmemory-policy is allkeys-lru.*set it to noeviction/);
  });

  test('says when the server is full, and goes on once it has room', async () => {
    const jobs = jobsOf(1);
    await server.client.config('SET', 'maxmemory', '1');
    const played = (await startTrainer()).play(jobs);
    await hear(/OOM/);
    await server.client.config('SET', 'maxmemory', '0');
    await startWorker();
    await played;
    await expectLocalGames(jobs);
  });

  test('with no server at the start, a trainer fails and a worker waits', async () => {
    await server.kill();
    await expect(startTrainer()).rejects.toThrow(/cannot reach the server at redis:.*ECONNREFUSED/);
    const started = startWorker();
    await hear(/cannot reach the server .* waiting/);
    await server.resume();
    await started;
  });
});
