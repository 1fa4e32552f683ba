import { expect, test } from 'vitest';
import { workbookOf } from '../import/support.ts';
import { openCompany } from '../support/bank-accounts.ts';
import { order } from '../support/orders.ts';
import { IBAN, listAll, setRates } from '../support/requests.ts';
import { mt940 } from '../support/text-statements.ts';
import { OWN_IBAN, fillIn, press, sees, typePlan, upload } from './fixture.ts';

export function importing(it) {
  const csv = (amount, more = '') =>
    `Wer;IBAN;Netto;Währung${more}\nAcme;${IBAN};${amount};EUR${more && ';ja'}\n`;

  test('a pain.001 becomes its drafts, once, however many people import it', async () => {
    const { api, signIn } = await it.company();
    const other = await openCompany(api);
    const file = order('RUN-7', [
      { from: { IBAN: OWN_IBAN }, payments: [{ id: 'A' }, { id: 'B', amount: '1200' }] },
      {
        from: other,
        date: '2030-03-05',
        payments: [{ id: 'C', more: '<InstrForDbtrAgt>Call</InstrForDbtrAgt>' }],
      },
    ]);
    const page = await signIn('preparer', { at: '/plans/import' });
    for (const result of ['2 drafts are saved', '2 were there already']) {
      await upload(page, 'run.xml', file);
      await press(page, 'Pay without InstrForDbtrAgt');
      await sees(
        page.getByRole('row', { name: /RUN-7\/A and 1 more.*main.*4 Mar 2030/ }),
        '1,210.00',
      );
      await press(page, 'Save 2 drafts');
      await sees(page, result);
    }
    await upload(page, 'run.xml', file.replace('>1200<', '>120<'));
    await press(page, 'Pay without InstrForDbtrAgt');
    await press(page, 'Save 2 drafts');
    await sees(page, 'RUN-7/A and 1 more differs from what was imported before');
    await sees(page, '1 was there already');
    expect(await listAll(api, '/api/plans')).toMatchObject([
      { account: other.account, executionDate: '2030-03-05' },
      { account: 'main', steps: [{ reference: 'RUN-7/A' }, {}] },
    ]);
  });

  test("columns are remembered for their headers, but neither a left-out column nor another file's account is", async () => {
    const { signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/import' });
    await upload(page, 'may.csv', csv('10', ';Zahlsperre'));
    await page.getByLabel('Name column').selectOption('Wer');
    await page.getByLabel('Amount column').selectOption('Netto');
    await press(page, 'Ignore the column, and pay every row');
    await page.getByLabel('From account').selectOption('main');
    await page.getByLabel('Currency of every row').selectOption('USD');
    await sees(page, 'USD is not used');

    await page.reload();
    await upload(page, 'may.csv', csv('20', ';Zahlsperre'));
    await sees(page, 'last chosen here for these headers');
    await press(page, 'Ignore the column, and pay every row');
    await sees(page, '20.00');
    expect(await page.getByLabel('From account').inputValue()).toBe('');
  });

  test('a workbook names the sheet that was read, and offers the others', async () => {
    const { signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/import' });
    const sheet = (name, header, amount) => ({
      name,
      rows: [
        [header, 'IBAN', 'amount', 'currency'],
        ['Acme', IBAN, amount, 'EUR'],
      ],
    });
    await upload(
      page,
      'book.xlsx',
      await workbookOf(sheet('May', 'name', 10), sheet('June', 'Wer', 77)),
    );
    await sees(page, 'Only the sheet “May” was read, and not “June”');
    await page.getByText('Columns and formats', { exact: true }).click();
    await page.getByLabel('Sheet', { exact: true }).selectOption('June');
    await sees(page, 'Only the sheet “June” was read');
    await page.getByLabel('Name column').selectOption('Wer');
    await sees(page, '77.00');
  });

  test('a payment that the bank converts, and a deal, are typed and shown with both amounts', async () => {
    const { api, signIn } = await it.company();
    await setRates(api, { USD: '1.25' });
    const page = await signIn('preparer', { at: '/plans/new' });
    await typePlan(page, '1250');
    await fillIn(page, { Currency: ['USD'], 'Bank converts from': ['EUR'] });
    await press(page, 'Add swap');
    await fillIn(page, {
      Sell: ['EUR'],
      Buy: ['USD'],
      'The amount is': ['deal'],
      'Sold in EUR': '100',
      'Bought in USD': '124',
      "Bank's reference of the deal": 'FX-1',
    });
    await press(page, 'Save draft');
    await sees(page.getByRole('table', { name: 'Totals' }), /for about 1,000\.00\sEUR/);
    await sees(page, 'Deal FX-1');
    expect((await listAll(api, '/api/plans'))[0].steps).toMatchObject([
      { asset: 'USD', amount: '1250.00', fromAsset: 'EUR' },
      { amount: '100.00', buyAmount: '124.00' },
    ]);
  });

  test('an MT940 is uploaded like any statement', async () => {
    const { signIn } = await it.company();
    const page = await signIn('accountant', { at: '/reconciliation?view=lines' });
    await upload(
      page,
      'day.sta',
      mt940({ IBAN: OWN_IBAN }, 2, 0, [{ amount: 12, party: 'Example Retail AG' }]),
    );
    await sees(page, 'Example Retail AG');
  });

  test('a payroll starts as one statement line, whether its purpose is imported or typed', async () => {
    const { signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/import' });
    const isBatch = () => page.getByLabel('Ask the bank for one statement line').isChecked();
    for (const purpose of ['SALA', 'SUPP']) {
      await upload(
        page,
        'may.csv',
        `Name,IBAN,Amount,Currency,Purpose code\nAda,${IBAN},25.00,EUR,${purpose}\n`,
      );
      await expect.poll(isBatch).toBe(purpose === 'SALA');
      expect(await page.getByText('The list has salaries').count()).toBe(
        Number(purpose === 'SALA'),
      );
    }
    await page.goto('/plans/new');
    await page.getByText('Address, creditor reference, priority and charges').click();
    await fillIn(page, { 'Purpose code': 'SALA' });
    expect([await isBatch(), await page.getByLabel('Purpose code').inputValue()]).toEqual([
      true,
      'SALA',
    ]);
  });

  test('a file of the same name is asked for its currency again', async () => {
    const { signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/import' });
    const list = (amount) => `Name,IBAN,Amount\nAcme,${IBAN},${amount}\n`;
    await upload(page, 'export.csv', list('10.00'));
    await page.getByLabel('Currency of every row').selectOption('USD');
    await sees(page, 'Total in USD');
    await upload(page, 'export.csv', list('20.00'));
    await expect.poll(() => page.getByLabel('Currency of every row').inputValue()).toBe('');
  });

  test("the ECB's file is forgotten with its dialog", async () => {
    const { signIn } = await it.company();
    const page = await signIn('admin', { at: '/rates?dialog=upload' });
    await upload(page, 'monday.xml', '<Envelope/>');
    await sees(page, 'monday.xml');
    await press(page, 'Close');
    await press(page, 'Upload ECB file');
    await sees(page, 'Choose or drop the file');
  });
}
