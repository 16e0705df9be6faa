// A real redis-server on loopback. The benchmark uses it too, so it is typed and free of vitest.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';

export const HOST = '127.0.0.1';
/** With characters that a URL must encode. */
export const PASSWORD = 'hunter2/#secret';

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export class RedisServer {
  readonly url: string;
  /** For looking at the server from outside. */
  readonly client: Redis;
  readonly #folder = mkdtempSync(join(tmpdir(), 'quarto-zero-redis-'));
  #process: ChildProcess | undefined;

  private constructor(
    readonly port: number,
    private readonly settings: readonly string[],
  ) {
    this.url = `redis://:${encodeURIComponent(PASSWORD)}@${HOST}:${port}`;
    this.client = new Redis(this.url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => 50 });
    this.client.on('error', () => {});
  }

  static async start(...settings: readonly string[]): Promise<RedisServer> {
    const server = new RedisServer(await freePort(), settings);
    await server.resume();
    return server;
  }

  /** Starts the server on its port, with what it last saved. */
  resume(): Promise<void> {
    const own = { bind: HOST, port: String(this.port), requirepass: PASSWORD, dir: this.#folder, save: '' };
    const flags = Object.entries(own).flatMap(([name, value]) => [`--${name}`, value]);
    const child = spawn('redis-server', [...flags, ...this.settings], { stdio: ['ignore', 'pipe', 'inherit'] });
    this.#process = child;
    let output = '';
    return new Promise((resolve, reject) => {
      child.stdout.on('data', (text) => {
        output += text;
        if (output.includes('Ready to accept connections')) resolve();
      });
      child.on('error', reject).on('exit', () => reject(new Error(`redis-server ended:\n${output}`)));
    });
  }

  async kill(): Promise<void> {
    if (this.#process?.kill('SIGKILL')) await once(this.#process, 'exit');
  }

  /** A figure from INFO. */
  async figure(name: string): Promise<number> {
    return Number(new RegExp(`^${name}:([\\d.]+)`, 'm').exec(await this.client.info())?.[1]);
  }

  async stop(): Promise<void> {
    this.client.disconnect();
    await this.kill();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
