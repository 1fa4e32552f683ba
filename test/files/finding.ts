import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import {
  TURKISH_IBAN,
  openCompany,
  payTo,
  postBankAccount,
  randomIban,
  releaseFileOf,
} from '../support/bank-accounts.ts';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { paymentNow, tell } from '../support/payouts.ts';
import { balances, createPlan, deposit, listAll, ok, pay } from '../support/requests.ts';

export function finding(it) {
  const payee = (name) => ({ name, IBAN: randomIban() });
  const inWords = (xml, ...lines) =>
    xml.replace(
      /<\/(StsRsnInf|RtrRsnInf)>/,
      (end) => lines.map((line) => `<AddtlInf>${line}</AddtlInf>`).join('') + end,
    );

  async function newCompany() {
    const api = await it.tenant();
    const company = await openCompany(api);
    async function simulate(steps, terms = {}) {
      const planId = await createPlan(api, steps, { account: company.account, ...terms });
      return ok(await api.post(`/api/plans/${planId}/simulate`)).warnings;
    }
    const codes = async (steps, terms?) =>
      (await simulate(steps, terms)).map(({ step, code }) => `${step} ${code}`);
    return { ...company, api, simulate, codes };
  }

  test('an account that was never paid is new, or changed if its name was paid elsewhere', async () => {
    const { run, codes, simulate } = await newCompany();
    const known = payee('Müller Łódź');
    await run([payTo('10', known)]);
    const steps = [
      { ...known, name: 'Renamed' },
      payee('MULLER  lodz'),
      payee('MuellerLodz'),
      payee('Miller'),
    ].map((each) => payTo('11', each));
    expect(await codes(steps)).toEqual([
      '1 beneficiary_changed',
      '2 beneficiary_changed',
      '3 new_beneficiary',
    ]);
    expect((await simulate(steps))[0].message).toContain(
      `ending in ${known.IBAN.slice(-4)}; that payment is queued`,
    );
    expect(await (await newCompany()).codes([payTo('10', known)])).toEqual(['0 new_beneficiary']);
  });

  test('a number is the same account in its IBAN, and another at another bank', async () => {
    const { run, codes } = await newCompany();
    const address = { town: 'Leeds', country: 'GB' };
    const at = (sortCode) => payTo('2', { sortCode, accountNumber: '31926819', address });
    await run([payTo('1', { IBAN: 'GB29NWBK60161331926819' })]);
    expect(await codes([at('601613'), at('200000')])).toEqual(['1 beneficiary_changed']);
  });

  test('what was rejected, returned or cancelled was not paid', async () => {
    const { api, run, codes } = await newCompany();
    const steps = ['A', 'B', 'C', 'D'].map((name) => payTo('10', payee(name)));
    const [cancelled, rejected, returned, settled] = (await run(steps)).payments;
    ok(await api.post(`/api/payments/${cancelled.paymentId}/cancel`));
    await releaseFileOf(api, settled);
    await tell(
      api,
      statusReport([
        [rejected, 'RJCT', 'AC04'],
        [settled, 'ACSC'],
      ]),
    );
    await tell(api, paymentReturn(returned, '10.00', 'R1'));
    expect(await codes(steps)).toEqual([
      '0 new_beneficiary',
      '1 new_beneficiary',
      '2 new_beneficiary',
      '3 possible_duplicate',
    ]);
  });

  test('a duplicate is looked for among the steps, in 14 days, and in a year if its text has a digit', async () => {
    const { api, run, codes } = await newCompany();
    const known = payee('Landlord');
    const step = (remittance, amount = '10') => payTo(amount, known, { remittance });
    const { planId, payments } = await run([step('Rent'), step('Invoice 41')]);
    await releaseFileOf(api, payments[0]);
    const afterDays = async (days) => {
      await it.world.sql(
        `UPDATE payments SET created_at = paid_at, execution_date = paid_at
         FROM (SELECT now() - $2 * interval '1 day' AS paid_at) AS earlier WHERE plan_id = $1`,
        [planId, days],
      );
      return codes([step('rent'), step('INVOICE  41'), step('Invoice 42'), step('Rent', '11')]);
    };
    expect(await afterDays(13.9)).toEqual(['0 possible_duplicate', '1 possible_duplicate']);
    expect(await afterDays(14.1)).toEqual(['1 possible_duplicate']);
    expect(await afterDays(364)).toEqual(['1 possible_duplicate']);
    expect(await afterDays(367)).toEqual([]);
    expect(await codes([step(undefined), step('x'), step(undefined)])).toEqual([
      '2 possible_duplicate',
    ]);
  });

  test('an amount is unusual above five times the most paid in that currency', async () => {
    const { api, account, run, codes } = await newCompany();
    const known = { ...payee('Supplier'), address: { town: 'Bonn', country: 'DE' } };
    await run([payTo('9', known), payTo('100', known)]);
    await deposit(api, account, 'USD', '9000');
    ok(await postBankAccount(api, [account], { asset: 'USD' }), 201);
    expect(
      await codes([
        payTo('500', known),
        payTo('500.01', known),
        payTo('9000', known, { asset: 'USD' }),
      ]),
    ).toEqual(['1 unusual_amount']);
  });

  test('a dry run says where the bank will get something else, and refuses nothing', async () => {
    const { codes, run } = await newCompany();
    const steps = [
      payee('N'.repeat(70)),
      payee('M'.repeat(71)),
      payee('東京商事'),
      { name: 'T'.repeat(71), IBAN: TURKISH_IBAN },
    ].map((each) => payTo('1', each));
    const terms = { executionDate: '2020-01-02' };
    expect((await codes(steps, terms)).filter((code) => !code.endsWith('new_beneficiary'))).toEqual(
      ['0 date_moved', '1 name_shortened', '2 name_guessed', '3 address_missing'],
    );
    expect((await run(steps, terms)).status).toBe('pending');
  });

  test('payments are found by part of any text, and by their filters', async () => {
    const { api, run, bankAccountId } = await newCompany();
    const steps = [
      payTo('1', payee('Müller & Söhne'), { remittance: '100% of invoice_7' }),
      payTo(
        '2',
        { name: 'Газпром', IBAN: TURKISH_IBAN },
        { creditorReference: 'RF18539007547034' },
      ),
    ];
    const [first, second] = (await run(steps, { reference: 'March-Run' })).payments;
    const [third] = (await (await openCompany(api)).run([pay('3')])).payments;
    await (await newCompany()).run(steps);
    const found = async (query) =>
      (await listAll(api, `/api/payments?${new URLSearchParams(query)}`, 1)).map(({ amount }) =>
        Number(amount),
      );

    for (const q of ['MÜLLER', 'muller &', '%', '_', 'Invoice_7', first.endToEndId.slice(-14)])
      expect(await found({ q }), q).toEqual([1]);
    for (const q of ['ГАЗП', 'tr33 0006 1005', 'rf18 5390'])
      expect(await found({ q }), q).toEqual([2]);
    expect(await found({ q: 'march-run' })).toEqual([2, 1]);
    for (const q of ['\\', "'", 'nobody', '\u0301']) expect(await found({ q }), q).toEqual([]);
    expect(await found({ bankAccountId })).toEqual([2, 1]);
    expect(await found({ fileId: second.fileId, q: 'march' })).toEqual([2]);
    expect([await found({ asset: 'eur' }), await found({ asset: 'USD' })]).toEqual([[3, 2, 1], []]);
    expect([await found({ from: third.createdAt }), await found({ to: third.createdAt })]).toEqual([
      [3],
      [2, 1],
    ]);
  });

  test('the CSV has every match, and no text that would run as a formula', async () => {
    const { api, run } = await newCompany();
    const beneficiary = payee('=HYPERLINK("x")');
    await run([payTo('1.5', beneficiary, { remittance: '-2, "net"' }), pay('2'), pay('3')], {
      reference: '@run',
    });
    const { text } = await api.get('/api/payments?limit=1', undefined, {
      headers: { accept: 'text/csv' },
    });
    expect(parse(text, { columns: true })).toMatchObject([
      { amount: '3.00' },
      { amount: '2.00' },
      {
        amount: '1.50',
        name: `'${beneficiary.name}`,
        IBAN: beneficiary.IBAN,
        remittance: `'-2, "net"`,
        planReference: "'@run",
        scheme: 'sepa',
      },
    ]);
  });

  test("a payment gives the bank's own words, or else ours for its code", async () => {
    const { api, run } = await newCompany();
    const { payments } = await run([pay('1'), pay('2'), pay('3'), pay('4')]);
    await releaseFileOf(api, payments[0]);
    await tell(
      api,
      inWords(statusReport([[payments[0], 'RJCT', 'AC04']]), 'Konto erloschen', 'seit Mai'),
    );
    await tell(
      api,
      statusReport([
        [{ uetr: payments[1].uetr }, 'RJCT', 'AC04'],
        [payments[2], 'RJCT', 'ZZ99'],
      ]),
    );
    await tell(api, inWords(paymentReturn(payments[3], '4.00', 'R1'), `${'x'.repeat(499)}😀`));
    expect((await listAll(api, '/api/payments')).map(({ reasonText }) => reasonText)).toEqual([
      'x'.repeat(499),
      null,
      'The account is closed.',
      'Konto erloschen seit Mai',
    ]);
  });

  test('a payee check or a block asks for attention and moves no money, until the outcome', async () => {
    const { api, run, account } = await newCompany();
    const codes = ['RVNM', 'RVMC', 'RVNA', 'BLCK', 'ACWP', 'ACPD'];
    const { payments } = await run(codes.map(() => pay('1')));
    await releaseFileOf(api, payments[0]);
    await tell(api, statusReport(codes.map((code, index) => [payments[index], code])));
    expect(
      (await listAll(api, '/api/payments'))
        .reverse()
        .map(({ status, attentionReason }) => `${status} ${attentionReason}`),
    ).toEqual([
      ...Array(3).fill('submitted payee_not_verified'),
      'submitted blocked_by_bank',
      ...Array(2).fill('accepted null'),
    ]);
    expect((await balances(api, account)).EUR.inFlight).toBe('6.00');
    await tell(api, statusReport([[payments[0], 'ACSC']]));
    await tell(api, statusReport([[payments[0], 'RVNM']]));
    expect(await paymentNow(api, payments[0])).toMatchObject({
      status: 'settled',
      needsAttention: false,
      reasonText: null,
    });
  });
}
