import { afterAll, beforeAll, expect, test } from 'vitest';
import { readSettings } from '../dist/src/platform/config/settings.js';
import { payTo, randomIban, releaseFileOf } from './support/bank-accounts.ts';
import { statusReport } from './support/bank-messages.ts';
import { client } from './support/client.ts';
import { connect } from './support/connections.ts';
import { useService } from './support/fixture.ts';
import { startMailServer } from './support/mail-server.ts';
import { openOffice } from './support/office.ts';
import { resolve, tell } from './support/payouts.ts';
import { newAddress } from './support/people.ts';
import { reservePort } from './support/ports.ts';
import { metric, ok, pay, refused, setRates, swap } from './support/requests.ts';
import { statement } from './support/statements.ts';
import { times, until } from './support/wait.ts';

const env = { MAIL_SIGN_IN: 'true' };
let mail;
beforeAll(async () => Object.assign(env, (mail = await startMailServer()).settings));
const it = useService(env);
afterAll(() => mail.close());

const unsentTo = ({ id }) =>
  it.world.count('notices WHERE person_id = $1 AND sent_at IS NULL', [id]);
/** Instead of waiting a minute. */
const age = ({ id }) =>
  it.world.sql(
    "UPDATE notices SET sent_at = sent_at - interval '1 minute', due_at = now() WHERE person_id = $1",
    [id],
  );

test('whoever would help hears at once of a plan that waits, and of later ones in one mail a minute', async () => {
  const { staff, maker, first, second, draft } = await openOffice(it, 1);
  const stranger = await staff.limit(await staff.hire('approver'), 'main');
  const payee = { name: 'Ziegelwerk GmbH', IBAN: randomIban() };
  const run = await draft([payTo('731.46', payee)], undefined, { reference: 'Ziegelwerk, March' });
  const { subject, text, html, from } = await mail.next(first);
  expect([subject, from.text]).toEqual([
    expect.stringMatching(/^A plan waits/),
    '"Payments" <payments@example.com>',
  ]);
  for (const body of [text, html]) {
    expect(body).toContain('EUR 731.46');
    expect(body).toContain(`${it.server.url}/plans/${run.planId}`);
    expect(body).not.toMatch(new RegExp(`Ziegelwerk|${payee.IBAN}`));
  }

  const later = await times(3, (n) => draft([pay(`${n + 1}`)]));
  await until('they are queued', async () => (await unsentTo(first)) === 3);
  ok(await later[0].approve(second));
  await until('one no longer waits', async () => (await unsentTo(first)) === 2);
  expect(mail.to(first)).toHaveLength(1);
  await age(first);
  expect((await mail.next(first, /./, 1)).subject).toMatch(/^2 plans wait/);
  expect([mail.to(maker), mail.to(stranger)]).toEqual([[], []]);
});

test('an approval that lapses is asked for again, and so is one for a proposal', async () => {
  const { api, company, first, draft } = await openOffice(it, 1);
  await setRates(api, { USD: '1' });
  const run = await draft([swap('EUR', 'USD', { amount: '10' })]);
  await mail.next(first);
  ok(await run.approve(first));
  ok(
    await api.post('/api/bank/rules', {
      bankAccountId: company.bankAccountId,
      account: company.account,
      direction: 'debit',
      text: 'Fee',
    }),
    202,
  );
  await mail.next(first, /^A proposal waits/);
  await age(first);
  await setRates(api, { USD: '2' });
  expect((await mail.next(first, /^A plan waits/, 1)).text).toContain('USD 20.00');
});

test('a maker hears of what was turned down or came back, and accountants of what is in doubt', async () => {
  const { api, staff, company, maker, first, draft, paid } = await openOffice(it, 0);
  const [accountant, stranger] = [
    await staff.hire('accountant'),
    await staff.limit(await staff.hire('accountant'), 'main'),
  ];
  ok(await maker.post(`${(await draft([pay('1')])).path}/abort`));
  ok(await first.post(`${(await draft([pay('2')])).path}/abort`, { reason: 'Ask Stahl AG' }));
  const turnedDown = await mail.next(maker, /turned down/);
  expect(turnedDown.text.match(/EUR [\d.]+|Stahl/g)).toEqual(['EUR 2.00']);

  const [rejected, doubled] = (await paid([pay('3'), pay('4')])).payments;
  await releaseFileOf(api, rejected);
  // Rehearsed and rolled back, so it tells nobody.
  await staff.set({ approvals: 1 });
  ok(await resolve(api, doubled, 'rejected'), 202);
  await tell(api, statusReport([[rejected, 'RJCT', 'AC04']]));
  await tell(api, statement(company, 2, 0, Array(2).fill({ amount: -4, id: doubled.endToEndId })));
  expect((await mail.next(maker, /rejected or returned/)).text.match(/EUR [\d.]+/g)).toEqual([
    'EUR 3.00',
  ]);
  expect((await mail.next(accountant, /needs attention/)).text).toContain(doubled.paymentId);
  expect([mail.to(stranger), await unsentTo(stranger)]).toEqual([[], 0]);
});

test('admins hear of a failing connection, once', async () => {
  const { tenant, staff, company } = await openOffice(it, 0);
  const admin = await staff.hire('admin');
  const nowhere = {
    host: '127.0.0.1',
    port: await reservePort(),
    username: 'u',
    keyFile: '/nonexistent',
    hostKey: 'SHA256:x',
    outbox: '/o',
    inbox: '/i',
  };
  await connect(it.world, tenant, 'house', nowhere, [company.bankAccountId]);
  await until('it is queued', () => unsentTo(admin));
  await age(admin);
  expect((await mail.next(admin, /connection to a bank is failing/)).text).toContain('house');
  expect(await it.world.count('notices WHERE person_id = $1', [admin.id])).toBe(1);
});

test("a mail server's trouble stops no payment, shows in a metric, and loses nothing", async () => {
  const { api, staff, first, second, draft, paid } = await openOffice(it, 1);
  mail.isBusy = true;
  await draft([pay('5')]);
  await until('both have failed', async () => (await metric(api, 'notices_failing')) >= 2);
  await paid([pay('6')]);
  await staff.remove(second.email);
  mail.isBusy = false;
  expect((await mail.next(first)).text).toContain('EUR 5.00');
  await until('none fails', async () => (await metric(api, 'notices_failing')) === 0);
  expect(mail.to(second)).toEqual([]);
});

test('an added person is invited, and signs in by mail, at most five times an hour', async () => {
  const { staff } = await openOffice(it, 0);
  const [admin, anybody] = [await staff.hire('admin'), client(it.server.url)];
  const [joiner, nobody] = [{ email: newAddress("o'hara&co") }, { email: newAddress() }];
  const { personId } = ok(await admin.post('/api/people', { ...joiner, roles: ['viewer'] }), 201);
  expect((await mail.next(joiner, /^You have been added/)).text).not.toContain('#');

  const ask = ({ email }) => anybody.post('/auth/email', { email: email.toUpperCase() });
  const answers = [await ask(nobody), ...(await times(7, () => ask(joiner)))];
  expect(new Set(answers.map(({ status, text }) => status + text)).size).toBe(1);
  const { text } = await mail.next(joiner, /link to sign in/, 4);
  await until(
    'all are dealt with',
    async () =>
      (await it.world.count("graphile_worker.jobs WHERE task_identifier = 'mail_sign_in_link'")) ===
      0,
  );
  expect([await it.world.count("notices WHERE kind = 'sign_in'"), mail.to(nobody)]).toEqual([
    5,
    [],
  ]);
  expect(ok(await anybody.post('/auth/link', { token: /#(\S+)/.exec(text)[1] })).actor.id).toBe(
    personId,
  );

  refused(
    await ask({ email: `${joiner.email}\r\nBcc: ${nobody.email}` }),
    400,
    'validation_failed',
  );
  const { server } = await it.instance({ MAIL_SIGN_IN: '' });
  refused(await client(server.url).post('/auth/email', joiner), 404, 'not_found');
});

test('on hold no notice leaves, but a link that is asked for does', async () => {
  const { first, draft } = await openOffice(it, 1);
  await it.world.cli('hold');
  await draft();
  await until('it is queued', () => unsentTo(first));
  ok(await client(it.server.url).post('/auth/email', { email: first.email }), 202);
  await mail.next(first, /link to sign in/);
  expect(mail.to(first)).toHaveLength(1);
  await it.world.cli('resume', '--confirm');
  await mail.next(first, /plan waits/);
});

test.each([
  [{ SMTP_URL: 'mail.example.com', MAIL_FROM: 'a@example.com' }, 'SMTP_URL'],
  [{ SMTP_URL: 'smtp://', MAIL_FROM: 'a@example.com' }, 'SMTP_URL'],
  [{ SMTP_URL: 'smtp://mail.example.com' }, 'MAIL_FROM'],
  [{ MAIL_FROM: 'a@example.com' }, 'SMTP_URL'],
  [{ SMTP_URL: 'smtp://mail.example.com', MAIL_FROM: 'Payments' }, 'MAIL_FROM'],
  [{ SMTP_URL: 'smtp://mail.example.com', MAIL_FROM: 'a@example.com, b@example.com' }, 'MAIL_FROM'],
  [{ SMTP_URL: 'smtp://mail.example.com', MAIL_FROM: 'A\nBcc: b <a@example.com>' }, 'MAIL_FROM'],
  [{ MAIL_SIGN_IN: 'true' }, 'MAIL_SIGN_IN'],
])('%j stops start-up by the name %s', (given, name) => {
  expect(() => readSettings({ DATABASE_URL: 'postgres://db/x', ...given })).toThrow(name);
});
