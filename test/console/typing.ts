import { expect, test } from 'vitest';
import { listAll } from '../support/requests.ts';
import { expectAccessible } from './accessibility.ts';
import { press, sees, typePlan } from './fixture.ts';

export function typing(it) {
  test('a filter takes a day key by key, or from its calendar, and says when it has none', async () => {
    const { signIn } = await it.company();
    const page = await signIn('viewer', { at: '/accounts/main' });
    const [from, to] = [page.getByLabel('From day'), page.getByLabel('To day')];
    await from.pressSequentially('4/3/2021', { delay: 60 });
    await to.pressSequentially('31022021');
    await to.press('Enter');
    await sees(page, 'Not used: it must be a day that exists');
    await page.waitForURL('**/main?from=2021-03-04');

    await to.fill('2021-03-05');
    await sees(page, 'No entries');
    await page.getByRole('button', { name: 'Open the calendar' }).last().click();
    await page.getByRole('button', { name: '9 March 2021', exact: true }).waitFor();
    await expectAccessible(page);
    await press(page, '9 March 2021');
    await page.waitForURL('**/main?from=2021-03-04&to=2021-03-09');
    await press(page, 'Clear filters');
    await expect.poll(() => Promise.all([from.inputValue(), to.inputValue()])).toEqual(['', '']);
  });

  test('a day that is impossible or half typed, and an amount with two readings, save nothing', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/new' });
    await typePlan(page, '12.500');
    await press(page, 'Save draft');
    await sees(page, 'Could mean two things: write 12500 or 12.50');
    await page.getByLabel('Amount').fill('12500');
    for (const typed of ['31/02/2099', '15/03']) {
      await page.getByLabel('Pay on').fill(typed);
      await press(page, 'Save draft');
      await sees(page, /^Must be a day that exists/);
    }
    await page.getByLabel('Pay on').fill('2.3.2099');
    await sees(page, /Monday,? 2 March 2099/);
    await press(page, 'Save draft');
    await sees(page, 'Paying bank account');
    expect(await listAll(api, '/api/plans')).toMatchObject([
      { executionDate: '2099-03-02', steps: [{ amount: '12500.00' }] },
    ]);
  });

  test('a fresh link signs in, in a tab that has shown a bad one', async () => {
    const { tenant } = await it.company();
    const page = await it.page();
    await page.goto('/sign-in#opened');
    await page.getByLabel('Sign-in link').fill('pasted');
    await press(page, 'Continue');
    await sees(page, 'That link did not sign you in');
    await page.goto(await it.linkFor(tenant, 'viewer'));
    await page.getByRole('heading', { name: 'Home' }).waitFor();
  });
}
