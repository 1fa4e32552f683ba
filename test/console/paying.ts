import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { tell } from '../support/payouts.ts';
import { IBAN, balances, listAll, ok, openAccount, pay, setRates } from '../support/requests.ts';
import { newIban } from '../support/statements.ts';
import { dialog, draft, press, seconded, sees, send, upload } from './fixture.ts';

const MARKUP = '<img src=x onerror=alert(1)> Ltd';

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFileSync(await download.path(), 'utf8');
}

/** Presses Tab until the control with these words has the focus, and then Enter. */
async function pressByKeyboard(page, words) {
  await sees(page, words);
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press('Tab');
    const focused = await page.evaluate(() => document.activeElement.textContent);
    if (focused === words) return page.keyboard.press('Enter');
  }
  throw new Error(`Tab never reached "${words}"`);
}

export function paying(it) {
  test('from a spreadsheet, through approval by keyboard, to the bank and back', async () => {
    const { api, signIn } = await it.company({ approvals: 1 });
    const preparer = await signIn('preparer');
    await preparer.getByRole('link', { name: 'Import payments' }).click();
    const sheet = (header, iban) =>
      `${header}\n${MARKUP};${IBAN};1.234,56\nSecond Ltd;${iban};10,00\n`;
    await upload(preparer, 'list.csv', sheet('name;IBAN;amount', 'NL91ABNA0417164301'));
    await preparer.getByLabel('Currency of every row').selectOption('EUR');
    await preparer.getByRole('row', { name: /^3 IBAN is not a valid IBAN/ }).waitFor();
    await sees(preparer.getByRole('alert'), 'Row 3: IBAN is not a valid IBAN');

    await upload(preparer, 'list.csv', sheet('Wer;IBAN;Netto', 'NL91ABNA0417164300'));
    await preparer.getByLabel('Name column').selectOption('Wer');
    await preparer.getByLabel('Amount column').selectOption('Netto');
    await preparer.getByLabel('Currency of every row').selectOption('EUR');
    await sees(preparer, '1,244.56');
    await preparer.getByLabel('From account').selectOption('main');
    await preparer.getByLabel('Reference (optional)').fill('May');
    await press(preparer, 'Save draft');
    await sees(preparer, /needs 1 (more )?approval/i);
    await sees(preparer, `Pay ${MARKUP}`);

    const approver = await signIn('approver', { locale: 'de-DE' });
    await pressByKeyboard(approver, 'May');
    await pressByKeyboard(approver, 'Approve');
    await sees(dialog(approver), '2 warnings');
    await expect
      .poll(() => dialog(approver).getByRole('table', { name: 'Totals' }).innerText())
      .toMatch(/Acme.*1\.244,56 EUR/s);
    await pressByKeyboard(approver, 'Approve plan');
    await pressByKeyboard(approver, 'Execute');
    await pressByKeyboard(approver, 'Execute and pay');
    await sees(preparer, 'In progress');
    await sees(preparer, 'These counted when it was executed.');

    await approver.getByRole('link', { name: 'Pay Second Ltd' }).click();
    await press(approver, 'Cancel payment');
    await press(approver, 'Cancel and refund');
    await sees(approver, 'Payment cancelled by approver@');
    const cancelled = approver.url();
    await approver.getByRole('link', { name: 'Bank files' }).click();
    await press(approver, 'Release');
    await sees(dialog(approver), 'from Acme GmbH');
    const file = await downloaded(approver, 'Release and download');
    expect(file).toContain('<CtrlSum>1234.56</CtrlSum>');
    await press(approver, 'Download');
    await sees(approver, /could pay 1\.234,56\sEUR twice/);
    expect(await downloaded(approver, 'Download copy')).toBe(file);
    await approver.goto(cancelled);
    await sees(approver, 'Payment cancelled by approver@');
    await expect.poll(() => approver.getByText('File released').count()).toBe(0);

    const [sent] = await listAll(api, '/api/payments?status=submitted');
    await tell(api, statusReport([[sent, 'ACSC']]));
    await sees(preparer, 'Settled');
    expect((await balances(api, 'main')).EUR).toMatchObject({
      available: '8765.44',
      inFlight: '0.00',
    });
  });

  test('the form makes every type of step, and keeps what was typed beside each fault', async () => {
    const { api, signIn } = await it.company();
    await setRates(api, { USD: '1.25' });
    const other = await openAccount(api);
    const page = await signIn('preparer', { locale: 'de-DE' });
    await page.getByRole('link', { name: 'New plan' }).click();
    await page.getByLabel('From account').selectOption('main');

    async function fill(number, values) {
      const step = page.getByRole('group', { name: `Step ${number}` });
      for (const [label, value] of Object.entries(values)) {
        const field = step.getByLabel(label, { exact: true });
        await (Array.isArray(value) ? field.selectOption(value) : field.fill(value));
      }
      return step;
    }
    const first = await fill(1, {
      Beneficiary: 'Müller',
      Currency: ['EUR'],
      Amount: '1.000',
      IBAN: 'DE00 1',
    });
    await press(page, 'Save draft');
    await sees(first, 'Could mean two things: write 1000 or 1,00');
    await fill(1, { Amount: '1.000,50' });
    await press(page, 'Save draft');
    await sees(first, 'Is not a valid IBAN');
    await page.reload();
    await fill(1, { IBAN: 'de89 3704 0044 0532 0130 00' });

    await press(page, 'Add swap');
    await fill(2, {
      Sell: ['EUR'],
      Buy: ['USD'],
      'Amount in EUR': '100',
      'Buy at least in USD (optional)': '120',
    });
    await press(page, 'Add transfer');
    await fill(3, {
      'To account': [other],
      Currency: ['USD'],
      'Take from': ['Result of step 2 (swap)'],
    });
    await press(page, 'Add loan');
    await fill(4, {
      Amount: '5',
      'Pledge in (optional)': ['EUR'],
      'Pledge this much (optional)': '50',
    });
    await press(page, 'Add repayment');
    await fill(5, { Amount: '5' });
    await press(page, 'Save draft');
    await sees(page, '1.000,50');

    const [{ steps }] = await listAll(api, '/api/plans');
    expect(steps).toEqual([
      { type: 'pay', asset: 'EUR', amount: '1000.50', beneficiary: { name: 'Müller', IBAN } },
      { type: 'swap', from: 'EUR', to: 'USD', amount: '100.00', minRecv: '120.00' },
      { type: 'transfer', asset: 'USD', amount: { step: 1 }, to: other },
      {
        type: 'borrow',
        asset: 'USD',
        amount: '5.00',
        from: 'treasury',
        collateral: { asset: 'EUR', amount: '50.00' },
      },
      { type: 'repay', asset: 'USD', amount: '5.00', to: 'treasury' },
    ]);
    await sees(page, /treasury needs 5,00\sUSD more/);
    await press(page, 'Abort');
    await dialog(page).getByLabel('Reason').fill('Too early');
    await press(page, 'Abort plan');
    await sees(page, 'Reason: Too early');
  });

  test('a dialog shows the plan as it stands now, and an approval covers only what it showed', async () => {
    const { api, staff, signIn } = await it.company({ approvals: 1 });
    await draft(api, { reference: 'June', creator: 'cfo@example.com' });
    const page = await signIn('approver');
    await sees(page, /from main, by API key/);
    await page.getByRole('link', { name: 'June' }).click();
    await sees(page, 'cfo@example.com (not verified)');
    await sees(page, 'New beneficiary');
    ok(
      await api.post('/api/accounts/main/withdrawals', {
        asset: 'EUR',
        amount: '10000',
        reference: 'All',
      }),
      201,
    );
    await press(page, 'Approve');
    await sees(dialog(page), 'Insufficient funds');
    await sees(dialog(page), 'Acme GmbH');

    const [{ bankAccountId }] = await listAll(api, '/api/bank-accounts');
    await seconded(staff, await api.patch(`/api/bank-accounts/${bankAccountId}`, { accounts: [] }));
    ok(
      await api.post('/api/bank-accounts', {
        asset: 'EUR',
        name: 'Other AG',
        IBAN: newIban(),
        accounts: ['main'],
      }),
      201,
    );
    await press(page, 'Approve plan');
    await sees(dialog(page), /EUR paid from: was Acme GmbH.*, and is now Other AG/);
    expect(await listAll(api, '/api/history')).not.toContainEqual(
      expect.objectContaining({ action: 'plan.approved' }),
    );
  });

  test('a payment is found, exported and resolved', async () => {
    const { api, signIn } = await it.company();
    await send(api, [pay('10', 'EUR', { remittance: '12345678901234567890' }), pay('20')]);
    const page = await signIn('accountant', { at: '/payments' });
    await page.getByRole('searchbox').fill('12345678901234567890');
    await page.waitForURL('**/payments?q=12345678901234567890');
    await page.reload();
    expect((await downloaded(page, 'Export CSV')).trim().split('\n')).toHaveLength(2);

    await page.getByRole('link', { name: 'Example GmbH' }).click();
    await press(page, 'Resolve');
    await dialog(page).getByLabel('It was not paid').check();
    await press(page, 'Record answer');
    await sees(dialog(page), 'Is required');
    await dialog(page).getByLabel('Note').fill('Case 4711');
    await press(page, 'Record answer');
    await sees(page, /10\.00\sEUR is back in main/);
    expect(ok(await api.get('/api/accounts/main')).balances.EUR.available).toBe('9980.00');
  });
}
