import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { signInUrl } from '../../dist/src/identity/sessions/sign-in-links.js';
import { LocalCluster } from '../../dist/src/sandbox/local-cluster.js';
import { findChromium, launchBrowser, newPage } from '../support/browser.ts';
import { client } from '../support/client.ts';
import { staffOf } from '../support/people.ts';
import { IBAN, createPlan, deposit, execute, ok, pay } from '../support/requests.ts';
import { createSandbox } from '../support/sandbox.ts';
import { World } from '../support/world.ts';

export const OWN_IBAN = 'DE02120300000000202051';

const DESKTOP = { width: 1280, height: 800 };
export const dialog = (page) => page.getByRole('dialog');
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const sees = (within, words) =>
  within.getByText(words).filter({ visible: true }).first().waitFor();
export const upload = (page, name, text) =>
  page.locator('input[type=file]').setInputFiles({ name, mimeType: '', buffer: Buffer.from(text) });

export const draft = (api, more?) => createPlan(api, [pay('10')], more);

/** Executes the steps, and releases their file. */
export async function send(api, steps) {
  const { payments } = ok(await execute(api, steps));
  ok(await api.post(`/api/bank/files/${payments[0].fileId}/release`));
  return payments;
}

/** Lets the next writes reach the service, and drops their answers. Gives the keys that were sent. */
export async function loseAnswers(page, url, count) {
  const keys = [];
  await page.route(url, async (route) => {
    if (route.request().method() !== 'POST') return route.fallback();
    keys.push(route.request().headers()['idempotency-key']);
    const response = await route.fetch({ headers: await route.request().allHeaders() });
    return keys.length <= count ? route.abort('connectionreset') : route.fulfill({ response });
  });
  return keys;
}

/** Keeps such requests from the service, until the function that it gives is called. */
export async function holdBack(page, url) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(url, (route) => released.then(() => route.fallback()));
  return release;
}

/** Does the work while each of the page's requests takes that long. */
export async function onSlowNetwork(page, latency, work) {
  const session = await page.context().newCDPSession(page);
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', {
    offline: false,
    latency,
    downloadThroughput: -1,
    uploadThroughput: -1,
  });
  try {
    await work();
  } finally {
    await session.detach();
  }
}

/** A second browser, since each locale has a profile of its own. */
export const COLLEAGUE = { locale: 'en-IE' };

export async function fillIn(within, values) {
  for (const [label, value] of Object.entries(values)) {
    const field = within.getByLabel(label, { exact: true });
    await (Array.isArray(value) ? field.selectOption(value[0]) : field.fill(value));
  }
}

/** A plan of one payment, on the page for a new one. */
export const typePlan = (page, amount = '25') =>
  fillIn(page, {
    'From account': ['main'],
    Beneficiary: 'Example GmbH',
    Currency: ['EUR'],
    Amount: amount,
    IBAN,
  });

async function wipe(page) {
  if (page.url().endsWith('/health')) return;
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.setViewportSize(DESKTOP);
  await page.goto('/health');
  await page.evaluate(() => [localStorage, sessionStorage].forEach((store) => store.clear()));
  await page.context().clearCookies();
}

/** A sandbox and a browser. A test fails if its pages throw, or break the content security policy. */
export function useConsole() {
  const sandbox = createSandbox();
  const pageByLocale = new Map();
  const faults = [];
  let world;

  const watched = (page) =>
    page
      .on('pageerror', (error) => faults.push(error.message))
      .on('console', (message) => {
        if (message.text().includes('Content Security Policy')) faults.push(message.text());
      });

  const it = {
    async linkFor(tenant, ...roles) {
      const staff = staffOf(world, it.url, tenant);
      const { email } = await staff.add(`${roles[0]}@${tenant}.example.com`, ...roles);
      return signInUrl(it.url, await staff.link(email));
    },

    /** A new profile costs seconds, so there is one for each locale, which is wiped after each test. */
    async page(locale = 'en-GB') {
      if (!pageByLocale.has(locale))
        pageByLocale.set(locale, watched(await newPage(it.browser, it.url, { locale })));
      return pageByLocale.get(locale);
    },

    async open(link, { at = '/', locale } = {}) {
      const page = await it.page(locale);
      const data = { token: new URL(link).hash.slice(1) };
      await page.request.post('/auth/link', { data, failOnStatusCode: true });
      await page.goto(at);
      return page;
    },

    /** Another tab of the same profile. */
    anotherTab: async (page) => watched(await page.context().newPage()),

    /** A new tenant with EUR 10,000 in `main`. No gateway serves it, so its files wait to be released. */
    async company(controls = {}) {
      const tenant = `company-${++world.tenants}`;
      const api = client(it.url, await world.apiKey(tenant));
      await staffOf(world, it.url, tenant).set(controls);
      await deposit(api, 'main', 'EUR', '10000', 'Capital');
      const bank = { asset: 'EUR', name: 'Acme GmbH', IBAN: OWN_IBAN, accounts: ['main'] };
      ok(await api.post('/api/bank-accounts', bank), 201);
      const signIn = async (role, options?) => it.open(await it.linkFor(tenant, role), options);
      return { tenant, api, signIn, staff: staffOf(world, it.url, tenant) };
    },
  };

  beforeAll(async () => {
    const [{ server, api }, browser] = await Promise.all([
      sandbox.start(),
      findChromium() && launchBrowser(),
    ]);
    Object.assign(it, { server, url: server.url, sandboxApi: api, browser });
    world = new World(await new LocalCluster(sandbox.DATA_DIR).start());
    it.world = world;
  });
  afterEach(async () => {
    await Promise.all([...pageByLocale.values()].map(wipe));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await it.browser?.close();
    await world?.close();
    await sandbox.remove();
  });
  return it;
}

/** Has a new approver see a proposal through. */
export async function seconded(staff, answer) {
  const { proposalId } = ok(answer, 202);

  ok(await (await staff.hire('approver')).post(`/api/proposals/${proposalId}/approve`));
}
