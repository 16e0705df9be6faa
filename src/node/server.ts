import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { InputError } from '../base/errors.ts';
import { type Files, reasonOf } from './files.ts';

const LOOPBACK = '127.0.0.1';
/** A browser's storage belongs to one port, so a fixed port lets it find the last game again. */
export const USUAL_PORT = 4416;

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.json': 'application/json',
};

function answer(files: Files, { method, url = '/' }: IncomingMessage, response: ServerResponse): void {
  const name = url.split('?', 1)[0].slice(1) || 'index.html';
  if (method !== 'GET' && method !== 'HEAD') response.writeHead(405, { allow: 'GET, HEAD' }).end();
  else if (!Object.hasOwn(files, name)) response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found\n');
  else {
    const type = TYPES[extname(name)] ?? 'application/octet-stream';
    response.writeHead(200, { 'content-type': type, 'cache-control': 'no-cache', 'x-content-type-options': 'nosniff' });
    response.end(files[name]);
  }
}

/** Serves these files from memory, so that no request reaches the disk. Without a port, it finds a free one. */
export async function serveFiles(files: Files, port?: number): Promise<{ server: Server; url: string }> {
  const server = createServer((request, response) => answer(files, request, response));
  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), 'listening');
  } catch (error) {
    if (port === undefined) return serveFiles(files, 0);
    const reason = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'it is in use' : reasonOf(error);
    throw new InputError(`cannot serve on port ${port}: ${reason}. Choose another with --port`);
  }
  return { server, url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/` };
}
