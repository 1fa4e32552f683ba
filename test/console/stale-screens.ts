import { expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { paymentNow } from '../support/payouts.ts';
import {
  availableIn,
  execute,
  listAll,
  ok,
  openAccount,
  pay,
  setRates,
  statusOf,
} from '../support/requests.ts';
import { act, newIban, statement } from '../support/statements.ts';
import { tell } from '../support/payouts.ts';
import { expectAccessible } from './accessibility.ts';
import { COLLEAGUE, OWN_IBAN, dialog, draft, holdBack, press, sees, send } from './fixture.ts';

const isDisabled = (page, name) => page.getByRole('button', { name, exact: true }).isDisabled();

export function staleScreens(it) {
  test('a release does not go ahead once a colleague has cancelled one of its payments', async () => {
    const { api, signIn } = await it.company();
    const { payments } = ok(
      await execute(
        api,
        ['1', '2', '3', '4'].map((amount) => pay(amount)),
      ),
    );
    const page = await signIn('approver', { at: `/files?dialog=release-${payments[0].fileId}` });
    await sees(dialog(page), 'It holds 4 payments');
    const colleague = await signIn('preparer', {
      ...COLLEAGUE,
      at: `/payments/${payments[3].paymentId}?dialog=cancel`,
    });
    await press(colleague, 'Cancel and refund');
    await sees(colleague, 'Cancelled. 4.00');

    await press(page, 'Release and download');
    await sees(dialog(page), 'Payments: was 4, and is now 3');
    await sees(dialog(page), /Total: was 10\.00\sEUR, and is now 6\.00\sEUR/);
    await expectAccessible(page);
    expect([
      await isDisabled(page, 'Release and download'),
      (await paymentNow(api, payments[0])).status,
    ]).toEqual([true, 'queued']);
    await press(page, 'I have seen this');
    await Promise.all([page.waitForEvent('download'), press(page, 'Release and download')]);
  });

  test("a second accountant's open dialog does not overturn the first one's answer, even after a reload", async () => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    const at = `/payments/${payment.paymentId}?dialog=resolve`;
    const [first, second] = [
      await signIn('accountant', { at }),
      await signIn('admin', { ...COLLEAGUE, at }),
    ];
    for (const [page, answer] of [
      [first, 'It was paid'],
      [second, 'It was not paid'],
    ]) {
      await dialog(page).getByLabel(answer).check();
      await dialog(page).getByLabel('Note').fill(`${answer}, they say`);
    }
    const release = await holdBack(second, '**/resolve');
    await press(second, 'Record answer');
    await press(first, 'Record answer');
    await sees(first, 'Recorded as settled');
    release();

    await sees(dialog(second), 'It has changed since you opened it, so nothing was done');
    await second.reload();
    await sees(dialog(second), 'Status: was Sent to bank, and is now Settled');
    await sees(dialog(second), 'Note: was none, and is now It was paid, they say');
    expect([await isDisabled(second, 'Record answer'), await availableIn(api, 'main')]).toEqual([
      true,
      '9900.00',
    ]);
  });

  test('a plan is not executed from another bank account than the one on show', async () => {
    const { api, signIn } = await it.company();
    const planId = await draft(api);
    const page = await signIn('approver', { at: `/plans/${planId}?dialog=execute` });
    await sees(dialog(page), 'New beneficiary');
    const [{ bankAccountId }] = await listAll(api, '/api/bank-accounts');
    ok(await api.patch(`/api/bank-accounts/${bankAccountId}`, { accounts: [] }));
    ok(
      await api.post('/api/bank-accounts', {
        asset: 'EUR',
        name: 'Other AG',
        IBAN: newIban(),
        accounts: ['main'],
      }),
      201,
    );
    await press(page, 'Execute and pay');
    await sees(dialog(page), /EUR paid from: was Acme GmbH.*, and is now Other AG/);
    expect((await statusOf(api, planId)).status).toBe('draft');
    await press(page, 'I have seen this');
    await press(page, 'Execute and pay');
    await sees(page, 'Executed. 1 payment');
  });

  test("two admins keep each other's ticks", async () => {
    const { api, tenant, signIn } = await it.company();
    const names = [await openAccount(api), await openAccount(api)];
    const [{ bankAccountId }] = await listAll(api, '/api/bank-accounts');
    const at = `/bank-accounts?dialog=edit-${bankAccountId}`;
    const pages = [
      await signIn('admin', { at }),
      await it.open(await it.linkFor(tenant, 'viewer', 'admin'), { ...COLLEAGUE, at }),
    ];
    for (const [index, page] of pages.entries())
      await dialog(page).getByLabel(names[index]).check();
    await press(pages[0], 'Save changes');
    await sees(pages[0], 'The bank account is changed');
    await press(pages[1], 'Save changes');
    await sees(dialog(pages[1]), new RegExp(`Pays for: was main, and is now .*${names[0]}`));
    await press(pages[1], 'I have seen this');
    await press(pages[1], 'Save changes');
    await sees(pages[1], 'The bank account is changed');
    expect(ok(await api.get(`/api/bank-accounts/${bankAccountId}`)).accounts.sort()).toEqual(
      [...names, 'main'].sort(),
    );
  });

  test("two admins keep each other's rates", async () => {
    const { api, signIn } = await it.company();
    await setRates(api, { GBP: '0.8', USD: '1.1' });
    const page = await signIn('admin', { at: '/rates?dialog=edit' });
    await dialog(page).getByLabel('For 1 EUR').first().fill('0.9');
    await setRates(api, { CHF: '0.95', GBP: '0.8', USD: '1.3' });
    await press(page, 'Replace rates');
    await sees(dialog(page), 'USD: was 1.1, and is now 1.3');
    await press(page, 'I have seen this');
    await press(page, 'Replace rates');
    await sees(page, 'The rates are replaced');
    expect(ok(await api.get('/api/rates')).rates).toEqual({ CHF: '0.95', GBP: '0.9', USD: '1.3' });
  });

  test('aborting a draft never cancels the payments of one that has been executed meanwhile', async () => {
    const { api, signIn } = await it.company();
    const planId = await draft(api);
    const page = await signIn('preparer', { at: `/plans/${planId}?dialog=abort` });
    const release = await holdBack(page, '**/abort');
    await press(page, 'Abort plan');
    ok(await api.post(`/api/plans/${planId}/execute`));
    release();
    await sees(dialog(page), 'Status: was Draft, and is now In progress');
    expect((await statusOf(api, planId)).status).toBe('pending');
  });

  test('a line is not booked for another amount than the one on show', async () => {
    const { api, signIn } = await it.company();
    const [{ paymentId, bankAccountId }] = await send(api, [pay('100')]);
    await tell(api, statement({ IBAN: OWN_IBAN }, 2, 0, [{ amount: -103, text: 'Debit' }]));
    const [line] = await listAll(api, '/api/bank/lines');
    const page = await signIn('accountant', {
      at: `/reconciliation/${bankAccountId}?line=${line.lineId}`,
    });
    await sees(dialog(page), /This withdraws 103\.00/);
    ok(await act(api, line, 'match', { paymentIds: [paymentId] }));
    await press(page, 'Book line');
    await sees(dialog(page), /was Open, -103\.00\sEUR, and is now Partly open, -3\.00\sEUR/);
    expect(await availableIn(api, 'main')).toBe('9900.00');
  });

  test('a cancel that comes too late says so until that is dismissed', async () => {
    const { api, signIn } = await it.company();
    const [payment] = ok(await execute(api, [pay('10')])).payments;
    const page = await signIn('approver', { at: `/payments/${payment.paymentId}?dialog=cancel` });
    const release = await holdBack(page, '**/cancel');
    await press(page, 'Cancel and refund');
    ok(await api.post(`/api/bank/files/${payment.fileId}/release`));
    release();
    await dialog(page).waitFor({ state: 'detached' });
    const refusal = page.getByRole('alert').filter({ hasText: 'This was not done' });
    await refusal.waitFor();

    // Neither time nor another page takes it away.
    await page.waitForTimeout(6000);
    await page.getByRole('link', { name: 'Home' }).click();
    await expectAccessible(page);
    await refusal.getByRole('button', { name: 'Close' }).click();
    await refusal.waitFor({ state: 'detached' });
  });

  test("a dialog that a colleague's action takes away says that nothing was done", async () => {
    const { api, signIn } = await it.company();
    const planId = await draft(api);
    const page = await signIn('approver', { at: `/plans/${planId}?dialog=execute` });
    await sees(dialog(page), 'New beneficiary');
    ok(await api.post(`/api/plans/${planId}/abort`));
    await sees(page, 'What it was about has changed meanwhile. You have changed nothing.');
  });

  test.each([
    ['ticked', '&way=Search', 'Match line'],
    ['suggested', '&suggestion=ID', 'Match and settle'],
  ])('a refund is not taken back unseen from a %s payment', async (how, query, confirm) => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    await tell(api, statement({ IBAN: OWN_IBAN }, 2, 0, [{ amount: -100, text: 'Debit' }]));
    const [{ lineId, bankAccountId }] = await listAll(api, '/api/bank/lines');
    const page = await signIn('accountant', {
      at: `/reconciliation/${bankAccountId}?line=${lineId}${query.replace('ID', payment.paymentId)}`,
    });
    if (how === 'ticked') await dialog(page).getByRole('checkbox').check();
    await sees(dialog(page), 'will be settled');
    await tell(api, statusReport([[payment, 'RJCT', 'AC04']]));
    await press(dialog(page), confirm);
    await sees(page, 'It has changed since you opened it, so nothing was done');
    expect(await availableIn(api, 'main')).toBe('10000.00');
    if (how === 'suggested') return;

    await page.reload();
    await sees(dialog(page), 'Status (Example GmbH): was Sent to bank, and is now Rejected');
    await sees(dialog(page), 'its refund will be taken back');
    expect(await isDisabled(page, confirm)).toBe(true);
    await press(page, 'I have seen this');
    await press(page, confirm);
    await sees(page, 'The line is matched.');
    expect(await availableIn(api, 'main')).toBe('9900.00');
  });

  test('several suggestions of an undelivered file are matched, although the first flags the rest', async () => {
    const { api, signIn } = await it.company();
    const [{ fileId, bankAccountId }] = await send(api, [pay('100'), pay('30')]);
    await it.world.sql('UPDATE bank_files SET stopped_by = NULL WHERE id = $1', [fileId]);
    await tell(api, statement({ IBAN: OWN_IBAN }, 2, 0, [{ amount: -100 }, { amount: -30 }]));
    const page = await signIn('accountant', { at: `/reconciliation/${bankAccountId}` });
    await page.getByLabel('Choose every line').check();
    await press(page, 'Accept 2 suggestions');
    await press(page, 'Match lines');
    await sees(page, 'Matched 2 lines.');
  });
}
