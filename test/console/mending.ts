import { expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { openSignedIn } from '../support/browser.ts';
import { tell } from '../support/payouts.ts';
import {
  IBAN,
  createPlan,
  listAll,
  ok,
  pay,
  setRates,
  statusOf,
  swap,
  transfer,
} from '../support/requests.ts';
import { newIban, statement } from '../support/statements.ts';
import { expectAccessible } from './accessibility.ts';
import { OWN_IBAN, draft, fillIn, press, sees, send } from './fixture.ts';

const step = (page, number) => page.getByRole('group', { name: `Step ${number}`, exact: true });
const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();
const termsOf = (plan) => ({
  ...plan,
  planId: 0,
  planHash: 0,
  createdAt: 0,
  creator: 0,
  status: 0,
  maxRecursion: 0,
});

async function save(page, api) {
  await press(page, 'Save draft');
  await page.waitForURL(/plans\/[\da-f-]{36}/);
  return ok(await api.get(`/api${new URL(page.url()).pathname}`));
}

export function mending(it) {
  test('Edit makes a draft that differs only in what was changed, and aborts the old one', async () => {
    const { api, signIn } = await it.company();
    const uk = {
      name: 'Example Ltd',
      accountNumber: '31926819',
      sortCode: '601613',
      BIC: 'NWBKGB2L',
      address: { town: 'Leeds', country: 'GB' },
    };
    const steps = [
      pay('1250.5', 'EUR', {
        remittance: 'RE-1',
        reference: 'ours',
        purpose: 'SUPP',
        priority: 'urgent',
        row: 7,
      }),
      swap('EUR', 'KWD', { buyAmount: '12.125', maxSpend: '50' }),
      {
        type: 'borrow',
        asset: 'EUR',
        amount: '5',
        collateral: { asset: 'KWD', amount: { step: 1 } },
      },
      { type: 'repay', asset: 'EUR', release: { asset: 'KWD', amount: '1.5' } },
      transfer({ step: 2 }),
      pay('3', 'GBP', { beneficiary: uk }),
    ];
    const terms = {
      reference: 'May',
      executionDate: '2099-03-02',
      categoryPurpose: 'TAXS',
      maxLTV: 0.5,
      metadata: { order: '7' },
      batchBooking: true,
    };
    const planId = await createPlan(api, steps, terms);
    const before = ok(await api.get(`/api/plans/${planId}`));
    const page = await signIn('preparer', { at: `/plans/${planId}`, locale: 'de-DE' });
    await follow(page, 'Edit');
    await sees(step(page, 1), 'Spreadsheet row 7');
    await fillIn(step(page, 1), { Amount: '125,05' });
    await page.reload();
    const after = await save(page, api);
    before.steps[0].amount = '125.05';
    expect(termsOf(after)).toEqual(termsOf(before));
    expect((await statusOf(api, planId)).status).toBe('aborted');
  });

  test('an edit of a plan that has been executed meanwhile saves nothing, and cancels nothing', async () => {
    const { api, signIn } = await it.company();
    const planId = await draft(api);
    const page = await signIn('preparer', { at: `/plans/new?edit=${planId}` });
    await fillIn(page, { Amount: '11' });
    ok(await api.post(`/api/plans/${planId}/execute`));
    await press(page, 'Save draft');
    await sees(page, 'The plan had already been executed');
    await sees(page, 'so it can no longer be edited');
    await expect.poll(() => page.getByLabel('Amount').inputValue()).toBe('11');
    expect(await listAll(api, '/api/plans')).toMatchObject([{ planId, status: 'pending' }]);
  });

  test("Copy leaves the plan as it is, and a long one's steps open one at a time", async () => {
    const { api, signIn } = await it.company();
    const steps = Array.from({ length: 12 }, (_, index) => pay(`${index + 1}`));
    const planId = await createPlan(api, steps, { reference: 'May', executionDate: '2020-01-01' });
    const page = await signIn('preparer', { at: `/plans/${planId}` });
    await follow(page, 'Copy');
    await page.getByRole('button', { name: /^12\. Pay Example GmbH/ }).click();
    await expectAccessible(page);
    await step(page, 12).getByRole('button', { name: 'Move up' }).click();
    const copy = await save(page, api);
    expect([
      copy.reference,
      copy.executionDate,
      copy.steps.slice(-3).map(({ amount }) => amount),
    ]).toEqual([undefined, undefined, ['10.00', '12.00', '11.00']]);
    expect((await statusOf(api, planId)).status).toBe('draft');
  });

  test('Pay again starts from a rejected payment and its reason, but never from one in doubt', async () => {
    const { api, signIn } = await it.company();
    const [rejected, doubted] = await send(api, [
      pay('100', 'EUR', { remittance: 'RE-7' }),
      pay('5'),
    ]);
    await tell(
      api,
      statusReport([
        [rejected, 'RJCT', 'AC04'],
        [doubted, 'RJCT', 'AC04'],
      ]),
    );
    await tell(api, statusReport([[doubted, 'ACSC']]));
    const page = await signIn('preparer', { at: `/plans/new?again=${doubted.paymentId}` });
    await sees(page, 'needs no attention, can be paid again');
    await page.goto(`/payments/${rejected.paymentId}`);
    await follow(page, 'Pay again');
    await sees(page, /The account is closed.*Mend whatever caused that/);
    await expect.poll(() => page.getByLabel('IBAN', { exact: true }).inputValue()).toBe(IBAN);
    const other = newIban();
    await fillIn(page, { IBAN: other });
    expect((await save(page, api)).steps).toMatchObject([
      { amount: '100.00', remittance: 'RE-7', beneficiary: { IBAN: other } },
    ]);

    ok(await api.post(`/api${new URL(page.url()).pathname}/execute`));
    await page.goto(`/payments/${rejected.paymentId}`);
    await sees(page, 'It seems to have been paid again');
    await follow(page, 'Pay again');
    await sees(page, 'Saving this could pay the same debt twice');
  });

  test('an edit that was abandoned says so when it comes back, and can be started again', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', {
      at: `/plans/${await createPlan(api, [pay('1'), pay('2')])}`,
    });
    await follow(page, 'Edit');
    await step(page, 2).getByRole('button', { name: 'Remove' }).click();
    await page.goBack();
    await follow(page, 'Edit');
    await press(page, 'Start again');
    expect((await save(page, api)).steps).toHaveLength(2);
  });

  test('a swap shows its currency, rate and cost, and a moved step keeps the result that it takes', async () => {
    const { api, signIn } = await it.company();
    await setRates(api, { USD: '1.25' }, { spreadBps: 80 });
    const planId = await createPlan(api, [
      transfer('1'),
      swap('EUR', 'USD', { amount: '1' }),
      transfer({ step: 1 }, 'USD'),
    ]);
    const page = await signIn('preparer', { at: `/plans/new?copy=${planId}` });
    await fillIn(step(page, 2), { 'The amount is': ['buy'], 'Amount in USD': '124' });
    await sees(
      page,
      /124\.00\sUSD would cost 100\.00\sEUR\. Today 1 EUR buys 1\.24 USD, after a spread of 80/,
    );
    expect(await step(page, 3).getByRole('button', { name: 'Move up' }).isDisabled()).toBe(true);
    for (const number of [1, 2])
      await step(page, number).getByRole('button', { name: 'Move down' }).click();
    expect((await save(page, api)).steps).toMatchObject([
      { buyAmount: '124.00' },
      { amount: { step: 0 } },
      { amount: '1.00' },
    ]);
  });

  test("far from UTC, Copy keeps tomorrow's date, and a suggestion has the reader's day", async () => {
    const { api, tenant } = await it.company();
    const planId = await draft(api, { executionDate: '2099-03-02' });
    const [{ bankAccountId, createdAt }] = await send(api, [pay('100')]);
    await tell(api, statement({ IBAN: OWN_IBAN }, 2, 0, [{ amount: -100 }]));
    // In either zone it is another day than in UTC.
    const isWest = new Date(createdAt).getUTCHours() < 11;
    const timeZone = isWest ? 'Etc/GMT+12' : 'Etc/GMT-14';
    const link = await it.linkFor(tenant, 'preparer', 'accountant');
    const page = await openSignedIn(it.browser, link, { timezoneId: timeZone });
    await page.goto(`/reconciliation/${bankAccountId}`);
    await sees(
      page.locator('.suggestion'),
      new Date(createdAt).toLocaleDateString('en-GB', { dateStyle: 'medium', timeZone }),
    );
    await page.context().close();

    const western = await openSignedIn(it.browser, await it.linkFor(tenant, 'preparer'), {
      timezoneId: 'America/Los_Angeles',
    });
    await western.clock.setFixedTime('2099-03-02T02:00:00Z');
    await western.goto(`/plans/new?copy=${planId}`);
    expect((await save(western, api)).executionDate).toBe('2099-03-02');
    await western.context().close();
  });
}
