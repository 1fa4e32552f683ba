import { expect, test } from 'vitest';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { paymentNow, tell } from '../support/payouts.ts';
import { availableIn, deposit, listAll, ok, pay } from '../support/requests.ts';
import { newIban, paged, statement } from '../support/statements.ts';
import { zip } from '../support/zip.ts';
import { OWN_IBAN, dialog, holdBack, press, sees, send, upload } from './fixture.ts';

const OWN = { IBAN: OWN_IBAN };
const tabs = (page) => dialog(page).getByRole('tab').allInnerTexts();

async function resolveAs(page, answer) {
  await dialog(page).getByLabel(answer).check();
  await dialog(page).getByLabel('Note').fill('Case 17');
  await press(page, 'Record answer');
}

export function banksWord(it) {
  test('a second debit says so and cannot be dismissed, and other lines say what explains them', async () => {
    const { api, signIn } = await it.company();
    const [{ bankAccountId, endToEndId: id }] = await send(api, [pay('100')]);
    const rule = { bankAccountId, direction: 'debit', text: 'fee', account: 'main' };
    ok(await api.post('/api/bank/rules', rule), 201);
    const entries = [
      { amount: -100, id, ref: 'A', text: 'First' },
      { amount: -100, id, ref: 'B', text: 'Again', on: 3 },
      { amount: -2, ref: 'C', text: 'Card fee' },
    ];
    await tell(
      api,
      statement(
        OWN,
        3,
        0,
        entries.map((entry) => ({ on: 2, ...entry })),
      ),
    );
    const page = await signIn('accountant', { at: `/reconciliation/${bankAccountId}?view=lines` });
    await sees(page.getByRole('row', { name: 'Card fee' }), 'Booked to main by the rule for “fee”');
    await sees(page.getByRole('row', { name: 'Again' }), 'Second debit');

    await page.getByRole('link', { name: 'Again' }).click();
    await sees(dialog(page), /100\.00\sEUR to Example GmbH is on another line too/);
    await expect.poll(() => tabs(page)).toEqual(['Book', 'Search', 'Rule']);
    await press(page, 'Close');
    await page.getByRole('link', { name: 'First' }).click();
    await sees(dialog(page).getByRole('row', { name: 'Payment to Example GmbH' }), "the line's id");
    await press(page, 'Close');
    await page.getByRole('link', { name: 'Card fee' }).click();
    await sees(dialog(page), /2\.00\sEUR goes back to main/);
  });

  test('a wrong return is confirmed in words, and undone by reopening its line', async () => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    await tell(api, statusReport([[payment, 'ACSC']]));
    await tell(api, statement(OWN, 2, 0, [{ amount: 100, ref: 'A', text: 'A customer' }]));
    const at = `/reconciliation/${payment.bankAccountId}?view=lines`;
    const page = await signIn('accountant', { at });
    await page.getByRole('link', { name: 'A customer' }).click();
    await press(page, 'Match as returned…');
    await page.reload();
    await sees(dialog(page), /will count as returned, and 100\.00\sEUR will be credited to main/);
    await press(page, 'Match as returned');
    await sees(page, 'The line is matched.');
    expect(await availableIn(api, 'main')).toBe('10000.00');

    await page.getByRole('link', { name: 'A customer' }).click();
    await sees(dialog(page), 'goes back to what it was before');
    await press(page, 'Reopen line');
    await sees(page, 'The line is open again.');
    expect(await availableIn(api, 'main')).toBe('9900.00');
    expect((await paymentNow(api, payment)).status).toBe('settled');
  });

  test('a question about a suggestion does not turn into another when a colleague is first', async () => {
    const { api, signIn } = await it.company();
    const [{ bankAccountId, paymentId }] = await send(api, [pay('100')]);
    await tell(api, statement(OWN, 2, 0, [{ amount: -100, ref: 'A' }]));
    const page = await signIn('accountant', { at: `/reconciliation/${bankAccountId}` });
    await press(page, 'Match and settle…');
    await sees(dialog(page), 'will be settled');
    const [{ lineId }] = await listAll(api, '/api/bank/lines');
    ok(await api.post(`/api/bank/lines/${lineId}/match`, { paymentIds: [paymentId] }));
    await page.reload();
    await sees(dialog(page), 'This suggestion no longer fits');
    await expect.poll(() => dialog(page).getByRole('button').allInnerTexts()).toEqual(['Close']);
  });

  test('a question about a suggestion says so if the bank rejects the payment meanwhile', async () => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100', 'EUR', { remittance: 'Alpha' })]);
    await tell(api, statement(OWN, 2, 0, [{ amount: -100, ref: 'A', text: 'Alpha' }]));
    const page = await signIn('accountant', { at: `/reconciliation/${payment.bankAccountId}` });
    await press(page, 'Match and settle…');
    await sees(dialog(page), 'will be settled');
    await tell(api, statusReport([[payment, 'RJCT', 'AC04']]));
    await press(page, 'Match and settle');
    await sees(dialog(page), /and is now Rejected/);
    expect(
      await page.getByRole('button', { name: 'Match as paid after all', exact: true }).isDisabled(),
    ).toBe(true);
  });

  test("an opening balance starts on the ledger's past, and is left out when several lines are booked", async () => {
    const { api, signIn } = await it.company();
    await deposit(api, 'main', 'EUR', '500', 'Loan');
    await deposit(api, 'main', 'EUR', '70', 'Later');
    await tell(api, statement(OWN, 2, 10_500, [{ amount: -7, ref: 'A', text: 'Postage' }]));
    const [{ bankAccountId }] = await listAll(api, '/api/bank-accounts');
    const page = await signIn('accountant', { at: `/reconciliation/${bankAccountId}` });
    await page.getByLabel('Choose every line').check();
    await press(page, 'Book 1 line');
    await sees(dialog(page), /This withdraws 7\.00\sEUR from main/);
    await press(page, 'Book line');
    await sees(page, 'Booked 1 line');

    await page.getByRole('link', { name: 'Opening balance' }).click();
    await sees(dialog(page), /2 bookings, 10,500\.00\sEUR\. 0\.00\sEUR would be left/);
    await press(page, 'Match bookings');
    await sees(page, 'No line is open.');
    expect(await availableIn(api, 'main')).toBe('10563.00');
    expect(await listAll(api, `/api/bank-accounts/${bankAccountId}/outstanding`)).toMatchObject([
      { reference: 'Later' },
    ]);
  });

  test("a ZIP's result says what each message did, with those that need a person first", async () => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    const days = Array.from({ length: 10 }, (_, n) => [`a${n}.xml`, statement(OWN, n + 1, 0, [])]);
    const archive = await zip({
      ...Object.fromEntries(days),
      '__MACOSX/._paid.xml': 'junk',
      'paid.xml': statusReport([[payment, 'ACSC']]),
      'portal.xml': statusReport([[{ endToEndId: 'PORTAL' }, 'ACSC']]),
      'short.xml': statement(OWN, 20, 0, [{ amount: 5, ref: 'A' }], { closing: 6 }),
      'page.xml': paged(statement(OWN, 21, 6, [{ amount: 1, ref: 'B' }]), 'Long', 1, false),
    });
    const page = await signIn('accountant', { at: '/reconciliation' });
    await upload(page, 'march.zip', archive);
    const result = page
      .getByRole('status')
      .filter({ hasText: '14 files, of which 3 need attention' });
    for (const words of ['1 item matched no payment', 'Does not add up', 'A page is missing'])
      await sees(result, words);
    await press(page, 'Show all 14');
    await sees(
      result,
      /paid\.xml: Read as a status report \(pain\.002\)\. 1 item changed a payment/,
    );
    await page.getByRole('link', { name: /Acme.* EUR/ }).click();
    await sees(page, 'A statement lacks a page');
  });

  test('a statement of no bank account is found from Home, and assigned', async () => {
    const { api, signIn } = await it.company();
    await tell(
      api,
      statement({ accountNumber: '4711' }, 2, 0, [{ amount: 7, ref: 'A', text: 'Rent' }]),
    );
    const page = await signIn('accountant');
    await page.getByRole('link', { name: '1 statement belongs to no bank account' }).click();
    await press(page, 'Assign');
    await press(page, 'Assign statements');
    await sees(dialog(page), 'Must be chosen');
    await dialog(page).getByLabel('Bank account').selectOption({ index: 1 });
    await press(page, 'Assign statements');
    await sees(page, 'Every statement belongs to a bank account.');
    const [{ bankAccountId }] = await listAll(api, '/api/bank-accounts');
    expect(await listAll(api, '/api/bank/lines')).toMatchObject([{ text: 'Rent', bankAccountId }]);
  });

  test('a flagged payment that has come back is offered only what it can have', async () => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    await tell(api, paymentReturn(payment, '100.00', 'R1'));
    await tell(api, statusReport([[payment, 'RJCT', 'AC04']]));
    const page = await signIn('accountant', { at: `/payments/${payment.paymentId}` });
    await sees(page, 'What came back is credited already');
    await press(page, 'Resolve');
    await expect.poll(() => dialog(page).getByRole('radio').count()).toBe(1);
    await resolveAs(page, 'It is right as it stands');
    await sees(page, /^The flag is cleared\.$/);
    expect(await paymentNow(api, payment)).toMatchObject({
      status: 'returned',
      needsAttention: false,
    });
    expect(await availableIn(api, 'main')).toBe('10000.00');
  });

  test("resolving one undelivered payment tells of its file's others, and resolves them too", async () => {
    const { api, signIn } = await it.company();
    const [first] = await send(api, [pay('100'), pay('30'), pay('12')]);
    // As after a send that had no answer.
    await it.world.sql('UPDATE bank_files SET stopped_by = NULL WHERE id = $1', [first.fileId]);
    const page = await signIn('accountant', { at: `/payments/${first.paymentId}?dialog=resolve` });
    await sees(dialog(page), 'its 2 other payments will no longer be sent');
    await sees(dialog(page), /42\.00\sEUR to Example GmbH/);
    await dialog(page).getByLabel("The same answer holds for the file's 2 other payments").check();
    await resolveAs(page, 'It was not paid');
    await sees(page, 'Recorded as rejected, for 3 payments.');
    expect(await availableIn(api, 'main')).toBe('10000.00');
    expect(await listAll(api, '/api/payments?needsAttention=true')).toEqual([]);
  });

  test('the same answer is not given for a payment that the bank has settled meanwhile', async () => {
    const { api, signIn } = await it.company();
    const [first, second] = await send(api, [pay('100'), pay('30')]);
    await it.world.sql('UPDATE bank_files SET stopped_by = NULL WHERE id = $1', [first.fileId]);
    const page = await signIn('accountant', { at: `/payments/${first.paymentId}?dialog=resolve` });
    await dialog(page).getByLabel('The same answer holds').check();
    await tell(api, statusReport([[second, 'ACSC']]));
    await resolveAs(page, 'It was not paid');
    await sees(page, 'This payment is resolved, but 1 other payment may not be');
    await sees(page, 'Only part of this was done');
    await sees(page, '1 change went through, and then it stopped.');
    expect((await paymentNow(api, second)).status).toBe('settled');
    expect(await availableIn(api, 'main')).toBe('9970.00');
  });

  test('a debit to another account is told of on upload, and is never cleared without a warning', async () => {
    const { api, signIn } = await it.company();
    const [{ bankAccountId, endToEndId: id }] = await send(api, [pay('100')]);
    const page = await signIn('accountant', { at: '/reconciliation' });
    await upload(
      page,
      'day.xml',
      statement(OWN, 2, 0, [{ amount: -100, id, iban: newIban(), text: 'Odd' }]),
    );
    await sees(page, '1 payment needs attention now');
    await page.goto(`/reconciliation/${bankAccountId}`);
    await sees(page, 'Names a payment');
    expect(await page.getByRole('button', { name: 'Match and settle' }).count()).toBe(0);
    await page.getByRole('link', { name: 'Odd' }).click();

    // Nor before all that the match would do has been read.
    const release = await holdBack(page, '**/api/bank/files?*');
    await press(page, 'Match and settle…');
    await sees(dialog(page), 'Matching clears that flag');
    const confirm = dialog(page).getByRole('button', { name: 'Match and settle' });
    expect(await confirm.isDisabled()).toBe(true);
    release();
    await expect.poll(() => confirm.isEnabled()).toBe(true);
  });

  test('a report that was applied to the wrong payment is taken off again', async () => {
    const { api, signIn } = await it.company();
    const [{ paymentId }] = await send(api, [pay('100')]);
    await tell(api, statusReport([[{ endToEndId: 'GARBLED' }, 'RJCT', 'AC04']]));
    const [{ id }] = await listAll(api, '/api/bank/unmatched');
    ok(await api.post(`/api/bank/unmatched/${id}/match`, { paymentId }));
    const page = await signIn('accountant', { at: `/payments/${paymentId}` });
    await press(page, 'Undo applied report');
    // Not being able to read the payment afterwards is no failure of the action.
    await page.route(`**/api/payments/${paymentId}`, (route) => route.abort(), { times: 1 });
    await press(page, 'Undo');
    await sees(page, 'The report is waiting again.');
    await sees(page, /Match undone by/);
    await page.getByRole('button', { name: 'Undo applied report' }).waitFor({ state: 'detached' });
    expect(await availableIn(api, 'main')).toBe('9900.00');
    expect(await listAll(api, '/api/bank/unmatched')).toMatchObject([{ id }]);
  });

  test('a file that is dropped while another uploads is uploaded next', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('accountant', { at: '/reconciliation' });
    const release = await holdBack(page, '**/api/bank/messages');
    await upload(page, 'first.xml', statement(OWN, 2, 0, [{ amount: 5, ref: 'A' }]));
    await sees(page, 'Uploading…');
    await upload(page, 'second.xml', statement(OWN, 3, 5, [{ amount: 6, ref: 'B' }]));
    release();
    await sees(page, '2 files');
    expect(await listAll(api, '/api/bank/lines')).toHaveLength(2);
  });
}
