import { beforeAll, expect, test } from 'vitest';
import { readSettings } from '../../dist/src/platform/config/settings.js';
import { client } from '../support/client.ts';
import { cookiesOf, newAddress, staffOf, withCookie } from '../support/people.ts';
import { createPlan, listAll, newKey, ok, plan, refused, transfer } from '../support/requests.ts';
import { openStream } from '../support/stream.ts';
import { times } from '../support/wait.ts';

export function signingIn(it) {
  let staff;
  beforeAll(() => (staff = staffOf(it.world, it.server.url, 'acme')));

  const signIn = (token, headers?) =>
    client(it.server.url).post('/auth/link', { token }, { headers });
  const secondsLeft = async (table, { id }) =>
    (
      await it.world.sql(
        `SELECT extract(epoch FROM expires_at - now())::int AS left FROM ${table} WHERE person_id = $1`,
        [id],
      )
    )[0].left;
  const expire = (table, { id }) =>
    it.world.sql(
      `UPDATE ${table} SET expires_at = now() - interval '1 second' WHERE person_id = $1`,
      [id],
    );

  test('the commands add a person as typed, print their link, list and remove them', async () => {
    const people = (command, email, ...more) =>
      it.world.cli('people', command, '--tenant', 'Acme', '--email', email, ...more);
    expect(
      (await people('add', ' Clerk@Example.COM', '--roles', 'Accountant, preparer')).code,
    ).toBe(0);
    const [link, listed] = await Promise.all([
      people('link', 'CLERK@example.com'),
      it.world.cli('people', 'list'),
    ]);
    expect(link.stdout).toMatch(/^http:\/\/127\.0\.0\.1:8080\/sign-in#[0-9a-f]{64}$/);
    expect(listed.stdout).toMatch('\tacme\tclerk@example.com\tpreparer,accountant\t');

    const token = link.stdout.split('#')[1];
    const answer = await signIn(` ${token}\n`);
    expect(answer.headers['set-cookie']).toEqual([
      expect.stringMatching(
        /^currencicombo_session=\w{64}; Max-Age=43200; Path=\/; HttpOnly; SameSite=Lax$/,
      ),
    ]);
    const clerk = withCookie(it.server.url, cookiesOf(answer));
    const me = ok(await clerk.get('/api/me'));
    expect(me).toMatchObject({
      tenant: 'acme',
      actor: { type: 'person', name: 'clerk@example.com' },
      scopes: ['read', 'plans', 'bank', 'reconcile'],
    });
    const stored = JSON.stringify(
      await it.world.sql('SELECT s::text FROM sessions s UNION ALL SELECT h::text FROM history h'),
    );
    for (const secret of [token, clerk.cookie.split('=')[1]])
      expect(stored + it.server.stdout).not.toContain(secret);

    expect((await people('remove', 'clerk@example.com')).code).toBe(0);
    refused(await clerk.get('/api/me'), 401, 'unauthorized');
    const history = await listAll(it.api, `/api/history?subject=${me.actor.id}`);
    expect(history.map(({ action, actor }) => `${action} ${actor.type}`).reverse()).toEqual([
      'person.added cli',
      'person.link_created cli',
      'person.signed_in person',
      'person.removed cli',
    ]);
  });

  test('a person belongs to one tenant at a time, even under a race', async () => {
    await it.tenant('initech');
    const [email, both] = [newAddress(), [staff, staffOf(it.world, it.server.url, 'initech')]];
    const outcomes = await Promise.allSettled(both.map((each) => each.add(email, 'viewer')));
    const loser = outcomes.findIndex(({ status }) => status === 'rejected');
    expect(outcomes[loser].reason.message).toMatch('a person belongs to one');
    await both[1 - loser].remove(email);
    await both[loser].add(email, 'viewer');
  });

  test('a link works once, for 15 minutes, and not after a removal; no failure says which', async () => {
    const person = await staff.add(newAddress(), 'viewer');
    const raced = await staff.link(person.email);
    const release = await it.world.hold('SELECT FROM people WHERE id = $1 FOR UPDATE', [person.id]);
    const racing = times(3, () => signIn(raced));
    await it.world.untilBlocked(3);
    await release();
    const answers = await racing;
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401]);

    const expired = await staff.link(person.email);
    expect(Math.round((await secondsLeft('sign_in_links', person)) / 60)).toBe(15);
    await expire('sign_in_links', person);
    const failures = [await signIn(expired), await signIn(raced), await signIn('\u0000')];
    const withdrawn = await staff.link(person.email);
    await staff.remove(person.email);
    await staff.add(person.email, 'viewer');
    failures.push(await signIn(withdrawn));
    expect(
      new Set(failures.map((answer) => refused(answer, 401, 'unauthorized').detail)).size,
    ).toBe(1);
    const before = withCookie(
      it.server.url,
      cookiesOf(answers.find(({ status }) => status === 200)),
    );
    refused(await before.get('/api/me'), 401, 'unauthorized');
  });

  test('a session ends after 12 hours or on signing out, and takes its streams with it', async () => {
    const [aged, leaving] = await times(2, () => staff.hire('viewer'));
    expect(Math.round((await secondsLeft('sessions', aged)) / 3600)).toBe(12);
    await expire('sessions', aged);
    refused(await aged.get('/api/me'), 401, 'unauthorized');

    const elsewhere = await staff.signIn(leaving.email);
    const stream = await openStream(leaving, await createPlan(it.api, [transfer('1')]));
    await stream.untilEvents(1);
    for (let again = 0; again < 2; again++) {
      expect(cookiesOf(await leaving.post('/auth/sign-out'))).toBe('currencicombo_session=');
    }
    refused(await leaving.get('/api/me'), 401, 'unauthorized');
    await stream.untilEnded();
    const history = await listAll(elsewhere, `/api/history?subject=${leaving.id}`);
    expect(history.filter(({ action }) => action === 'person.signed_out')).toHaveLength(1);
  });

  test("a write needs the service's own Origin, before any replay; a key needs none, and wins", async () => {
    const [preparer, key, body] = [await staff.hire('preparer'), newKey(), plan([transfer('1')])];
    ok(await preparer.post('/api/plans', body, { key }), 201);
    expect((await preparer.post('/api/plans', body, { key })).replayed).toBe(true);
    const [bare, { cookie, url }] = [client(it.server.url), preparer];
    const token = await staff.link(preparer.email);
    for (const origin of [
      undefined,
      'null',
      'https://elsewhere.example',
      `${url}.example`,
      url.replace('http', 'https'),
    ]) {
      const headers = { cookie, ...(origin && { origin }) };
      refused(await bare.post('/api/plans', body, { key, headers }), 403, 'forbidden');
      if (origin)
        refused(await bare.post('/auth/sign-out', undefined, { headers }), 403, 'forbidden');
      if (origin) refused(await signIn(token, headers), 403, 'forbidden');
      ok(await it.api.post('/api/plans', body, { headers }), 201);
    }
    ok(await signIn(token, { origin: url }));
    const read = await bare.get('/api/me', undefined, {
      headers: { cookie: `a=%E0; ${cookie}; b` },
    });
    expect([read.status, read.headers['cache-control']]).toEqual([200, 'no-store']);
    refused(
      await client(url, 'cc_unknown').get('/api/me', undefined, { headers: { cookie } }),
      401,
      'unauthorized',
    );
  });

  test('with no provider set up, the service says so', async () => {
    expect(ok(await it.api.get('/auth/methods'))).toEqual({ oidc: false, email: false });
    for (const path of ['/auth/oidc', '/auth/oidc/callback'])
      refused(await it.api.get(path), 404, 'not_found');
  });

  test('a setting that would make signing in unsafe or impossible stops start-up', () => {
    const oidc = { OIDC_CLIENT_ID: 'id', OIDC_CLIENT_SECRET: 'secret' };
    for (const OIDC_ISSUER of [
      'http://id.example.com',
      'http://127.0.0.1.example.com',
      'https://id.example.com?a',
      'https://login.microsoftonline.com/common/v2.0',
      'https://Login.MicrosoftOnline.com/Organizations/v2.0',
      '',
    ]) {
      expect(() => readSettings({ ...oidc, OIDC_ISSUER })).toThrow('OIDC_ISSUER');
    }
    for (const OIDC_ISSUER of [
      'https://id.example.com/v2',
      'https://login.microsoftonline.com/common.example.com/v2.0',
      'http://localhost:1',
      'http://[::1]:1',
    ]) {
      expect(readSettings({ ...oidc, OIDC_ISSUER }).oidc).toBeDefined();
    }
    for (const PUBLIC_URL of [
      'pay.example.com',
      'https://pay.example.com/#a',
      'https://a:b@pay.example.com',
    ]) {
      expect(() => readSettings({ PUBLIC_URL })).toThrow('PUBLIC_URL');
    }
    expect(readSettings({ PUBLIC_URL: 'HTTPS://Pay.Example.com:443/' }).publicUrl).toBe(
      'https://pay.example.com',
    );
  });

  // Last, as it uses up this address's failures.

  test('failures are rate limited, without shutting out a good link', async () => {
    const answers = await times(70, () => signIn('wrong'));
    expect(answers.filter(({ status }) => status === 401).length).toBeLessThanOrEqual(60);
    const limited = answers.find(({ status }) => status !== 401);
    refused(limited, 429, 'rate_limited');
    await staff.hire('viewer');
  });
}
