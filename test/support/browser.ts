import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { until } from './wait.ts';

// The headless shell has no window or toolbar to draw, so it comes first.
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];
const ON_MACOS = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

export const NO_BROWSER = 'Chromium was not found. Install it, or name it in CHROMIUM_PATH.';

export function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM_PATH || [...onPath, ON_MACOS].find((path) => existsSync(path));
}

export function launchBrowser() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_BROWSER);
  // No name resolves, so the browser can reach nothing but the service on loopback.
  const offline = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', offline] });
}

/** A tab in a new profile. */
export async function newPage(browser, baseURL, options = {}) {
  const context = await browser.newContext({
    baseURL,
    locale: 'en-GB',
    viewport: { width: 1280, height: 800 },
    reducedMotion: 'reduce',
    ...options,
  });
  return context.newPage();
}

/** Opens a sign-in link in a new profile, and waits for the home page. */
export async function openSignedIn(browser, link, options = {}) {
  const page = await newPage(browser, new URL(link).origin, options);
  await page.goto(link);
  await page.getByRole('heading', { name: 'Home' }).waitFor();
  return page;
}

/** Waits until the page has a heading and nothing on it is still loading. */
export function settled(page) {
  return page.waitForFunction(
    () => document.querySelector('h1') && !document.querySelector('[aria-busy=true]'),
  );
}

/** The link that a sandbox printed for one of its sample people. */
export function printedLink(server, role) {
  const line = new RegExp(`${role}@example\\.com +(http\\S+)`);
  return until(`the link for the ${role}`, () => server.stdout.match(line)?.[1]);
}
