import { expect, test } from 'vitest';
import { payTo, postBankAccount, randomIban, releaseFileOf } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { openOffice } from '../support/office.ts';
import { tell } from '../support/payouts.ts';
import {
  deposit,
  listAll,
  ok,
  pay,
  refused,
  setRates,
  swap,
  transfer,
} from '../support/requests.ts';
import { times, until } from '../support/wait.ts';

const invoice = (more?) => [pay('100', 'EUR', { remittance: 'RE-1001', ...more })];

export function coverage(it) {
  /** Each draft sells EUR 1,000, and pays the dollars that it gets. */
  async function withDollars() {
    const office = await openOffice(it, 1);
    await setRates(office.api, { USD: '1' });
    ok(await postBankAccount(office.api, [office.company.account], { asset: 'USD' }), 201);
    const dollars = () =>
      office.draft([
        swap('EUR', 'USD', { amount: '1000' }),
        pay({ step: 0 }, 'USD', { beneficiary: { name: randomIban(), IBAN: randomIban() } }),
      ]);
    return { ...office, dollars };
  }

  test('it counts while every amount is within 2% of what was approved, and again when it is back', async () => {
    const { api, first, dollars, awaiting, queueOf } = await withDollars();
    const run = await dollars();
    ok(await run.approve(first));
    for (const [USD, lapses] of [
      ['1.02', []],
      ['1.02001', ['amounts_changed']],
      ['0.97999', ['amounts_changed']],
      ['100', ['amounts_changed']],
      ['0.98', []],
    ]) {
      await setRates(api, { USD });
      expect(await run.lapses(), USD).toEqual(lapses);
      for (const listed of [await awaiting(), await queueOf(first)])
        expect(listed, USD).toHaveLength(lapses.length);
      if (lapses.length > 0)
        expect(refused(await run.execute(), 422, 'approval_required').detail).toMatch('over 2%');
    }
    expect(ok(await run.execute()).payments[0].amount).toBe('980.00');
    await setRates(api, { USD: '100' });
    expect([await run.approvers(), await run.lapses()]).toEqual([[first.email], []]);
  });

  test('an executed plan shows only the approvals that counted', async () => {
    const { api, first, second, dollars } = await withDollars();
    const run = await dollars();
    ok(await run.approve(first));
    await setRates(api, { USD: '2' });
    ok(await run.approve(second));
    ok(await run.execute());
    await setRates(api, { USD: '1' });
    expect(await run.approvers()).toEqual([second.email]);
  });

  test('rates that change while plans are approved and executed never change what is paid', async () => {
    const { api, first, dollars } = await withDollars();
    const runs = await times(12, dollars);
    let isOver = false;
    const bending = (async () => {
      for (let round = 0; !isOver; round++) await setRates(api, { USD: round % 2 ? '1' : '100' });
    })();
    const payments = await Promise.all(
      runs.map(async (run) => {
        for (;;) {
          ok(await run.approve(first));
          const { status, json } = await run.execute();
          if (status === 200) return json.payments[0];
          expect(json.error).toBe('approval_required');
        }
      }),
    ).finally(() => ((isOver = true), bending));
    for (const { planId, amount } of payments) {
      const history = await listAll(api, `/api/history?subject=${planId}`);
      expect(history.find(({ action }) => action === 'plan.approved').detail.totals).toEqual({
        USD: amount,
      });
    }
  });

  test('a rate that commits while the execution waits for its funds is seen', async () => {
    const { api, company, first, dollars } = await withDollars();
    const run = await dollars();
    ok(await run.approve(first));
    const release = await it.world.hold('SELECT FROM accounts WHERE name = $1 FOR NO KEY UPDATE', [
      company.account,
    ]);
    const executing = run.execute();
    await it.world.untilBlocked();
    await setRates(api, { USD: '100' });
    await release();
    refused(await executing, 422, 'approval_required');
  });

  test('a draft that was warned of is a new warning once it is paid, and lists learn of that', async () => {
    const { first, draft, queueOf } = await openOffice(it, 1);
    const [one, other] = [await draft(invoice()), await draft(invoice())];
    for (const run of [one, other]) ok(await run.approve(first));
    ok(await one.execute());
    const again = { allowDuplicateSteps: [0] };
    expect(await other.lapses()).toEqual(['new_warning']);
    refused(await other.execute(first, again), 422, 'approval_required');
    await until('it is back in the queue', async () =>
      (await queueOf(first)).includes(other.planId),
    );
    ok(await other.approve(first));
    expect(await queueOf(first)).toEqual([]);
    ok(await other.execute(first, again));
  });

  test('of two approved drafts of one invoice that are executed at once, one pays', async () => {
    const { first, draft } = await openOffice(it, 1);
    for (let round = 0; round < 5; round++) {
      const steps = invoice({ remittance: `RE-${round}` });
      const runs = [await draft(steps), await draft(steps)];
      for (const run of runs) ok(await run.approve(first));
      const answers = await Promise.all(
        runs.map((run) => run.execute(first, { allowDuplicateSteps: [0] })),
      );
      expect(answers.map(({ json }) => json.error ?? 'paid').sort()).toEqual([
        'approval_required',
        'paid',
      ]);
    }
  });

  test('a rejection that one person posts does not bring a lapsed approval back', async () => {
    const { api, first, draft } = await openOffice(it, 1);
    const steps = invoice({ reference: 'INV-55', remittance: 'Rent February' });
    const [one, other] = [await draft(steps), await draft([{ ...steps[0], amount: '100.01' }])];
    for (const run of [one, other]) ok(await run.approve(first));
    const [payment] = ok(await one.execute()).payments;
    await releaseFileOf(api, payment);
    await tell(api, statusReport([[payment, 'RJCT', 'AC04']]));
    expect(ok(await other.simulate()).warnings).toContainEqual(
      expect.objectContaining({ code: 'refunded_before', repeatsPaymentId: payment.paymentId }),
    );
    refused(await other.execute(), 422, 'approval_required');
  });

  test('a warning that is not grave, or that goes away, ends nothing', async () => {
    const { api, first, draft, paid } = await openOffice(it, 1);
    const [earlier, run] = [await draft(invoice()), await draft(invoice())];
    ok(await run.approve(first));
    ok(await api.post(`${earlier.path}/abort`));
    await paid([pay('1')]);
    expect(ok(await run.simulate()).warnings.map(({ code }) => code)).toEqual(['unusual_amount']);
    ok(await run.execute());
  });

  test('approving gives the refusals of a simulation, but for want of funds', async () => {
    const { api, company, first, draft } = await openOffice(it, 1);
    refused(
      await (await draft([swap('EUR', 'USD', { amount: '1' })])).approve(first),
      422,
      'rate_unavailable',
    );
    refused(
      await (await draft([transfer('200000'), transfer('1', 'EUR', 'nobody')])).approve(first),
      422,
      'unknown_account',
    );
    const large = await draft([pay('200000')]);
    ok(await large.approve(first));
    refused(await large.execute(), 422, 'insufficient_funds');
    await deposit(api, company.account, 'EUR', '100000');
    ok(await large.execute());
  });

  test('the history keeps the note, the totals and every warning', async () => {
    const { api, first, draft } = await openOffice(it, 1);
    const run = await draft([...invoice(), payTo('2.5', { IBAN: randomIban() }), transfer('7')]);
    const { warnings } = ok(await run.simulate());
    ok(await run.approve(first, { note: 'Called them' }));
    const [{ detail }] = await listAll(api, `/api/history?subject=${run.planId}`);
    expect(detail).toMatchObject({ note: 'Called them', totals: { EUR: '102.50' } });
    const briefly = ({ step, code }) => [step, code];
    expect(warnings).not.toEqual([]);
    expect(detail.warnings.map(briefly)).toEqual(warnings.map(briefly));
  });

  test('an approval of an earlier release counts whatever the warnings, unless the plan swaps', async () => {
    const { first, draft, paid, dollars } = await withDollars();
    const [plain, swapping] = [
      await draft([pay('5', 'EUR', { remittance: 'Rent' })]),
      await dollars(),
    ];
    for (const run of [plain, swapping]) ok(await run.approve(first));
    await it.world.sql(
      "UPDATE approvals SET coverage = coverage - 'amounts' - 'warnings', checked_at = NULL WHERE person_id = $1",
      [first.id],
    );
    await paid([pay('5', 'EUR', { remittance: 'Rent' })]);
    expect(ok(await plain.simulate()).warnings).toMatchObject([{ grave: true }]);
    expect([await plain.lapses(), await swapping.lapses()]).toEqual([[], ['amounts_changed']]);
    ok(await plain.execute());
  });
}
