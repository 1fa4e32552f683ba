import { expect, test } from 'vitest';
import { payTo } from '../support/bank-accounts.ts';
import { OWN_ACCOUNT } from '../support/payouts.ts';
import {
  createPlan,
  execute,
  listAll,
  ok,
  openAccount,
  pay,
  setRates,
} from '../support/requests.ts';
import { settled } from '../support/browser.ts';
import { expectAccessible } from './accessibility.ts';
import { COLLEAGUE, dialog, fillIn, press, sees, typePlan } from './fixture.ts';

const row = (page, words) => page.getByRole('row').filter({ hasText: words });

export function rights(it) {
  test("an admin adds and limits a person, and a colleague's change meanwhile is kept", async () => {
    const { api, tenant, staff, signIn } = await it.company();
    const [page, email] = [
      await signIn('admin', { at: '/people?dialog=new' }),
      `clerk@${tenant}.example.com`,
    ];
    await fillIn(page, { 'Email address': email });
    await press(page, 'Add');
    await sees(dialog(page), /at least one tick/);
    await page.getByLabel(/^Viewer/).check();
    await expectAccessible(page);
    await press(page, 'Add');

    await row(page, email).getByRole('button', { name: 'Edit' }).click();
    await page.getByLabel('Only for some accounts').check();
    await page.getByLabel('main', { exact: true }).check();
    await staff.add(email, 'preparer');
    await press(page, 'Save changes');
    await sees(dialog(page), 'Roles: was viewer, and is now preparer');
    await press(page, 'I have seen this');
    await press(page, 'Save changes');
    await sees(page, 'may do is saved');
    expect((await listAll(api, '/api/people'))[0]).toMatchObject({
      roles: ['preparer'],
      accounts: ['main'],
    });

    await row(page, 'admin@').getByRole('button', { name: 'Remove' }).click();
    await press(page, 'Remove person');
    await sees(dialog(page), 'is the last admin');
    await page.goto(`/history?actor=admin@${tenant}.example.com&action=person`);
    await sees(page, `Person: ${email}`);
    await sees(page, 'Accounts: from all to main');
  });

  test('a limited person meets no refusal on any page, and releases from a shared bank account', async () => {
    const { api, tenant, staff, signIn } = await it.company();
    ok(await api.put('/api/bank/accounts/EUR', OWN_ACCOUNT));
    await setRates(api, { USD: '1' });
    const account = await openAccount(api, { EUR: '50' });
    const invoice = pay('7', 'EUR', { reference: 'AP-1' });
    ok(await execute(api, [invoice]));
    const planId = await createPlan(api, [invoice], { account });
    const page = await signIn('approver');
    await staff.add(
      `approver@${tenant}.example.com`,
      'preparer',
      'approver',
      'accountant',
      'admin',
    );
    await staff.limit({ email: `approver@${tenant}.example.com` }, account);

    const refusals = [];
    const watch = (answer) => [403, 404].includes(answer.status()) && refusals.push(answer.url());
    await page.goto(`/plans/${planId}?dialog=execute`);
    page.on('response', watch);
    await press(page, 'Execute and pay');
    await sees(dialog(page), 'repeats a payment of an account that you cannot see');
    await page.getByLabel('Pay step 1 as well').check();
    await dialog(page).locator('button[type=submit]').click();
    await press(page, 'Release');
    await sees(dialog(page), OWN_ACCOUNT.name);
    await Promise.all([page.waitForEvent('download'), press(page, 'Release and download')]);
    const links = await page.getByRole('navigation', { name: 'Sections' }).getByRole('link').all();
    for (const link of links) await link.click().then(() => settled(page));
    page.off('response', watch);
    expect([refusals, links.length]).toEqual([[], 14]);
  });

  test('salaries are booked as one line, and a colleague sees their amounts alone', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/new' });
    await typePlan(page);
    await page.getByLabel('These are salaries').check();
    await press(page, 'Save draft');
    await sees(page, 'One line for each batch');

    const { planId, payments } = ok(
      await execute(api, [payTo('820', { name: 'Employee One', IBAN: OWN_ACCOUNT.IBAN })], {
        categoryPurpose: 'SALA',
      }),
    );
    const colleague = await signIn('admin', { ...COLLEAGUE, at: `/plans/${planId}` });
    await sees(colleague, 'This is a payroll');
    await colleague.goto(`/payments/${payments[0].paymentId}`);
    await sees(colleague, /820\.00\sEUR to Confidential/);
  });
}
