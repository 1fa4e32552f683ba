import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { banked, day } from '../cash/support.ts';
import { listAll, ok } from '../support/requests.ts';
import { dialog, fillIn, press, sees } from './fixture.ts';

const tableOf = (page, name) => page.getByRole('table', { name });

export function cash(it) {
  test('Home marks the first day short, opens a day by keyboard, and funds the account', async () => {
    const { api, signIn } = await it.company();
    const bank = await banked(api);
    await bank.post(-1, [{ amount: 1000 }]);
    ok(await api.patch(bank.path, { overdraft: '200', label: 'Works' }));
    for (const [amount, offset] of [
      ['-1300', 3],
      ['-50', 4],
    ])
      ok(await bank.expect(amount, offset, `TAX${offset}`), 201);
    const page = await signIn('preparer');
    await sees(page, /Beyond its overdraft from .* lacks 150\.00\sEUR/);
    await page.getByRole('button', { name: /^Works/ }).click();
    await sees(page, 'First day short');

    const chart = page.getByRole('slider');
    await chart.press('ArrowRight');
    await expect
      .poll(() => chart.getAttribute('aria-valuetext'))
      .toMatch(/-350\.00\sEUR, expected/);
    await chart.press('Enter');
    await sees(dialog(page), 'TAX4');
    await press(page, 'Day before');
    await page.reload();
    await sees(dialog(page), 'TAX3');
    await press(page, 'Close');
    // A tap has no pointer that moves there first.
    const { x, y, width } = await chart.boundingBox();
    await chart.dispatchEvent('click', { clientX: x + width - 1, clientY: y + 50 });
    await page.waitForURL(new RegExp(`day=${day(30)}`));
    await press(page, 'Close');
    await press(page, 'Show as a table');
    await sees(
      tableOf(page, 'Cash by day').getByRole('row', { name: 'First day short' }),
      '-300.00',
    );

    await page.getByRole('link', { name: 'Fund this account' }).click();
    await fillIn(page, { 'From account': ['main'] });
    await press(page, 'Save draft');
    await page.waitForURL(/plans\/[\da-f]{8}/);
    expect((await listAll(api, '/api/plans'))[0].steps).toMatchObject([
      { type: 'pay', amount: '150.00', beneficiary: { IBAN: bank.IBAN } },
    ]);
  });

  test('expected money is pasted with a fault, mended, and booked at another amount', async () => {
    const { api, signIn } = await it.company();
    const bank = await banked(api);
    const page = await signIn('accountant', { at: '/expected?dialog=paste' });
    const paste = (amount) =>
      `Due\tAmount\tInvoice\n${day(1)}\t1,190.00\tINV-1\tAlpha AG\t1200\n${day(2)}\t${amount}\tTAX\n`;
    await fillIn(dialog(page), {
      'Bank account': [bank.bankAccountId],
      'Rows from a spreadsheet': paste('12.500'),
    });
    await press(page, 'Add all');
    await sees(dialog(page), /Row 3: the amount could mean two things/);
    await fillIn(dialog(page), { 'Rows from a spreadsheet': paste('(12.50 €)') });
    await sees(dialog(page), /2 items: 1,190\.00\sEUR in, and 12\.50\sEUR out/);
    await press(page, 'Add all');
    await sees(tableOf(page, 'Expected money'), 'Alpha AG · INV-1');

    await bank.post(0, [{ amount: 1170, text: 'INV-1 less discount', ref: 'A' }]);
    await page.goto(
      `/reconciliation/${bank.bankAccountId}?line=${(await bank.line('A')).lineId}&way=Expected`,
    );
    await dialog(page).getByLabel('Expected item').selectOption({ index: 1 });
    await sees(dialog(page), /20\.00\sEUR less than was expected/);
    await press(page, 'Book as expected');
    await sees(page, 'the item is received');
    expect(await bank.journal()).toMatchObject([{ amount: '1170.00', code: '1200' }]);
  });

  test('a month is cleared with codes and parts, closed, exported and reopened', async () => {
    const { api, signIn } = await it.company();
    const bank = await banked(api);
    const lastMonth = -new Date().getUTCDate();
    await bank.post(lastMonth, [
      { amount: -10, party: 'Telecom AG', ref: 'A' },
      { amount: -11, party: 'Telecom AG', ref: 'B' },
      { amount: -119, party: 'Shop AG' },
    ]);
    await bank.book('A', { code: '6805' });
    const page = await signIn('accountant', { at: `/closing?month=${day(lastMonth).slice(0, 7)}` });
    await page.getByRole('link', { name: '2 lines are open' }).click();
    await page.getByRole('link', { name: 'Telecom AG' }).click();
    await sees(dialog(page), 'This party had this code last time.');
    await press(page, 'Book line');
    await page.getByRole('link', { name: 'Shop AG' }).click();
    await press(page, 'Split into parts');
    await fillIn(dialog(page), {
      'Amount of part 1': '100',
      'Code of part 1': '6815',
      'Amount of part 2': '18',
      'Code of part 2': '1406',
    });
    await press(page, 'Book line');
    await sees(dialog(page), /Leaves 1\.00 of the line in no part/);
    await fillIn(dialog(page), { 'Amount of part 2': '19' });
    await press(page, 'Book line');
    await sees(page, 'No line fits these filters.');

    await page.goto(`/closing?month=${day(lastMonth).slice(0, 7)}`);
    await press(page, 'Close month');
    await dialog(page)
      .getByRole('button', { name: /^Lock through/ })
      .click();
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Journal')]);
    expect((await readFile(await file.path(), 'utf8')).match(/-[\d.]+,EUR,\d+/g)).toEqual([
      '-10.00,EUR,6805',
      '-11.00,EUR,6805',
      '-100.00,EUR,6815',
      '-19.00,EUR,1406',
    ]);

    await press(page, 'Reopen');
    await fillIn(dialog(page), { 'Why?': 'A code' });
    // A colleague closes more days meanwhile.
    await bank.post(0, []);
    ok(await bank.close(0));
    await press(page, 'Reopen period');
    await sees(dialog(page), 'It has changed since you opened it, so nothing was done');
    await press(page, 'I have seen this');
    await press(page, 'Reopen period');
    await sees(page, 'Close month');
    await page.goto(
      `/reconciliation/${bank.bankAccountId}?line=${(await bank.line('B')).lineId}&way=Code`,
    );
    await dialog(page).getByRole('textbox', { name: 'Code' }).fill('6810');
    await press(page, 'Change code');
    await sees(page, 'The code is changed.');
    expect((await bank.journal())[1].code).toBe('6810');
  });

  test('parts that were typed for one line do not code the lines that are chosen next', async () => {
    const { api, signIn } = await it.company();
    const bank = await banked(api);
    await bank.post(-1, [
      { amount: 10, party: 'Alpha AG' },
      { amount: 10, party: 'Beta AG' },
    ]);
    const page = await signIn('accountant', { at: `/reconciliation/${bank.bankAccountId}` });
    await page.getByRole('row', { name: 'Alpha AG' }).getByRole('checkbox').check();
    await press(page, 'Book 1 line');
    await press(page, 'Split into parts');
    await fillIn(dialog(page), {
      'Amount of part 1': '6',
      'Code of part 1': '1',
      'Amount of part 2': '4',
      'Code of part 2': '2',
    });
    await page.keyboard.press('Escape');
    await page.getByRole('row', { name: 'Beta AG' }).getByRole('checkbox').check();
    await press(page, 'Book 2 lines');
    await press(page, 'I have seen this');
    await dialog(page).getByRole('textbox', { name: 'Code' }).fill('4400');
    await press(page, 'Book lines');
    await sees(page, 'Booked 2 lines');
    expect((await bank.journal()).map(({ code }) => code)).toEqual(['4400', '4400']);
  });
}
