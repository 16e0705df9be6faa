import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { findProgram, needs } from './needs.ts';

// The shell is the same engine without a browser's windows, and opens a page much sooner.
const PROGRAMS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const executablePath = process.env.QUARTO_CHROMIUM ?? findProgram(...PROGRAMS);
export const hasChromium = needs('Chromium', executablePath);

let launching = null;
afterAll(async () => (await launching)?.close());

/** A page with fresh storage. Its test fails on an uncaught error, or on a request to any other origin. */
export async function openPage(url, options = {}) {
  launching ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  const context = await (await launching).newContext({ reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(90_000);
  const faults = [];
  context.on('weberror', (fault) => faults.push(fault.error().stack));
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`request to ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const servers = [];
afterAll(() => {
  for (const server of servers) server.close();
});

/**
 * A plain file server that knows nothing of the product. Returns the folder's URL, which has a sub-path. Like some
 * hosts, it also shows the page at that URL without its last slash, and lets browsers cache all but the page.
 */
export async function serveFolder(folder) {
  const prefix = '/some/sub%20path';
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const name = pathname.slice(prefix.length + 1) || 'index.html';
    const body = pathname.startsWith(prefix) && (await readFile(join(folder, name)).catch(() => undefined));
    const caching = body && name !== 'index.html' ? 'max-age=3600' : 'no-cache';
    response.writeHead(body ? 200 : 404, {
      'content-type': TYPES[extname(name)] ?? 'text/plain',
      'cache-control': caching,
    });
    response.end(body || '');
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}${prefix}/`;
}

/** The text in an SVG file, which the browser's parser of XML must accept. */
export function wordsInSvg(page, source) {
  return page.evaluate((xml) => {
    const drawing = new DOMParser().parseFromString(xml, 'image/svg+xml');
    if (!(drawing.documentElement instanceof SVGElement) || drawing.querySelector('parsererror'))
      throw new Error(`this is not SVG: ${xml.slice(0, 200)}`);
    return [...drawing.querySelectorAll('text')].map((each) => each.textContent);
  }, source);
}

/** Clicks a figure's link, and reads what that downloads. */
export async function savedFigure(page, index) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByText('Save as SVG').nth(index).click(),
  ]);
  const source = await text(await download.createReadStream());
  return { name: download.suggestedFilename(), words: await wordsInSvg(page, source) };
}
