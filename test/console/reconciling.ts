import { expect, test } from 'vitest';
import { writeStatement } from '../../dist/src/sandbox/statement-xml.js';
import { statusReport } from '../support/bank-messages.ts';
import { tell } from '../support/payouts.ts';
import { availableIn, execute, listAll, ok, pay } from '../support/requests.ts';
import { OWN_IBAN, dialog, press, sees, send, upload } from './fixture.ts';

const MARKUP = '<b>Bank</b> fee';

const MARCH = { messageId: 'March', number: OWN_IBAN, asset: 'EUR', day: '2026-03-02' };
const STATEMENT = writeStatement({
  ...MARCH,
  opening: 10_000_00n,
  entries: [
    [-100_00n, 'One invoice'],
    [-42_00n, 'Two invoices'],
    [-2_50n, MARKUP],
    [300_00n, 'A customer'],
    [-7_00n, 'Postage'],
  ].map(([units, text], index) => ({ units, text, reference: `R${index}` })),
});

export function reconciling(it) {
  test('a statement is uploaded and cleared by suggestion, search, rule and several at once', async () => {
    const { api, signIn } = await it.company();
    await send(api, [pay('100'), pay('30'), pay('12')]);
    const page = await signIn('accountant');
    await page.getByRole('link', { name: 'Reconciliation' }).click();
    await upload(page, 'broken.xml', '<Document');
    await page.getByRole('alert').getByText('broken.xml').waitFor();
    await upload(page, 'statement.xml', STATEMENT);
    await sees(page, 'Read as a statement');
    await page.getByRole('link', { name: /Acme.* EUR/ }).click();

    await press(page, 'Match and settle…');
    await sees(
      dialog(page),
      /100\.00\sEUR to Example GmbH will be settled, and that money will leave main/,
    );
    expect(await listAll(api, '/api/payments?status=settled')).toEqual([]);
    await press(page, 'Match and settle');
    await sees(page, 'The line is matched.');
    await page.waitForFunction(() => document.querySelectorAll('.suggestion').length === 1);
    // The second click of a double click lands on whatever has moved under the pointer.
    const next = await page.getByRole('button', { name: /^Match/ }).boundingBox();
    await page.mouse.move(next.x + 10, next.y + 10);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    await page.getByRole('link', { name: 'Two invoices' }).click();
    await page.getByRole('tab', { name: 'Search' }).click();
    for (const amount of ['-30.00', '-12.00']) {
      await dialog(page).getByRole('row', { name: amount }).getByRole('checkbox').check();
    }
    await sees(page, /0\.00\sEUR would be left/);
    await press(page, 'Match line');

    await page.getByRole('link', { name: MARKUP }).click();
    await dialog(page).getByRole('tab', { name: 'Rule' }).click();
    await press(page, 'Make rule');
    await press(page, 'Book line');
    await sees(page, 'Booked 1 line');

    await page.getByRole('link', { name: MARKUP }).waitFor({ state: 'detached' });
    await page.getByLabel('Choose every line').check();
    await press(page, 'Accept 1 suggestion');
    await press(page, 'Match lines');
    await press(page, 'Book 2 lines');
    await sees(page, /This deposits 300\.00\sEUR into and withdraws 7\.00\sEUR from main/);
    await press(page, 'Book lines');
    await sees(page, /^Reconciled$/);

    expect(await availableIn(api, 'main')).toBe('10148.50');
    expect(await listAll(api, '/api/bank/rules')).toMatchObject([
      { text: MARKUP, direction: 'debit' },
    ]);
  });

  test("money in is a payment's return only if a person opens its line, and a line tells of the payment that it names", async () => {
    const { api, signIn } = await it.company();
    const [{ bankAccountId }, short] = await send(api, [pay('100'), pay('30')]);
    const entries = [
      { units: 100_00n, text: 'A customer', reference: 'R1' },
      { units: -3_00n, text: 'Short', reference: 'R2', endToEndId: short.endToEndId },
    ];
    await tell(api, writeStatement({ ...MARCH, opening: 0n, entries }));
    const page = await signIn('accountant', { at: `/reconciliation/${bankAccountId}` });
    await page.getByLabel('Choose every line').check();
    await page.getByRole('link', { name: 'A customer' }).click();
    await sees(dialog(page), 'Match as returned');
    await press(page, 'Close');
    await sees(page, 'Book 2 lines');
    await expect.poll(() => page.getByText(/Match as returned|Accept \d/).count()).toBe(0);
    await press(page, 'Book 2 lines');
    await sees(dialog(page), /1 of these may be in the books.*Short, -3\.00\sEUR/);
    await press(page, 'Close');

    await page.getByRole('link', { name: 'Short' }).click();
    await sees(dialog(page), /Look at 30\.00\sEUR to Example GmbH/);
  });

  test('a report that names no payment is found from Home, and applied to one', async () => {
    const { api, signIn } = await it.company();
    await send(api, [pay('100'), pay('30')]);
    // More than a page of newer payments, which the bank does not have.
    ok(await execute(api, Array(51).fill(pay('1'))));
    await tell(api, statusReport([[{ endToEndId: 'GARBLED' }, 'RJCT', 'AC04']]));
    const page = await signIn('accountant');
    await page.getByRole('link', { name: '1 bank report matched no payment' }).click();
    await press(page, 'Apply');
    await sees(dialog(page), 'The payment is rejected and refunded');
    await dialog(page)
      .getByLabel(/^30\.00/)
      .check();
    await press(page, 'Apply report');
    await sees(page, 'No report is waiting.');
    expect(await availableIn(api, 'main')).toBe('9849.00');
  });

  test('somebody who is overtaken in putting a report aside is told so', async () => {
    const { api, signIn } = await it.company();
    await tell(api, statusReport([[{ endToEndId: 'ONE' }, 'ACSC']]));
    const page = await signIn('accountant');
    await page.getByRole('link', { name: '1 bank report matched no payment' }).click();
    await press(page, 'Put aside');
    await dialog(page).getByLabel('Why does it need nothing more?').fill('Mine');
    const [{ id }] = await listAll(api, '/api/bank/unmatched');
    ok(await api.post(`/api/bank/unmatched/${id}/dismiss`, { note: 'Theirs' }));
    await press(page, 'Put report aside');
    await sees(page, 'No report is waiting.');
    await sees(page.getByRole('alert'), /put aside/);
  });

  test('a report is put aside with a note, leaves Home, and is brought back', async () => {
    const { api, signIn } = await it.company();
    await tell(api, statusReport(['ONE', 'TWO'].map((endToEndId) => [{ endToEndId }, 'ACSC'])));
    const page = await signIn('accountant');
    await page.getByRole('link', { name: '2 bank reports matched no payment' }).click();
    await press(page.getByRole('row', { name: 'For ONE' }), 'Put aside');
    await dialog(page).getByLabel('Why does it need nothing more?').fill('Paid in the portal');
    await press(page, 'Put report aside');
    await sees(page, 'The report is put aside.');
    await page.getByRole('link', { name: 'Home', exact: true }).click();
    await page.getByRole('link', { name: '1 bank report matched no payment' }).click();

    await page.getByLabel('Which reports').selectOption('Put aside');
    await sees(page, /Put aside .*: Paid in the portal/);
    await press(page, 'Bring back');
    await press(page, 'Bring report back');
    await sees(page, 'No report is put aside.');
    expect(await listAll(api, '/api/bank/unmatched')).toHaveLength(2);
    await page.getByRole('link', { name: 'History', exact: true }).click();
    await sees(page.getByRole('row', { name: 'Bank report put aside' }), 'Paid in the portal');
    await sees(page, 'Bank report brought back');
  });
}
