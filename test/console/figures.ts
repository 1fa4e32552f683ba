import { expect, test } from 'vitest';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { tell } from '../support/payouts.ts';
import {
  createPlan,
  deposit,
  execute,
  listAll,
  ok,
  pay,
  setRates,
  swap,
  transfer,
} from '../support/requests.ts';
import { statement } from '../support/statements.ts';
import { OWN_IBAN, dialog, press, sees, send } from './fixture.ts';

const rowOf = (page, name) => page.getByRole('row', { name }).first();
const fees = (count) =>
  statement(
    { IBAN: OWN_IBAN },
    2,
    0,
    Array.from({ length: count }, (_, index) => ({ amount: -1, text: `Fee ${index}` })),
  );

export function figures(it) {
  test('Home counts all that waits, and prices what a swap pays', async () => {
    const { api, tenant, signIn } = await it.company({ approvals: 1 });
    await setRates(api, { USD: '1.25' });
    await deposit(api, 'main', 'USD', '62500');
    await createPlan(api, [swap('USD', 'EUR', { amount: '62500' }), pay({ step: 0 }), pay('10')], {
      reference: 'The oldest',
    });
    for (let count = 0; count < 21; count++) await createPlan(api, [transfer('1')]);
    await tell(api, paymentReturn({ endToEndId: 'UNKNOWN' }, '5.00', 'R'));
    await tell(api, fees(51));

    const page = await it.open(await it.linkFor(tenant, 'approver', 'accountant'));
    await sees(rowOf(page, 'The oldest'), '50,010.00');
    for (const words of [
      '18 more plans to approve',
      '1 bank report matched no payment',
      '47 more open lines',
    ])
      await sees(page, words);
    await signIn('viewer');
    await sees(page, 'Nothing waits for you');
  });

  test("a cancelled salary is in neither the plan's total nor its file's list", async () => {
    const { api, signIn } = await it.company();
    const { planId, payments } = ok(
      await execute(api, [pay('100'), pay('25')], { reference: 'Salaries' }),
    );
    ok(await api.post(`/api/payments/${payments[1].paymentId}/cancel`));
    const page = await signIn('viewer', { at: '/plans' });
    await expect
      .poll(() => rowOf(page, 'Salaries').innerText())
      .toMatch(/100\.00 EUR\s+1 cancelled/);
    await page.goto(`/plans/${planId}`);
    await expect
      .poll(() => page.getByRole('table', { name: 'Totals' }).innerText())
      .toMatch(/100\.00 EUR\s+2 payments, less 1 cancelled/);
    await page.getByRole('link', { name: /^1 payment on/ }).click();
    await expect
      .poll(() => page.getByRole('table', { name: 'Payments' }).locator('tbody tr').allInnerTexts())
      .toEqual([expect.stringContaining('100.00')]);
  });

  test('a plan whose only payment came back says so', async () => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    await tell(api, paymentReturn(payment, '100.00', 'R'));
    const page = await signIn('viewer', { at: '/plans' });
    await expect.poll(() => rowOf(page, '1 payment').innerText()).toMatch(/Returned\s+Nothing/);
    await page.goto(`/plans/${payment.planId}`);
    await sees(page.getByRole('status'), 'Returned');
    expect(await page.getByText('Completed').count()).toBe(0);
  });

  test('once the last page of open lines is cleared, the one before it is shown', async () => {
    const { api, signIn } = await it.company();
    await tell(api, fees(26));
    const [{ bankAccountId }] = await listAll(api, '/api/bank-accounts');
    const page = await signIn('accountant', { at: `/reconciliation/${bankAccountId}` });
    const rows = page.getByRole('table', { name: 'Statement lines' }).locator('tbody tr');
    await press(page, 'Next');
    await expect.poll(() => rows.count()).toBe(1);
    await rows.getByRole('link').click();
    await press(page, 'Book line');
    await expect.poll(() => rows.count()).toBe(25);
  });

  test('downloading a file names the refunded payments that it still holds', async () => {
    const { api, signIn } = await it.company();
    const payments = await send(api, [pay('100'), pay('25')]);
    await tell(api, statusReport([[payments[1], 'RJCT', 'AC04']]));
    const page = await signIn('approver', { at: '/files' });
    await press(page, 'Download');
    await sees(dialog(page), 'It still holds 1 payment that was refunded');
    await sees(dialog(page), /Example GmbH, 25\.00\sEUR, rejected/);
    await Promise.all([page.waitForEvent('download'), press(page, 'Download copy')]);
    await page.getByRole('link', { name: 'History' }).click();
    await sees(page, 'File downloaded');
  });

  test('Rates says until when its rates can be used, and when they no longer can', async () => {
    const { api, signIn } = await it.company();
    await setRates(api, { USD: '1.25' });
    const page = await signIn('viewer', { at: '/rates' });
    await sees(page, 'Usable until');
    await setRates(api, { USD: '1.25' }, { asOf: '2020-01-01T00:00:00Z' });
    await page.reload();
    await sees(page, 'These rates are too old to use');
  });
}
