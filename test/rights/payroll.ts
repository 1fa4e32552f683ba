import { expect, test } from 'vitest';
import { payTo, releaseFileOf } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { openOffice } from '../support/office.ts';
import { resolve, tell } from '../support/payouts.ts';
import { listAll, newKey, ok } from '../support/requests.ts';
import { act, newIban, statement } from '../support/statements.ts';
import { openStream } from '../support/stream.ts';
import { until } from '../support/wait.ts';
import { subscribe } from '../support/webhooks.ts';

const SECRET = /Employee One|Gehalt|Lohnlauf/;

export function payroll(it) {
  async function withPayroll() {
    const office = await openOffice(it, 0);
    const [clerk, outsider] = [
      await office.staff.hire('preparer'),
      await office.staff.hire('preparer', 'accountant', 'admin'),
    ];
    const employee = { name: 'Employee One', IBAN: newIban() };
    const steps = [payTo('820', employee, { remittance: 'Gehalt 03', purpose: 'SALA' })];
    const run = await office.draft(steps, undefined, { by: clerk, reference: 'Lohnlauf' });
    return { ...office, clerk, outsider, employee, steps, run };
  }

  test('its maker sees and finds its payees, and others find it only by its whole id', async () => {
    const { api, company, clerk, outsider, employee, run } = await withPayroll();
    const [payment] = ok(await run.execute()).payments;
    await releaseFileOf(api, payment);
    await tell(
      api,
      statement(company, 2, 0, [
        {
          amount: -820,
          id: payment.endToEndId,
          ref: 'B1',
          party: employee.name,
          text: 'Gehalt 03',
        },
      ]),
    );
    const searches = [
      'payments?q=employee',
      `payments?q=${employee.IBAN}`,
      'payments?q=lohnlauf',
      'plans?reference=Lohnlauf',
      'bank/lines?q=gehalt',
      `payments?q=${payment.endToEndId}`,
      'bank/lines?q=B1&open=false',
    ];
    const found = (who) =>
      Promise.all(searches.map(async (search) => (await listAll(who, `/api/${search}`)).length));
    expect([await found(clerk), await found(outsider)]).toEqual([
      [1, 1, 1, 1, 1, 1, 1],
      [0, 0, 0, 0, 0, 1, 1],
    ]);
    expect(ok(await outsider.get(run.path))).toMatchObject({
      confidential: true,
      reference: null,
      steps: [{ amount: '820.00', beneficiary: null }],
    });
    expect((await clerk.get(run.path)).text).toMatch(SECRET);
  });

  test('a draft cannot be used to ask for a salary, or for who gets one', async () => {
    const { outsider, employee, steps, run, draft } = await withPayroll();
    expect(ok(await run.simulate(outsider)).warnings).toEqual([]);
    const asking = await draft(
      [{ ...steps[0], purpose: undefined }, payTo('9000', { ...employee, IBAN: newIban() })],
      undefined,
      { by: outsider },
    );
    const codes = async (who?) => ok(await asking.simulate(who)).warnings.map(({ code }) => code);
    expect(await codes(outsider)).toEqual(['new_beneficiary', 'new_beneficiary']);
    ok(await run.execute());
    expect([await codes(), await codes(outsider)]).toEqual([
      ['possible_duplicate', 'beneficiary_changed', 'unusual_amount'],
      ['new_beneficiary', 'new_beneficiary'],
    ]);
  });

  test("an approval's entry in the history shows no warning that comes from it", async () => {
    const { api, first, outsider, steps, run, draft } = await withPayroll();
    ok(await run.approve(first));
    ok(await run.execute());
    const again = await draft([{ ...steps[0], purpose: undefined }]);
    ok(await again.approve(first));
    const seenBy = async (who) =>
      (await listAll(who, '/api/history?action=plan.approved')).map(({ detail }) => [
        Object.keys(detail).includes('openWarnings'),
        ...detail.warnings.map(({ code }) => code),
      ]);
    expect(await seenBy(api)).toEqual([
      [false, 'possible_duplicate'],
      [false, 'new_beneficiary'],
    ]);
    expect(await seenBy(outsider)).toEqual([[false, 'new_beneficiary'], [false]]);
  });

  test("a line with no id is withheld if it has a salary's account and amount, whatever is done to it", async () => {
    const { api, company, outsider, employee, run } = await withPayroll();
    const [payment] = ok(await run.execute()).payments;
    await releaseFileOf(api, payment);
    const line = (amount) => ({
      amount,
      ref: `B${amount}`,
      party: employee.name,
      iban: employee.IBAN,
    });
    await tell(api, statement(company, 2, 0, [line(-820), line(815), line(20)]));
    const [credit, debit] = (await listAll(api, '/api/bank/lines')).filter(
      ({ amount }) => amount !== '20.00',
    );
    ok(await act(api, credit, 'dismiss', { note: 'n' }));
    ok(await act(api, debit, 'book', { account: company.account }));
    const parties = async () =>
      (await listAll(outsider, '/api/bank/lines')).map(({ amount, counterparty }) => [
        amount,
        counterparty,
      ]);
    const withheld = { '-820.00': null, '815.00': null, '20.00': employee.name };
    expect(Object.fromEntries(await parties())).toEqual(withheld);
    await tell(api, statusReport([[payment, 'RJCT', 'AC04']]));
    expect(Object.fromEntries(await parties())).toEqual(withheld);
  });

  test("a stream and a person's webhook withhold it, a key's webhook does not, and a leaver's gets nothing", async () => {
    const { api, staff, outsider, run } = await withPayroll();
    const leaver = await staff.hire('admin', 'payroll');
    const hooks = await Promise.all(
      [api, outsider, leaver].map((who) =>
        subscribe(it.world, who, undefined, ['payment.rejected']),
      ),
    );
    await staff.remove(leaver.email);
    const stream = await openStream(outsider, run.planId);
    const [payment] = ok(await run.execute()).payments;
    await releaseFileOf(api, payment);
    await tell(api, statusReport([[payment, 'RJCT', 'AC04']]));
    await stream.untilEnded();
    expect(stream.events().at(-1).payments).toMatchObject([
      { amount: '820.00', beneficiary: null, reason: 'AC04', reasonText: null },
    ]);
    const ofLeaver = hooks.pop();
    await until('each has it', () => hooks.every(({ requests }) => requests.length > 0));
    expect(hooks.map(({ requests }) => SECRET.test(requests[0].body))).toEqual([true, false]);
    const delivery = await until("the leaver's is over", async () =>
      (await listAll(api, `${ofLeaver.path}/deliveries`)).find(
        ({ status }) => status !== 'pending',
      ),
    );
    expect([delivery.status, ofLeaver.requests]).toEqual(['failed', []]);
  });

  test('a replay withholds what the person may no longer see', async () => {
    const { api, staff, run } = await withPayroll();
    const [accountant, key] = [await staff.hire('accountant', 'payroll'), newKey()];
    const [payment] = ok(await run.execute()).payments;
    await releaseFileOf(api, payment);
    const send = () =>
      resolve({ post: (path, body) => accountant.post(path, body, { key }) }, payment, 'settled');
    expect((await send()).text).toMatch(SECRET);
    await staff.add(accountant.email, 'accountant');
    expect(await send()).toMatchObject({
      replayed: true,
      json: { status: 'settled', beneficiary: null },
    });
  });
}
