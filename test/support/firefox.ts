// Playwright cannot drive the Firefox that Debian ships, and Puppeteer can. This gives a Puppeteer page the part of
// Playwright's interface that the page's main tests use, so that the same tests run in both browsers.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { openPage } from './browser.ts';
import { scratch } from './cli.ts';
import { findProgram, needs } from './needs.ts';

const executablePath = process.env.QUARTO_FIREFOX ?? findProgram('firefox-esr', 'firefox');
const PATIENCE = { timeout: 90_000, interval: 30 };
const downloads = scratch();

let launching = null;
afterAll(async () => (await launching)?.close());

function launch() {
  // Puppeteer's profile turns the background services off. With no names resolved, none that is left reaches a host.
  const extraPrefsFirefox = {
    'network.dns.disabled': true,
    'network.proxy.type': 0,
    'ui.prefersReducedMotion': 1,
    'browser.download.folderList': 2,
    'browser.download.dir': downloads,
    'browser.download.alwaysOpenPanel': false,
  };
  return puppeteer.launch({ browser: 'firefox', executablePath, extraPrefsFirefox, timeout: 120_000 });
}

function patternOf(wanted, exact) {
  if (typeof wanted !== 'string') return String(wanted);
  return `new RegExp(${exact ? "'^' + " : ''}RegExp.escape(${JSON.stringify(wanted)})${exact ? " + '$'" : ''})`;
}

/** `all` is a script that gives the matching elements. */
function locatorOf(tab, all) {
  const read = (use) => tab.evaluate(`(${use})(${all})`);
  const once = async (use) => (await vi.waitUntil(() => read(`([one]) => one && (${use})(one)`), PATIENCE))[0];
  async function click() {
    const { x, y } = await once((one) => {
      if (!one.checkVisibility() || one.ariaDisabled === 'true') return undefined;
      // The page may shift before the click arrives. One that misses does nothing, and is made again.
      const check = (event) => {
        window.wasHit = one.contains(event.target);
        if (window.wasHit) return;
        event.stopPropagation();
        event.preventDefault();
      };
      window.wasHit = false;
      addEventListener('click', check, { capture: true, once: true });
      one.scrollIntoView({ block: 'nearest' });
      const { x, y, width, height } = one.getBoundingClientRect();
      return [{ x: x + width / 2, y: y + height / 2 }];
    });
    await tab.mouse.click(x, y);
    if (!(await tab.evaluate('window.wasHit'))) await click();
  }
  return {
    click,
    check: click,
    press: (key) => once((one) => [one.focus()]).then(() => tab.keyboard.press(key)),
    first: () => locatorOf(tab, `${all}.slice(0, 1)`),
    count: () => read((found) => found.length),
    evaluateAll: read,
    allTextContents: () => read((found) => found.map((one) => one.textContent)),
    textContent: () => once((one) => [one.textContent]),
    getAttribute: (name) => once(`(one) => [one.getAttribute('${name}')]`),
    boundingBox: () => once((one) => [one.getBoundingClientRect().toJSON()]),
    scrollIntoViewIfNeeded: () => once((one) => [one.scrollIntoView({ block: 'nearest' })]),
    waitFor: () => once((one) => one.checkVisibility() && [true]),
    fill: (text) => once(`(one) => [(one.value = ${JSON.stringify(text)})]`),
  };
}

async function nextDownload() {
  const earlier = readdirSync(downloads);
  const isNew = (name) =>
    !earlier.includes(name) &&
    !name.endsWith('.part') &&
    statSync(join(downloads, name), { throwIfNoEntry: false })?.size;
  const name = await vi.waitUntil(() => readdirSync(downloads).find(isNew), PATIENCE);
  return { path: () => join(downloads, name) };
}

function asPlaywright(tab) {
  const where = (selector, test) =>
    locatorOf(tab, `[...document.querySelectorAll(${JSON.stringify(selector)})].filter((one) => ${test})`);
  const locator = (selector, { hasText = '' } = {}) => where(selector, `${patternOf(hasText)}.test(one.textContent)`);
  const byName = (selector, name, exact) =>
    where(
      selector,
      `one.checkVisibility() && ${patternOf(name, exact)}.test(one.ariaLabel ?? (one.labels[0] ?? one).textContent)`,
    );
  return {
    locator,
    getByRole: (role, { name, exact }) => byName(role === 'radio' ? '[type="radio"]' : role, name, exact),
    getByLabel: (name) => byName('textarea', name),
    textContent: (selector) => locator(selector).textContent(),
    isVisible: (selector) => tab.$eval(selector, (one) => one.checkVisibility()),
    selectOption: (selector, value) => tab.select(selector, value),
    waitForEvent: nextDownload,
    evaluate: (script) => tab.evaluate(script),
    goto: (url) => tab.goto(url),
    goBack: () => tab.goBack(),
    reload: () => tab.reload(),
    url: () => tab.url(),
    keyboard: tab.keyboard,
    mouse: tab.mouse,
  };
}

/** A page with fresh storage. Its test fails on an uncaught error. */
async function openInFirefox(url, { viewport = { width: 1280, height: 720 } } = {}) {
  launching ??= launch();
  const context = await (await launching).createBrowserContext();
  const [tab, faults] = [await context.newPage(), []];
  tab.on('pageerror', (fault) => faults.push(fault.stack));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await tab.setViewport(viewport);
  await tab.goto(url);
  return asPlaywright(tab);
}

/** For `test.each`: a browser's name, and its `openPage`. */
export const BROWSERS = [
  ['Chromium', openPage],
  ...(needs('Firefox', executablePath) ? [['Firefox', openInFirefox]] : []),
];
