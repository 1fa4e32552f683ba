import { expect, test } from 'vitest';
import { openCompany, payTo, postBankAccount, releaseFileOf } from '../support/bank-accounts.ts';
import { statusReport, textsIn } from '../support/bank-messages.ts';
import { paymentNow, tell } from '../support/payouts.ts';
import {
  IBAN,
  createPlan,
  execute,
  faults,
  listAll,
  ok,
  pay,
  refused,
} from '../support/requests.ts';

const UK = { asset: 'GBP', accountNumber: '00000101', sortCode: '000001' };
const SWISS = 'CH9300762011623852957';
const ADDRESS = { town: 'Austin', state: 'TX', country: 'US' };

export function schemeRules(it) {
  async function warningsOf({ account }, steps, terms = {}) {
    const planId = await createPlan(it.api, steps, { account, ...terms });
    return ok(await it.api.post(`/api/plans/${planId}/simulate`))
      .warnings.filter(({ code }) => /^(date|text|address)_/.test(code))
      .map(({ step, code, party }) => [step, code, party ?? []].flat().join(' '));
  }

  test('a UK payment has a short id, by which the bank settles it, and is warned of a long text', async () => {
    const company = await openCompany(it.api, UK);
    const beneficiary = { name: 'Example Ltd', accountNumber: '00000202', sortCode: '000001' };
    const steps = ['Eighteen long text', 'Nineteen longer one'].map((remittance) =>
      pay('5', 'GBP', { beneficiary, remittance }),
    );
    expect(await warningsOf(company, steps, { executionDate: '2030-12-26' })).toEqual([
      '0 date_not_working_day',
      '1 text_shortened',
    ]);
    const [payment] = (await company.run(steps)).payments;
    expect(payment.endToEndId).toMatch(/^[A-Z\d]{15}$/);
    expect(textsIn(await releaseFileOf(it.api, payment), 'InstrId')).toContain(payment.endToEndId);
    await tell(it.api, statusReport([[{ endToEndId: payment.endToEndId.toLowerCase() }, 'ACSC']]));
    expect((await paymentNow(it.api, payment)).status).toBe('settled');
  });

  test('today is that of the bank account', async () => {
    const days = [];
    for (const timeZone of ['Pacific/Kiritimati', 'Pacific/Pago_Pago'])
      days.push(
        (await (await openCompany(it.api, { timeZone })).run([pay('1')])).payments[0].executionDate,
      );
    expect(days[0] > days[1]).toBe(true);
    expect(
      faults(await postBankAccount(it.api, [], { timeZone: '+01:00', calendar: 'Mars' })),
    ).toEqual({
      timeZone: expect.stringContaining('IANA'),
      calendar: expect.stringContaining('TARGET'),
    });
  });

  test('each side is asked for its address where banks want one', async () => {
    const company = await openCompany(it.api);
    expect(
      await warningsOf(company, [
        pay('1'),
        payTo('2', { IBAN: SWISS }),
        payTo('3', { IBAN: SWISS, address: ADDRESS }),
      ]),
    ).toEqual(['1 address_missing beneficiary', '1 address_missing payer']);
  });

  test.each([{ IBAN: SWISS }, { IBAN: undefined, accountNumber: '230-1234.01', BIC: 'UBSWCHZH' }])(
    "a payment abroad from the Swiss account %j needs its bank's BIC",
    async (number) => {
      const { account } = await openCompany(it.api, { asset: 'CHF', ...number });
      refused(await execute(it.api, [pay('1', 'CHF')], { account }), 422, 'scheme_unavailable');
      ok(
        await execute(
          it.api,
          [pay('1', 'CHF', { beneficiary: { name: 'Example', IBAN, BIC: 'COBADEFF' } })],
          { account },
        ),
      );
    },
  );

  test('a reference names its issuer, and a US account its type and state', async () => {
    const company = await openCompany(it.api);
    const [payment] = (
      await company.run(
        ['+++090/9337/55493+++', 'RF18 5390 0754 7034'].map((creditorReference) =>
          pay('1', 'EUR', { creditorReference }),
        ),
      )
    ).payments;
    const xml = await releaseFileOf(it.api, payment);
    expect([textsIn(xml, 'Issr'), textsIn(xml, 'Ref')]).toEqual([
      ['BBA', 'ISO'],
      ['090933755493', 'RF18539007547034'],
    ]);
    const us = { routingNumber: '123456780', accountNumber: '101' };
    const beneficiary = {
      ...us,
      name: 'Saver',
      accountNumber: '202',
      accountType: 'savings',
      address: ADDRESS,
    };
    const [saving] = (
      await (
        await openCompany(it.api, { ...us, asset: 'USD' })
      ).run([pay('1', 'USD', { beneficiary })])
    ).payments;
    expect(await releaseFileOf(it.api, saving)).toMatch(/<CtrySubDvsn>TX<.*<Cd>SVGS</s);
  });

  test('payments are found without punctuation, by amount and by day, and export for Excel', async () => {
    const api = await it.tenant();
    const { run } = await openCompany(api);
    await run([payTo('12.50', { name: 'Müller & Co.', IBAN }, { remittance: 'RE-2030/17' })], {
      executionDate: '2030-03-04',
    });
    const queries = [
      'q=mueller+co',
      'q=RE203017',
      'amount=12.5',
      'dueFrom=2030-03-04',
      'amount=1250',
      'dueTo=2030-03-04',
    ];
    const found = await Promise.all(queries.map((query) => listAll(api, `/api/payments?${query}`)));
    expect(found.map(({ length }) => length)).toEqual([1, 1, 1, 1, 0, 0]);
    expect(
      (await api.get('/api/payments?bom=true', undefined, { headers: { accept: 'text/csv' } }))
        .text,
    ).toMatch(/^\uFEFFpaymentId/);
  });
}
