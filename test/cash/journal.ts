import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { payTo } from '../support/bank-accounts.ts';
import { ROOT, runToEnd } from '../support/processes.ts';
import { listAll, ok, refused } from '../support/requests.ts';
import { newIban } from '../support/statements.ts';
import { banked, day } from './support.ts';

const hasHledger = spawnSync('hledger', ['--version']).status === 0;
const summary = (rows) => rows.map(({ kind, amount, code }) => `${kind} ${amount} ${code}`);

export function journal(it) {
  async function month() {
    const { api } = it;
    const bank = await banked(api, 1000);
    const { account, bankAccountId } = bank;
    const payee = { name: 'Coded GmbH', IBAN: newIban() };
    ok(await api.post('/api/beneficiaries', { ...payee, code: '3300' }), 201);
    ok(
      await api.post('/api/bank/rules', {
        bankAccountId,
        account,
        direction: 'debit',
        text: 'Fee',
        code: '6850',
      }),
      201,
    );
    const sent = await bank.send([
      payTo('100', payee),
      payTo('40', payee, { code: '6000', remittance: 'Rent, "March"' }),
    ]);
    await bank.post(
      -2,
      [
        { amount: -140, batchId: sent.batchId, ref: 'BATCH' },
        { amount: -3, text: 'Fee', ref: 'FEE' },
      ],
      500,
    );
    await bank.post(-1, [
      { amount: 100, id: sent.id, isReturn: true },
      { amount: 97, party: '=Customer AG', ref: 'SPLIT' },
      { amount: 5, party: 'Other AG', ref: 'OPEN' },
    ]);
    await bank.book('SPLIT', {
      parts: [
        { amount: '100', code: '1200' },
        { amount: '-3', code: '4700' },
      ],
    });
    return { bank, ...sent };
  }

  test('it has a row for each booking, part and open rest, on the days of the bank, in pages of any size', async () => {
    const { bank } = await month();
    const rows = await bank.journal();
    expect(summary(rows)).toEqual([
      'settlement -100.00 3300',
      'settlement -40.00 6000',
      'withdrawal -3.00 6850',
      'return 100.00 3300',
      'deposit 100.00 1200',
      'deposit -3.00 4700',
      'open 5.00 null',
    ]);
    expect(rows[1]).toMatchObject({
      date: day(-2),
      counterparty: 'Coded GmbH',
      text: 'Rent, "March"',
    });
    expect(await bank.journal('', 1)).toEqual(rows);
    expect(await bank.journal(`from=${day(-1)}`)).toEqual(rows.slice(3));
    expect(await bank.journal(`to=${day(-1)}`)).toEqual(rows.slice(0, 3));
    ok(await bank.act('OPEN', 'dismiss', { note: 'A repeat' }));
    expect(await bank.journal()).toEqual(rows.slice(0, 6));
  });

  test("recoding a payment recodes its return, and a party's last code is suggested", async () => {
    const {
      bank,
      payment: { paymentId },
    } = await month();
    ok(await bank.act('BATCH', 'code', { code: '3310', paymentId }));
    ok(await bank.act('FEE', 'code', { code: '6855' }));
    expect((await bank.journal()).map(({ code }) => code).slice(0, 4)).toEqual([
      '3310',
      '6000',
      '6855',
      '3310',
    ]);
    refused(await bank.act('OPEN', 'code', { code: '1' }), 422, 'item_mismatch');
    refused(
      await bank.act('OPEN', 'book', {
        account: bank.account,
        parts: [{ amount: '4', code: '1' }],
      }),
      422,
      'item_mismatch',
    );

    await bank.book('OPEN', { code: '4900' });
    await bank.post(0, [{ amount: 6, party: 'OTHER AG', ref: 'NEXT' }]);
    expect(
      ok(await it.api.get(`/api/bank/lines/${(await bank.line('NEXT')).lineId}`)).suggestedCode,
    ).toBe('4900');
  });

  test("an entry names its payment, its party and the bank's day", async () => {
    const { bank, payments } = await month();
    const entries = await listAll(it.api, `/api/accounts/${bank.account}/entries`);
    expect(
      entries
        .toReversed()
        .map(({ kind, paymentId, counterparty, bookedOn }) => [
          kind,
          paymentId,
          counterparty,
          bookedOn,
        ]),
    ).toEqual([
      ['deposit', null, null, null],
      ['pay', payments[0].paymentId, 'Coded GmbH', day(-2)],
      ['pay', payments[1].paymentId, 'Coded GmbH', day(-2)],
      ['withdrawal', null, null, day(-2)],
      ['return', payments[0].paymentId, 'Coded GmbH', day(-1)],
      ['deposit', null, '=Customer AG', day(-1)],
    ]);
  });

  test('its CSV has the same rows, and keeps text as text', async () => {
    const { bank } = await month();
    const rows = parse(
      (await it.api.get(`${bank.path}/journal`, undefined, { headers: { accept: 'text/csv' } }))
        .text,
      { columns: true },
    );
    expect(rows.map(({ amount }) => amount)).toEqual(
      (await bank.journal()).map(({ amount }) => amount),
    );
    expect(rows[4].counterparty).toBe("'=Customer AG");
  });

  test.skipIf(!hasHledger)(
    "hledger, with the manual's rules, arrives at the bank's closing balance",
    async () => {
      const { bank } = await month();
      const folder = mkdtempSync(join(tmpdir(), 'journal-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const { text } = await it.api.get(`${bank.path}/journal`, undefined, {
        headers: { accept: 'text/csv' },
      });
      writeFileSync(join(folder, 'journal.csv'), text);
      writeFileSync(
        join(folder, 'opening.journal'),
        `${day(-3)} Opening\n  bank  500.00 EUR\n  equity\n`,
      );
      const { stdout, stderr } = await runToEnd(
        'hledger',
        [
          '-f',
          'opening.journal',
          '-f',
          'journal.csv',
          '--rules-file',
          `${ROOT}examples/journal.rules`,
          'balance',
          '-O',
          'csv',
        ],
        {},
        { cwd: folder },
      );
      expect(stderr).toBe('');
      expect(ok(await it.api.get(`${bank.path}/reconciliation`)).bankBalance).toBe('559.00');
      expect(Object.fromEntries(parse(stdout))).toMatchObject({
        bank: '559.00 EUR',
        6000: '40.00 EUR',
        1200: '-100.00 EUR',
        uncoded: '-5.00 EUR',
      });
    },
  );
}
