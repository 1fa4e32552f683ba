import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { client } from '../support/client.ts';
import { newWorld } from '../support/fixture.ts';
import { CLIENT, startIdentityProvider } from '../support/identity-provider.ts';
import { cookiesOf, newAddress, staffOf, withCookie } from '../support/people.ts';
import { newKey, ok, plan, refused, transfer } from '../support/requests.ts';

// Never connected to: it stands for the proxy in front of both instances.
const PUBLIC_URL = 'https://pay.example';
const BROWSER = { accept: 'text/html' };
let world, idp, strict, trusting, staff;

beforeAll(async () => {
  [world, idp] = await Promise.all([
    newWorld(),
    startIdentityProvider(`${PUBLIC_URL}/auth/oidc/callback`),
  ]);
  world.onClose(idp.close);
  const env = { ...CLIENT, OIDC_ISSUER: idp.issuer, PUBLIC_URL };
  const serve = async (more) =>
    client((await world.serve({ ...env, ...more }, ['--role', 'api'])).url);
  [strict, trusting] = await Promise.all([
    serve({}),
    serve({ OIDC_TRUST_EMAIL: 'true' }),
    world.apiKey('acme'),
  ]);
  staff = staffOf(world, strict.url, 'acme');
});
afterAll(() => world?.close());

async function newAccount() {
  const { email } = await staff.add(newAddress(), 'preparer');
  return { sub: newKey(), email, email_verified: true };
}

/** Goes to the provider, up to the moment at which the browser comes back. */
async function leave(account, query = '', change = () => {}) {
  idp.account = account;
  const started = await strict.get(`/auth/oidc${query}`);
  const url = new URL(started.headers.location);
  change(url.searchParams);
  const { pathname, search } = await idp.visit(url.href);
  return { path: pathname + search, cookie: cookiesOf(started) };
}
const comeBack = ({ path, cookie }, to = strict, headers = {}) =>
  to.get(path, undefined, { headers: { cookie, ...headers } });
const signIn = async (account, to?) => comeBack(await leave(account), to);

function expectRefusal(answer) {
  expect(cookiesOf(answer)).toBe('');
  return refused(answer, 401, 'unauthorized').detail;
}

test('a provider that is down is 503, until it is back', async () => {
  idp.isDown = true;
  onTestFinished(() => (idp.isDown = false));
  refused(await strict.get('/auth/oidc'), 503, 'unavailable');
  const { headers } = await strict.get('/auth/oidc', undefined, { headers: BROWSER });
  expect(headers.location).toBe(`${PUBLIC_URL}/sign-in?error=provider_unavailable`);
  expect(ok(await strict.get('/auth/methods'))).toEqual({ oidc: true, email: false });

  idp.isDown = false;
  const visit = await leave(await newAccount());
  idp.isDown = true;
  refused(await comeBack(visit), 503, 'unavailable');
  idp.isDown = false;
  ok(await comeBack(visit), 302);
});

test('an added person signs in, on whichever instance, and returns to where they were', async () => {
  const account = await newAccount();
  const visit = await leave(
    { ...account, email: account.email.toUpperCase() },
    '?returnTo=/plans%3Fstatus%3Ddraft',
  );
  const answer = await comeBack(visit, trusting);
  expect([answer.status, answer.headers.location]).toEqual([
    302,
    `${PUBLIC_URL}/plans?status=draft`,
  ]);
  expect(answer.headers['set-cookie'][0]).toMatch(
    /^__Host-currencicombo_session=\w+;.* HttpOnly; Secure; SameSite=Lax$/,
  );
  const person = withCookie(strict.url, cookiesOf(answer), PUBLIC_URL);
  const { actor } = ok(await person.get('/api/me'));
  expect(actor.name).toBe(account.email);
  ok(await person.post('/api/plans', plan([transfer('1')])), 201);
  const [latest] = ok(await person.get(`/api/history?subject=${actor.id}`)).data;
  expect(latest).toMatchObject({ action: 'person.signed_in', actor, detail: { method: 'oidc' } });
  expectRefusal(await comeBack(visit));
});

test('the way back never leads to another site', async () => {
  const account = await newAccount();
  for (const returnTo of [
    'https://elsewhere.example',
    '//elsewhere.example',
    '/\\elsewhere.example',
    '@elsewhere.example',
    '/a\r\nb',
  ]) {
    const answer = await comeBack(
      await leave(account, `?returnTo=${encodeURIComponent(returnTo)}`),
    );
    expect(answer.headers.location).toBe(`${PUBLIC_URL}/`);
  }
});

test('only a verified address of an added person will do, and no refusal says why', async () => {
  const account = await newAccount();
  await staff.add('clerk@example.com', 'viewer');
  const details = [
    await signIn({ ...account, email: newAddress() }),
    await signIn({ ...account, email: 'cler\u212A@example.com' }),
    await signIn({ ...account, email: undefined }),
    await signIn({ ...account, email_verified: undefined }),
    await signIn({ ...account, email_verified: false }, trusting),
  ].map(expectRefusal);
  expect(new Set(details).size).toBe(1);
  ok(await signIn({ ...account, email_verified: undefined }, trusting), 302);
  const { headers } = await comeBack(
    await leave({ ...account, email: newAddress() }),
    strict,
    BROWSER,
  );
  expect(headers.location).toBe(`${PUBLIC_URL}/sign-in?error=sign_in_failed`);
});

test("a person and the provider's subject stay tied, until the person is removed", async () => {
  const [account, colleague] = [await newAccount(), await newAccount()];
  ok(await signIn(account), 302);
  const successor = { ...account, sub: newKey() };
  expectRefusal(await signIn(successor));
  expectRefusal(await signIn({ ...colleague, sub: account.sub }));
  await staff.remove(account.email);
  expectRefusal(await signIn(account));
  await staff.add(account.email, 'viewer');
  ok(await signIn(successor), 302);
});

test("an answer needs this browser's state, nonce and code verifier, and the provider's signature", async () => {
  const account = await newAccount();
  const [visit, another] = [await leave(account), await leave(account)];
  for (const cookie of ['', another.cookie, '__Host-currencicombo_oidc=x'])
    expectRefusal(await comeBack({ ...visit, cookie }));
  for (const name of ['state', 'nonce', 'code_challenge']) {
    expectRefusal(
      await comeBack(await leave(account, '', (query) => query.set(name, 'A'.repeat(43)))),
    );
  }
  expectRefusal(
    await comeBack({ ...visit, path: visit.path.replace(/code=[^&]+/, 'error=access_denied') }),
  );
  idp.forgesIdToken = true;
  expectRefusal(await comeBack(another));
  idp.forgesIdToken = false;
  ok(await comeBack(visit), 302);
});

test('the secret goes the one way that the client is registered for, which is learnt once', async () => {
  const account = await newAccount();
  onTestFinished(() => (idp.secretOnlyBy = undefined));
  for (idp.secretOnlyBy of ['basic', 'basic', 'post', 'post']) ok(await signIn(account), 302);
  expect(idp.refusedSecrets).toBe(2);
});
