import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import {
  TURKISH_IBAN,
  openCompany,
  payTo,
  randomIban,
  releaseFileOf,
} from '../support/bank-accounts.ts';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { paymentNow, tell } from '../support/payouts.ts';
import { balances, listAll, pay } from '../support/requests.ts';

export function finding(it) {
  const payee = (name) => ({ name, IBAN: randomIban() });
  const inWords = (xml, ...lines) =>
    xml.replace(
      /<\/(StsRsnInf|RtrRsnInf)>/,
      (end) => lines.map((line) => `<AddtlInf>${line}</AddtlInf>`).join('') + end,
    );

  async function newCompany() {
    const api = await it.tenant();
    return { ...(await openCompany(api)), api };
  }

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

    for (const q of ['MÜLLER', 'muller &', 'Invoice_7', first.endToEndId.slice(-14)])
      expect(await found({ q }), q).toEqual([1]);
    for (const q of ['ГАЗП', 'tr33 0006 1005', 'rf18 5390'])
      expect(await found({ q }), q).toEqual([2]);
    expect(await found({ q: 'march-run' })).toEqual([2, 1]);
    for (const q of ['\\', "'", '%', '_', 'nobody', '\u0301'])
      expect(await found({ q }), q).toEqual([]);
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
