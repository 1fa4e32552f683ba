import { describe, expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { tell } from '../support/payouts.ts';
import { XML, listAll, ok, pay, refused } from '../support/requests.ts';
import { REPORT, act, company, march, newIban, paged, statement } from '../support/statements.ts';
import { zip } from '../support/zip.ts';
import { stateOf } from './reconciled-company.ts';

const ZIP = { headers: { 'content-type': 'application/zip' } };
const [receipt, sweep] = [
  { amount: 500, party: 'Customer' },
  { amount: -500, text: 'Sweep' },
];
const fee = { amount: -3, text: 'Fee' };
const intraday = (bank, day, opening, entries) =>
  statement(bank, day, opening, entries, { root: REPORT });
const ordersOf = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, at) => ordersOf(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

export function restatements(it) {
  const entriesOf = async (bank) =>
    (await bank.lines())
      .flatMap(({ kind, amount }) => (kind === 'entry' ? Number(amount) : []))
      .sort((a, b) => a - b);
  const addRule = async ({ bankAccountId, account }, direction, text) =>
    ok(await it.api.post('/api/bank/rules', { bankAccountId, account, direction, text }), 201);

  // The messages, and then the lines that they make and the bank's balance.
  test.each([
    [
      'a day that closes as it opened, and its month',
      (bank) => [
        statement(bank, 31, 0, [receipt, sweep]),
        statement(bank, 31, 3, [{ ...fee, on: 1 }, receipt, sweep]),
      ],
      [-500, -3, 500],
      0,
    ],
    [
      'intraday reports of a swept account, and its statement in other words and another order',
      (bank) => [
        intraday(bank, 2, 0, [receipt]),
        intraday(bank, 2, 500, [sweep]),
        statement(bank, 2, 0, [{ amount: -500 }, { amount: 500 }]),
      ],
      [-500, 500],
      0,
    ],
    [
      'a restatement with more lines that sum to zero',
      (bank) => [
        statement(bank, 2, 10, [fee]),
        statement(bank, 2, 10, [receipt, { ...fee, text: 'Fee March' }, sweep]),
      ],
      [-500, -3, 500],
      7,
    ],
    [
      'two rounds of a sweep under their own references',
      (bank) =>
        [
          [0, receipt, 'A'],
          [500, sweep, 'B'],
          [0, receipt, 'C'],
        ].map(([opening, entry, ref]) => statement(bank, 2, opening, [{ ...entry, ref }])),
      [-500, 500, 500],
      500,
    ],
    [
      'an entry that is dated back, like one of that day',
      (bank) => [
        statement(bank, 5, 100, [fee]),
        statement(bank, 6, 97, [{ amount: -7 }]),
        statement(bank, 7, 90, [{ ...fee, on: 5 }]),
      ],
      [-7, -3, -3],
      87,
    ],
    [
      'one day, and the month that began before it',
      (bank) => [
        statement(bank, 5, 97, [{ amount: 1 }]),
        statement(bank, 31, 100, [
          { ...fee, on: 1 },
          { amount: 1, on: 5 },
        ]),
      ],
      [-3, 1],
      98,
    ],
    [
      'a statement of the afternoon, which only the morning shows to be restated',
      (bank) => [
        statement(bank, 2, 0, [receipt]),
        statement(bank, 2, 500, [fee]),
        statement(bank, 2, 0, [{ ...fee, text: 'Fee March' }, receipt]),
      ],
      [-3, 500],
      497,
    ],
  ])('%s, in every order', async (_name, messagesOf, lines, balance) => {
    for (const order of ordersOf([0, 1, 2].slice(0, messagesOf({}).length))) {
      const bank = await company(it.api, 1000);
      await addRule(bank, 'debit', 'Fee');
      for (const index of order) await tell(it.api, messagesOf(bank)[index]);
      const { bankBalance, causes } = ok(await it.api.get(`${bank.path}/reconciliation`));
      const fees = lines.filter((amount) => amount === -3).length;
      expect(
        [await entriesOf(bank), Number(bankBalance), causes.statementGaps, await bank.available()],
        `${order}`,
      ).toEqual([lines, balance, '0.00', 1000 - 3 * fees]);
    }
  });

  test('entries with different end-to-end ids never pair', async () => {
    const bank = await company(it.api);
    for (const id of ['A', 'B'])
      await tell(it.api, statement(bank, 2, 0, [{ amount: 5, id, ref: 'R' }]));
    expect([await entriesOf(bank), await bank.causes()]).toEqual([
      [5, 5],
      { openLines: 10, statementGaps: -5 },
    ]);
  });

  describe('pages', () => {
    const pagesOf = (bank, day, opening, name = 'S') =>
      [0, 1, 2].map((at) =>
        paged(intraday(bank, day, opening - 3 * at, [fee]), name, at + 1, at === 2),
      );
    const closings = async (bank) =>
      (await bank.statements()).map(({ closing, balanced, lineCount }) => [
        closing,
        balanced,
        lineCount,
      ]);

    test('give their lines at once, and close in any order', async () => {
      for (const order of ordersOf([0, 1, 2])) {
        const bank = await company(it.api, 100);
        await addRule(bank, 'debit', 'Fee');
        const [last, ...others] = order.map((index) => pagesOf(bank, 2, 0)[index]);
        for (const xml of others) await tell(it.api, xml);
        expect([await closings(bank), await bank.open()]).toEqual([[[null, null, 2]], [-3, -3]]);
        await tell(it.api, last);
        expect([await closings(bank), await bank.open()]).toEqual([[['-9.00', true, 3]], []]);
      }
    });

    test('keep an account from being reconciled, until a whole statement restates them', async () => {
      const bank = await company(it.api);
      const isReconciled = async () =>
        ok(await it.api.get(`${bank.path}/reconciliation`)).reconciled;
      await tell(it.api, statement(bank, 1, 0, []));
      const interim = statement(bank, 2, 0, []).replace(
        'CLBD</Cd></CdOrPrtry>',
        '$&<SubTp><Cd>INTM</Cd></SubTp>',
      );
      await tell(it.api, paged(interim, 'S', 1, false).replace('ITBD', 'CLBD'));
      expect(await isReconciled()).toBe(false);
      await tell(it.api, statement(bank, 2, 0, []));
      expect([await isReconciled(), await closings(bank)]).toEqual([
        true,
        Array(2).fill(['0.00', true, 0]),
      ]);
    });

    test('of two statements with one id are told apart', async () => {
      const bank = await company(it.api);
      const [first, second] = [pagesOf(bank, 2, 0), pagesOf(bank, 3, -9)];
      for (const xml of [first[0], second[1], second[2], first[2], second[0], first[1]])
        await tell(it.api, xml);
      expect([await closings(bank), await bank.causes()]).toEqual([
        [
          ['-18.00', true, 3],
          ['-9.00', true, 3],
        ],
        { openLines: -18 },
      ]);
    });
  });

  describe('a statement that belongs to nobody', () => {
    const assign = ({ statementId }, { bankAccountId }, api = it.api) =>
      api.post(`/api/bank/statements/${statementId}/assign`, { bankAccountId });

    test('is assigned with its lines, can be moved until one is explained, and its number is then known', async () => {
      const [number, wrong, right] = [
        { accountNumber: 'NOBODY-1' },
        await company(it.api),
        await company(it.api, 1000),
      ];
      const { id, payment } = await right.send([pay('100')]);
      await tell(it.api, statement(wrong, 9, 7, []));
      await tell(it.api, statement(right, 2, 1000, [fee]));
      const [found] = (
        await tell(it.api, statement(number, 2, 1000, [fee, { amount: 5, ref: 'A' }]))
      ).statements;
      expect(await listAll(it.api, '/api/bank/statements?assigned=false')).toContainEqual(found);
      const [{ lineId }] = await listAll(it.api, '/api/bank/lines?q=A&open=true');

      expect(ok(await assign(found, wrong))).toEqual({
        ...found,
        bankAccountId: wrong.bankAccountId,
      });
      await tell(it.api, statement(number, 3, 1002, [{ amount: -100, id }]));
      expect([await wrong.open(), await stateOf(it.api, payment)]).toEqual([
        [-100, -3, 5, 1000],
        ['submitted', null],
      ]);
      ok(await act(it.api, { lineId }, 'book', { account: wrong.account }));
      refused(await assign(found, right), 409, 'statement_in_use');
      ok(await act(it.api, { lineId }, 'reopen'));

      for (let again = 0; again < 2; again++) ok(await assign(found, right));
      expect([await wrong.open(), await right.open(), await stateOf(it.api, payment)]).toEqual([
        [7],
        [-3, 5, 1000],
        ['settled', null],
      ]);
      expect([await wrong.causes(), await right.causes()]).toEqual([
        { openLines: 7 },
        { openLines: 1002, notOnStatement: -1000 },
      ]);
      expect(await listAll(it.api, `/api/history?subject=${found.statementId}`)).toHaveLength(2);
    });

    test('goes to no bank account of another currency or tenant', async () => {
      const [found] = (await tell(it.api, statement({ IBAN: newIban() }, 2, 0, []))).statements;
      const dollars = { asset: 'USD', name: 'Example', IBAN: newIban(), accounts: [] };
      refused(
        await assign(found, ok(await it.api.post('/api/bank-accounts', dollars), 201)),
        422,
        'item_mismatch',
      );
      refused(await assign(found, await company(await it.tenant())), 404, 'not_found');
      refused(await assign(found, { bankAccountId: 'nonsense' }), 404, 'not_found');
    });

    test('is one whose number two banks share, unless it names its bank', async () => {
      const accountNumber = '44556677';
      const banks = [
        await company(it.api, 0, { accountNumber, BIC: 'INGDDEFF' }),
        await company(it.api, 0, { accountNumber, BIC: 'COBADEFF' }),
      ];
      const again = {
        asset: 'EUR',
        name: 'Example',
        accountNumber,
        BIC: 'INGDDEFFXXX',
        accounts: [],
      };
      refused(await it.api.post('/api/bank-accounts', again), 409, 'bank_account_exists');
      const ownerOf = async (servicer) =>
        (
          await tell(
            it.api,
            statement({ accountNumber }, 2, 0, []).replace('</Acct>', `${servicer}$&`),
          )
        ).statements[0].bankAccountId;
      expect([
        await ownerOf(''),
        await ownerOf('<Svcr><FinInstnId><BICFI>COBADEFFXXX</BICFI></FinInstnId></Svcr>'),
      ]).toEqual([null, banks[1].bankAccountId]);
    });
  });

  test('a file of several documents is applied whole, or not at all', async () => {
    const bank = await company(it.api);
    const documents = [statement(bank, 2, 0, [fee]), statement(bank, 3, -3, [receipt])].map(
      (xml) => `<?xml version="1.0"?>\r\n${xml}\r\n`,
    );
    for (const [second, cause] of [
      [documents[1].replace('500.00', 'x'), /Ntry 1/],
      ['<Document><a></Document>', /document 2/],
      ['<Other/>', /document 2/],
    ])
      expect(
        refused(
          await it.api.post('/api/bank/messages', documents[0] + second, XML),
          400,
          'bank_message_invalid',
        ).detail,
      ).toMatch(cause);
    expect(await bank.lines()).toEqual([]);
    expect((await tell(it.api, documents.join('\uFEFF'))).statements).toMatchObject([
      { closing: '-3.00' },
      { closing: '497.00' },
    ]);
  });

  test('a line shows its value date, the other account, its reason and an ultimate party', async () => {
    const [bank, iban] = [await company(it.api), newIban()];
    const xml = statement(bank, 2, 0, [
      { amount: 5, party: 'Agent', iban, text: 'Rent', isReturn: true },
    ])
      .replace('</BookgDt>', `$&<ValDt><Dt>${march(3)}</Dt></ValDt>`)
      .replace('</RltdPties>', '<UltmtDbtr><Nm>Tenant Ltd</Nm></UltmtDbtr>$&');
    await tell(it.api, xml);
    expect(await bank.lines()).toMatchObject([
      { valueDate: march(3), counterpartyAccount: iban, reason: 'AC04', text: 'Rent Tenant Ltd' },
    ]);
  });

  test('an archive says what each message did, takes a long statement again, and passes over what macOS adds', async () => {
    const bank = await company(it.api, 1000);
    const { payment } = await bank.send([pay('100')]);
    const long = (text) =>
      statement(
        bank,
        2,
        0,
        Array.from({ length: 1001 }, (_, n) => ({ amount: 1, ref: `R${n}`, text })),
        { closing: 1 },
      );
    await tell(it.api, long('first'));
    const files = {
      '__MACOSX/._a.xml': '\0',
      '.DS_Store': '\0',
      'a.xml': long('again'),
      'b.xml': statusReport([
        [payment, 'RJCT', 'AC04'],
        [{ endToEndId: 'LOST' }, 'ACSC'],
      ]),
    };
    expect(
      ok(await it.api.post('/api/bank/archives', await zip(files), ZIP)).messages,
    ).toMatchObject([
      {
        name: 'a.xml',
        statements: [{ balanced: false, lineCount: 1001, bankAccountId: bank.bankAccountId }],
      },
      { name: 'b.xml', outcomes: { applied: 1, ignored: 0, unmatched: 1 } },
    ]);
    expect([
      (await bank.lines()).length,
      (await bank.statements()).length,
      await bank.available(),
    ]).toEqual([1001, 1, 1000]);
  });
}
