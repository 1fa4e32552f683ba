import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { openCompany, postBankAccount, randomIban } from '../support/bank-accounts.ts';
import { useService } from '../support/fixture.ts';
import { order } from '../support/orders.ts';
import { IBAN, execute, ok, openAccount, refused } from '../support/requests.ts';

const it = useService({}, ['--role', 'api']);

const upload = (file, query = '', type = 'application/xml') =>
  it.api.post(`/api/plans/import${query}`, file, { headers: { 'content-type': type } });
const faultsIn = (answer) =>
  refused(answer, 400, 'validation_failed').errors.map(({ row, column, option }) => [
    row,
    column,
    option,
  ]);

describe('a pain.001', () => {
  test('gives a plan for each batch, and is paid once however often it is imported', async () => {
    const [one, other] = [await openCompany(it.api), await openCompany(it.api)];
    const file = order(
      'RUN-7',
      [
        {
          from: one,
          payments: [{ id: 'A', text: 'RE-1' }, { id: 'B', amount: '2.5' }, { id: 'B' }],
        },
        {
          from: other,
          date: '2030-03-05',
          more: '<BtchBookg>true</BtchBookg><PmtTpInf><CtgyPurp><Cd>SALA</Cd></CtgyPurp></PmtTpInf>',
          payments: [{}],
        },
      ],
      '<NbOfTxs>4</NbOfTxs><CtrlSum>32.50</CtrlSum>',
    );
    const { plans, totals } = ok(await upload(file));
    expect(totals).toEqual({ EUR: '32.50' });
    expect(plans).toMatchObject([
      {
        account: one.account,
        executionDate: '2030-03-04',
        batchBooking: false,
        steps: [
          { reference: 'RUN-7/A', remittance: 'RE-1' },
          { reference: 'RUN-7/#2', amount: '2.50' },
          { reference: 'RUN-7/#3' },
        ],
      },
      {
        account: other.account,
        executionDate: '2030-03-05',
        batchBooking: true,
        categoryPurpose: 'SALA',
        steps: [{ reference: 'RUN-7/#4' }],
      },
    ]);
    const { steps, ...terms } = plans[1];
    ok(await execute(it.api, steps, terms));
    refused(await execute(it.api, steps, terms), 409, 'duplicate_payment');
  });

  test('is paid once even if a correction moves its payments, or gives one its own id', async () => {
    const from = await openCompany(it.api);
    const run = async (payments, id = 'RUN/8') => {
      const [{ steps, ...terms }] = ok(await upload(order(id, [{ from, payments }]))).plans;
      return execute(it.api, steps, terms);
    };
    const salary = { iban: randomIban(), text: 'Salary' };
    const invoice = { iban: randomIban(), id: 'A' };
    ok(await run([invoice, invoice, salary, salary]));
    const { duplicates } = refused(
      await run([salary, invoice, { iban: randomIban() }]),
      409,
      'duplicate_payment',
    );
    expect(duplicates.map(({ step }) => step)).toEqual([0, 1]);
    ok(await run([salary], 'RUN/9'));
  });

  test('reads the same however it is saved', async () => {
    const file = order('M', [
      { from: await openCompany(it.api), payments: [{ name: 'Müller &amp; Söhne' }] },
    ]);
    const clean = ok(await upload(file));
    expect(clean.plans[0].steps[0].beneficiary.name).toBe('Müller & Söhne');
    for (const saved of [
      `\uFEFF${file.replaceAll('\n', '\r\n')}`,
      Buffer.from(file.replace('UTF-8', 'ISO-8859-1'), 'latin1'),
      Buffer.from(`\uFEFF${file.replace('UTF-8', 'UTF-16')}`, 'utf16le'),
      file.replace(/<(\/?)(?=[A-Z])/g, '<$1p:').replace('xmlns=', 'xmlns:p='),
    ])
      for (const type of ['application/xml', 'application/octet-stream'])
        expect(ok(await upload(saved, '', type))).toEqual(clean);
  });

  test('is refused for what a plan cannot carry, unless that is left out by name', async () => {
    const from = await openCompany(it.api);
    const via = '<IntrmyAgt1><FinInstnId><BIC>COBADEFF</BIC></FinInstnId></IntrmyAgt1>';
    const file = order('M', [{ from, payments: [{}, { more: via }] }]);
    expect(faultsIn(await upload(file))).toEqual([[2, 'IntrmyAgt1', 'ignore']]);
    expect(ok(await upload(file, '?ignore=IntrmyAgt1')).totals).toEqual({ EUR: '20.00' });
    const cheque = order('M', [
      { from, payments: [{ more: '<ChqInstr><ChqTp>BCHQ</ChqTp></ChqInstr>' }] },
    ]);
    expect(faultsIn(await upload(cheque, '?ignore=ChqInstr'))).toEqual([
      [1, 'ChqInstr', undefined],
    ]);
  });

  test("is refused if its sums do not hold, or its account is not the tenant's", async () => {
    const from = await openCompany(it.api);
    const cut = order('M', [{ from, payments: [{}] }], '<NbOfTxs>2</NbOfTxs><CtrlSum>20</CtrlSum>');
    expect(faultsIn(await upload(cut)).map(([, tag]) => tag)).toEqual(['NbOfTxs', 'CtrlSum']);
    const foreign = order('M', [{ from: { IBAN: randomIban() }, payments: [{}] }]);
    expect(faultsIn(await upload(foreign))).toEqual([[null, 'DbtrAcct', undefined]]);
  });

  test('asks whose money it is at a shared bank account, and has the bank convert another currency', async () => {
    const accounts = [await openAccount(it.api), await openAccount(it.api)];
    const from = ok(await postBankAccount(it.api, accounts), 201);
    const file = order('M', [{ from, payments: [{ asset: 'USD' }] }]);
    expect(faultsIn(await upload(file))).toEqual([[null, 'DbtrAcct', 'account']]);
    expect(faultsIn(await upload(file, '?account=main'))).toEqual([[null, 'DbtrAcct', 'account']]);
    expect(ok(await upload(file, `?account=${accounts[1]}`)).plans).toMatchObject([
      { account: accounts[1], steps: [{ asset: 'USD', fromAsset: 'EUR' }] },
    ]);
  });
});

describe("a list's other columns", () => {
  const list = (header, ...cells) =>
    [
      `name;IBAN;amount;currency;${header}`,
      ...cells.map((cell) => `Acme;${IBAN};10;EUR;${cell}`),
    ].join('\n');
  const csv = (file, query?) => upload(file, query, 'text/csv');

  test.each([
    ['On hold', ['no', 'x', '', 'YES'], [3, 5]],
    ['Zahlsperre', ['nein', '0', 'A'], [4]],
    ['Debit/credit', ['Debit', 'Credit'], [3]],
    ['Status', ['Open', 'On hold'], [3]],
    ['Status', ['Paid', 'Open', 'storniert'], [2, 4]],
    ['Paid', ['', 'yes'], [3]],
    ['Pay?', ['Yes', 'No', ''], [3, 4]],
    ['Execution date', ['2030-03-04', '04.03.2030', '05.03.2030'], [4]],
  ])('%s keeps a row from being paid in silence', async (header, cells, rows) => {
    expect(faultsIn(await csv(list(header, ...cells)))).toEqual(
      rows.map((row) => [row, header, 'ignore']),
    );
    expect(
      ok(await csv(list(header, ...cells), `?ignore=${encodeURIComponent(header)}`)).steps,
    ).toHaveLength(cells.length);
  });

  test('one execution date and one paying account are handed on, and a due date is not', async () => {
    const { IBAN: own, account } = await openCompany(it.api);
    const file = list(
      'Execution date;Debit IBAN;Due date',
      `4.3.2030;${own};2030-01-01`,
      `2030-03-04;${account};2030-02-01`,
    );
    expect(ok(await csv(file))).toMatchObject({
      executionDate: '2030-03-04',
      account,
      ignoredColumns: ['Due date'],
    });
  });

  test.each([
    ['Paweł Śląski', IBAN, 'windows-1250'],
    ['Dvořák', 'CZ6508000000192000145399', 'windows-1250'],
    ['Иванов', IBAN, 'windows-1251'],
  ])('%s is never read in the wrong alphabet', async (name, iban, encoding) => {
    const file = iconv.encode(`name;IBAN;amount;currency\n${name};${iban};10;EUR`, encoding);
    expect(faultsIn(await csv(file))).toEqual([[2, 'name', 'encoding']]);
    expect(ok(await csv(file, `?encoding=${encoding}`)).steps[0].beneficiary.name).toBe(name);
  });

  test('nor is a text, though a sign may stand beside a letter', async () => {
    const file = (text, encoding) => iconv.encode(list('reference', text), encoding);
    expect(faultsIn(await csv(file('Opłata', 'windows-1250')))).toEqual([
      [2, 'reference', 'encoding'],
    ]);
    ok(await csv(file('Facture n°5, 20 m²', 'windows-1252')));
  });

  test('an amount that a comma has cut, and an account number without its zero, are faults', async () => {
    expect(
      faultsIn(await csv(`name,IBAN,currency,amount,reference\nAcme,${IBAN},EUR,12,50`)),
    ).toHaveLength(1);
    const { errors } = ok(
      await csv('name;sort code;account number;amount;currency\nAcme;200000;1234567;10;GBP'),
      400,
    );
    expect(errors).toMatchObject([
      { column: 'account number', message: expect.stringContaining('dropped a zero') },
    ]);
  });
});
