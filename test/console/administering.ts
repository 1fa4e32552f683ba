import { expect, test } from 'vitest';
import { settled } from '../support/browser.ts';
import { listAll, ok } from '../support/requests.ts';
import { dialog, press, sees } from './fixture.ts';

export function administering(it) {
  test('an admin adds a bank account and loads rates, and is told why a withdrawal fails', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('admin');
    const field = (label) => dialog(page).getByLabel(label, { exact: true });

    await page.getByRole('link', { name: 'Bank accounts' }).click();
    await press(page, 'Add bank account');
    await field("Holder's name").fill('Acme Ltd');
    await field('Currency').selectOption('GBP');
    await field('Kind of account').selectOption('sortCode');
    await field('Account number').fill('31926819');
    await field('treasury').check();
    await field('Customer id at the bank (optional)').fill('C1');
    await press(page, 'Add');
    await dialog(page).locator('[aria-invalid=true]:focus').waitFor();
    await page.keyboard.type('60-16-13\n');
    await sees(page, '31926819, sort code 60-16-13');
    const [{ bankAccountId, accounts }] = await listAll(api, '/api/bank-accounts');
    expect(accounts).toEqual(['treasury']);

    // An edit leaves alone what somebody else has changed since the form was opened.
    await page.getByRole('row', { name: 'Acme Ltd' }).getByRole('button', { name: 'Edit' }).click();
    await field('Label (optional)').fill('London');
    await field('Customer id at the bank (optional)').clear();
    const path = `/api/bank-accounts/${bankAccountId}`;
    ok(await api.patch(path, { accounts: ['main'] }));
    await press(page, 'Save changes');
    await press(page, 'I have seen this');
    await press(page, 'Save changes');
    await sees(page, 'The bank account is changed.');
    const edited = ok(await api.get(path));
    expect([edited.label, edited.initiatorId, edited.accounts]).toEqual([
      'London',
      undefined,
      ['main'],
    ]);

    await page.getByRole('link', { name: 'Rates' }).click();
    await press(page, 'Edit rates');
    await field('Base').selectOption('EUR');
    await field('Currency').selectOption('USD');
    await field('For 1 EUR').fill('1,1790');
    await press(page, 'Replace rates');
    await sees(page, 'The rates are replaced.');
    expect(ok(await api.get('/api/rates')).rates).toEqual({ USD: '1.1790' });

    const closing = page.getByRole('table', { name: 'Closing balances' });
    await page.goto('/accounts/main?to=2020-12-31');
    await sees(page, 'No entries.');
    await settled(page);
    await expect.poll(() => closing.getByText('10,000.00').count()).toBe(0);
    await page.getByLabel('To day').fill('2999-12-31');
    await sees(closing, '10,000.00');

    await press(page, 'Withdraw');
    await field('Amount').fill('10,000.01');
    await field('Reference').fill('Too much');
    await press(page, 'Book withdrawal');
    await sees(page, /available, and .* is needed/);
    await expect.poll(() => field('Amount').getAttribute('aria-invalid')).toBe('true');
    await expect.poll(() => field('Amount').inputValue()).toBe('10,000.01');
  });
}
