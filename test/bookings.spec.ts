import { describe, expect, test } from 'vitest';
import { Book, openingOf } from '../dist/src/ledger/book/book.js';
import { lockBook } from '../dist/src/ledger/book/open-book.js';
import { SYSTEM, available } from '../dist/src/ledger/book/pockets.js';
import { postBook } from '../dist/src/ledger/book/post-book.js';
import { Bookings } from '../dist/migrations/008_bookings.js';
import { paymentReturn, statusReport } from './support/bank-messages.ts';
import { expectCleanAudit, useService } from './support/fixture.ts';
import { openBankAccounts, payOut, resolve, tell } from './support/payouts.ts';
import {
  balances,
  deposit,
  execute,
  faults,
  listAll,
  ok,
  openAccount,
  plan,
  refused,
  setRates,
  swap,
  transfer,
} from './support/requests.ts';

const it = useService({}, ['--role', 'api']);
const eur = (amount) => ({ asset: 'EUR', amount });
const borrow = { type: 'borrow', ...eur('10'), collateral: eur('50') };
const release = (amount) => ({ type: 'repay', asset: 'EUR', release: eur(amount) });

describe('a fork', () => {
  const holding = {
    account: 'a',
    asset: 'EUR',
    available: 10n,
    inFlight: 0n,
    pledged: 0n,
    owed: 0n,
  };
  const newBook = () => new Book('tenant', new Date(), openingOf(['a', 'b'], [holding], []));
  const lend = (book, units) =>
    book.record({ type: 'step', id: 'plan', part: 0 }, () => {
      book.addDebt('b', 'a', { asset: 'EUR', units });
      book.move({ asset: 'EUR', units }, available('a'), available('b'), 'borrow');
    });
  const state = (book) => [
    book.contents('a', 'available')[0].units,
    book.loan('b a EUR')?.units,
    book.bookings.length,
  ];

  test('changes its book only if it is kept', () => {
    const book = newBook();
    const first = book.fork();
    lend(first, 3n);
    expect(state(book)).toEqual([10n, undefined, 0]);
    book.keep(first);
    const spoilt = book.fork();
    expect(() => lend(spoilt, 8n)).toThrow(/EUR 0.07 available/);
    expect(() => book.keep(spoilt)).toThrow(/half a booking/);
    const second = book.fork();
    lend(second, 4n);
    book.keep(second);
    expect(state(book)).toEqual([3n, 7n, 2]);
  });

  test('cannot be kept once its book has moved on', () => {
    const book = newBook();
    const [one, other] = [book.fork(), book.fork()];
    for (const fork of [one, other]) lend(fork, 6n);
    book.keep(one);
    expect(() => book.keep(other)).toThrow(/as it is now/);
  });
});

test("each step is a booking, and the CSV shows its plan's reference", async () => {
  const account = await openAccount(it.api, { EUR: '100' });
  ok(await execute(it.api, [transfer('1'), transfer('1')], { account, reference: 'INV-7' }));
  const entries = await listAll(it.api, `/api/accounts/${account}/entries`);
  const ids = entries.map(({ bookingId }) => bookingId);
  expect(new Set(ids).size).toBe(3);
  const otherSides = await listAll(it.api, '/api/accounts/treasury/entries');
  expect(otherSides.map(({ bookingId }) => bookingId)).toEqual(ids.slice(0, 2));
  expect(entries[0]).toMatchObject({ reference: null, planReference: 'INV-7' });
  const headers = { accept: 'text/csv' };
  const csv = await it.api.get(`/api/accounts/${account}/entries`, undefined, { headers });
  expect(csv.text).toContain(`,INV-7,${ids[0]},,,\r\n`);
});

test('collateral is released with no repayment, within the limit', async () => {
  await deposit(it.api, 'treasury', 'EUR', '100');
  const account = await openAccount(it.api, { EUR: '100' });
  ok(await execute(it.api, [borrow], { account }));
  refused(await execute(it.api, [release('40')], { account }), 422, 'ltv_exceeded');
  ok(await execute(it.api, [{ type: 'repay', ...eur('10') }], { account }));
  const { steps } = ok(await execute(it.api, [release('50')], { account }));
  expect(steps).toEqual([{ type: 'repay', output: eur('0.00') }]);
  expect((await balances(it.api, account)).EUR).toMatchObject({
    available: '100.00',
    pledged: '0.00',
  });

  const bad = [{ type: 'repay', asset: 'EUR' }, release('1'), transfer({ step: 1 })];
  expect(faults(await it.api.post('/api/plans', plan(bad)))).toEqual({
    'steps[0].amount': expect.stringContaining('unless there is a release'),
    'steps[2].amount': expect.stringContaining('a step that has an amount'),
  });
});

test('the database refuses to book a cause twice', async () => {
  const { reference } = await deposit(it.api, 'main', 'EUR', '1');
  const [{ id: tenantId }] = await it.world.sql('SELECT id FROM tenants');
  const again = (await it.world.database).transaction(async (tx) => {
    const book = await lockBook(tx, { tenantId, accounts: new Set(['main']) });
    book.record({ type: 'funding', id: reference, part: 0 }, () =>
      book.move({ asset: 'EUR', units: 100n }, SYSTEM.funding, available('main'), 'deposit'),
    );
    postBook(tx, book);
  });
  await expect(again).rejects.toThrow(/bookings_once_per_cause/);
});

test('the migration finds the same bookings and open items in entries that have none', async () => {
  await openBankAccounts(it.api, 'EUR');
  await setRates(it.api, { USD: '1.1' });
  const account = await openAccount(it.api, { EUR: '500' });
  const repay = { type: 'repay', ...eur({ step: 2 }), release: eur({ step: 0 }) };
  const steps = [transfer('5'), swap('EUR', 'USD', { amount: '1' }), borrow, repay, transfer('5')];
  ok(await execute(it.api, steps, { account }));
  const { payments } = await (await payOut(it.api, '10', '20', '30')).release();
  await tell(
    it.api,
    statusReport([
      [payments[0], 'ACSC'],
      [payments[1], 'RJCT', 'AC04'],
    ]),
  );
  for (const id of ['R1', 'R2']) await tell(it.api, paymentReturn(payments[2], '4', id));
  for (const status of ['rejected', 'settled']) ok(await resolve(it.api, payments[0], status));
  for (const status of ['settled', 'rejected']) ok(await resolve(it.api, payments[1], status));
  await expectCleanAudit(it.world);

  const session = await it.world.pool.connect();
  const read = async () => {
    const { rows } = await session.query(`
      SELECT e.id, cause, cause_id, part, to_jsonb(o) - 'booking_id' AS item
      FROM entries e JOIN bookings b ON b.id = e.booking_id
      LEFT JOIN open_items o USING (booking_id, account, asset) ORDER BY e.id`);
    return rows;
  };
  try {
    await session.query('BEGIN');
    const before = await read();
    await new Bookings().down(session);
    await new Bookings().up(session);
    expect(await read()).toEqual(before);
  } finally {
    await session.query('ROLLBACK').finally(() => session.release());
  }
});

test('audit names a doubled and a missing booking, though the balances match them', async () => {
  const run = async (to) => {
    const account = await openAccount(it.api, { EUR: '100' });
    const { planId } = ok(await execute(it.api, [transfer('10', 'EUR', to)], { account }));
    return { account, planId };
  };
  const doubled = await run(await openAccount(it.api));
  const missing = await run(await openAccount(it.api));
  await it.world.sql(`
    SET LOCAL session_replication_role = replica;
    UPDATE balances b SET available = available + CASE plan_id WHEN '${doubled.planId}' THEN amount ELSE -amount END
    FROM entries e WHERE e.account = b.account AND plan_id IN ('${doubled.planId}', '${missing.planId}');
    INSERT INTO entries (tenant_id, account, bucket, asset, amount, balance_after, kind, plan_id, booking_id, created_at)
    SELECT tenant_id, account, bucket, asset, amount, balance_after + amount, kind, plan_id, booking_id, created_at
    FROM entries WHERE plan_id = '${doubled.planId}';
    DELETE FROM entries WHERE plan_id = '${missing.planId}';
    DELETE FROM open_items WHERE plan_id = '${missing.planId}';
    DELETE FROM bookings WHERE cause_id = '${missing.planId}'`);
  const { code, stdout } = await it.world.cli('audit');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^ok.*Each balance is the sum of its entries/m);
  const line = ({ planId, account }, found) =>
    `"plan ${planId} step 0 ${account} available": expected EUR -10.00, found EUR ${found}`;
  expect(stdout).toContain(line(doubled, '-20.00'));
  expect(stdout).toContain(line(missing, '0.00'));
});
