import { describe, expect, test } from 'vitest';
import { tell } from '../support/payouts.ts';
import { XML, listAll, ok, refused } from '../support/requests.ts';
import { REPORT, advice, company, march, newIban, statement } from '../support/statements.ts';
import { zip } from '../support/zip.ts';

const ZIP = { headers: { 'content-type': 'application/zip' } };
const coffee = { amount: -4.5, text: 'Coffee', on: 2 };

export function statements(it) {
  const tellAll = async (messages) => {
    for (const xml of messages) await tell(it.api, xml);
  };

  describe.each([
    ['in order', (messages) => messages],
    ['backwards', (messages) => messages.toReversed()],
    ['with the middle one last', ([first, second, ...rest]) => [first, ...rest, second]],
  ])('statements that come %s', (_name, arrange) => {
    test('count equal lines along a run, and once where they overlap', async () => {
      const bank = await company(it.api);
      await tellAll(
        arrange([
          statement(bank, 2, 100, [coffee]),
          statement(bank, 2, 95.5, [{ amount: 10, ref: 'A' }]),
          statement(bank, 2, 105.5, [coffee, coffee]),
          statement(bank, 2, 100, [coffee, { amount: 10, ref: 'A' }]),
        ]),
      );
      expect(await bank.open()).toEqual([-4.5, -4.5, -4.5, 10, 100]);
      expect(await bank.causes()).toEqual({ openLines: 96.5 });
    });

    test('follow the chain of balances within a day, even where one comes round again', async () => {
      const bank = await company(it.api);
      const steps = [
        [100, 50],
        [150, -50],
        [100, -30],
      ];
      await tellAll(
        arrange(
          steps.map(([opening, amount]) =>
            statement(bank, 2, opening, [{ amount, ref: `R${amount}` }]),
          ),
        ),
      );
      expect((await bank.statements()).map(({ closing }) => closing)).toEqual([
        '70.00',
        '100.00',
        '150.00',
      ]);
      expect(await bank.causes()).toEqual({ openLines: 70 });
    });

    test("do not count a day's lines again in a month that opens as that day closed", async () => {
      const bank = await company(it.api);
      const [funds, sweep] = [
        { amount: 50, ref: 'IN', on: 1 },
        { amount: -50, ref: 'OUT', on: 2 },
      ];
      await tellAll(
        arrange([
          statement(bank, 1, 0, [funds]),
          statement(bank, 2, 50, [sweep]),
          statement(bank, 31, 0, [funds, sweep]),
        ]),
      );
      expect([await bank.open(), await bank.causes()]).toEqual([[-50, 50], {}]);
    });

    test('join the pages of a longer one', async () => {
      const bank = await company(it.api);
      await tellAll(
        arrange([
          statement(bank, 2, 100, [{ amount: 1, ref: 'A' }], { closing: null }),
          statement(bank, 2, null, [{ amount: 2, ref: 'B' }], { closing: null }),
          statement(bank, 3, null, [{ amount: 4, ref: 'C' }], { closing: 107 }),
        ]),
      );
      expect(await bank.causes()).toEqual({ openLines: 107 });
      expect((await bank.statements())[0]).toMatchObject({
        opening: '103.00',
        closingDate: march(3),
      });
    });
  });

  test('a missing statement, or one that does not add up, is a gap', async () => {
    const bank = await company(it.api);
    refused(await it.api.get(`${bank.path}/reconciliation`), 409, 'no_statement');
    await tellAll([
      statement(bank, 2, 0, [{ amount: 10 }]),
      statement(bank, 4, 15, [], { closing: 16 }),
    ]);
    expect((await bank.statements()).map(({ balanced }) => balanced)).toEqual([false, true]);
    expect(await bank.causes()).toEqual({ openLines: 10, statementGaps: 6 });
  });

  test('an earlier statement changes the opening line, even to zero', async () => {
    const bank = await company(it.api);
    await tellAll([statement(bank, 3, 10, []), statement(bank, 2, 0, [{ amount: 10 }])]);
    expect((await bank.lines()).find(({ kind }) => kind === 'opening')).toMatchObject({
      amount: '0.00',
      open: '0.00',
    });
  });

  test('a camt.052 is a statement only with a closing balance, and an advice never', async () => {
    const bank = await company(it.api);
    await tellAll([
      statement(bank, 2, 0, [coffee], { root: REPORT, closing: null }),
      advice(bank, 2, [coffee]),
    ]);
    expect(await bank.lines()).toEqual([]);
    expect((await tell(it.api, statement(bank, 2, 0, [coffee], { root: REPORT }))).type).toBe(
      'camt.052',
    );
    expect(await bank.open()).toEqual([-4.5]);
  });

  test('statements by IBAN and by number come together when their bank account is added', async () => {
    const IBAN = newIban();
    const accountNumber = IBAN.slice(-10);
    await tellAll([
      statement({ IBAN }, 2, 10, [coffee]),
      statement({ accountNumber }, 3, 10, [coffee, { amount: 1 }]),
    ]);
    const bank = await company(it.api, undefined, { accountNumber, BIC: 'INGDDEFF' });
    expect([await bank.open(), await bank.causes()]).toEqual([[-4.5, 1, 10], { openLines: 6.5 }]);
    expect(
      await listAll(await it.tenant(), `/api/bank/lines?bankAccountId=${bank.bankAccountId}`),
    ).toEqual([]);
  });

  test('entries are read as banks write them', async () => {
    const bank = await company(it.api);
    const entry = (amount, more) =>
      `<Ntry>${amount}<BookgDt><DtTm>2026-03-02T23:30:00-05:00</DtTm></BookgDt>${more}</Ntry>`;
    const entries = [
      entry(
        '<Amt>.5</Amt><CdtDbtInd>crdt</CdtDbtInd>',
        '<AcctSvcrRef>NONREF</AcctSvcrRef><AddtlNtryInf> Zins\n März </AddtlNtryInf>',
      ),
      entry(
        '<Amt Ccy="EUR">-2.000</Amt><CdtDbtInd>DBIT</CdtDbtInd><RvslInd>true</RvslInd>',
        '<Sts>BOOK</Sts><NtryDtls><TxDtls><Amt Ccy="USD">9</Amt><RmtInf><Ustrd>=A</Ustrd><Ustrd>B</Ustrd></RmtInf></TxDtls></NtryDtls>',
      ),
      entry('<Amt Ccy="EUR">7</Amt><CdtDbtInd>DBIT</CdtDbtInd>', '<Sts><Cd>PDNG</Cd></Sts>'),
      entry('<Amt Ccy="USD">7</Amt><CdtDbtInd>DBIT</CdtDbtInd>', '<Sts>BOOK</Sts>'),
    ];
    await tell(
      it.api,
      statement(bank, 2, 0, [], { closing: -1.5 }).replace('</Stmt>', `${entries.join('')}</Stmt>`),
    );
    expect(await bank.lines()).toMatchObject([
      { amount: '-2.00', text: '=A B' },
      { amount: '0.50', text: 'Zins März', bankReference: null, bookedOn: march(2) },
    ]);
    expect(
      await bank.lines(`&q=${encodeURIComponent('zins MÄRZ')}&from=${march(2)}&to=${march(3)}`),
    ).toHaveLength(1);
    expect([await bank.lines('&q=.*'), await bank.lines(`&to=${march(2)}`)]).toEqual([[], []]);
    const csv = await it.api.get(`/api/bank/lines?bankAccountId=${bank.bankAccountId}`, undefined, {
      headers: { accept: 'text/csv' },
    });
    expect(csv.text).toContain(",EUR,-2.00,-2.00,false,,'=A B,");
  });

  test('a statement too large to read in place gives every line once, and pages in order', async () => {
    const bank = await company(it.api);
    const entries = Array.from({ length: 1100 }, (_, index) =>
      index % 2 ? coffee : { amount: 5, on: 2, ref: `R${index}` },
    );
    await tellAll([statement(bank, 2, 0, entries), statement(bank, 3, 0, [...entries, coffee])]);
    const lines = await bank.lines();
    expect([lines.length, lines.at(-1).bankReference]).toEqual([1101, 'R0']);
    expect(await bank.causes()).toEqual({ openLines: 270.5 });
  });

  test('a long run of statements counts each of its equal lines, though it comes backwards', async () => {
    const bank = await company(it.api);
    const run = Array.from({ length: 80 }, (_, index) => [
      `${index + 10}.xml`,
      statement(bank, 2, 4.5 * (index + 1), [coffee]),
    ]);
    ok(await it.api.post('/api/bank/archives', await zip(Object.fromEntries(run)), ZIP));
    expect([(await bank.lines()).length, await bank.causes()]).toEqual([81, {}]);
  });

  test('what cannot be read is refused with its place or its name, and stores nothing', async () => {
    const bank = await company(it.api);
    const good = statement(bank, 2, 0, [{ amount: 1 }, { amount: 7.77 }]);
    for (const [body, cause] of [
      [good.replace('7.77', '7,77'), /Ntry 2 of Stmt 1.*"EUR 7,77"/],
      [good.replace('7.77', '7.771'), /Ntry 2 of Stmt 1/],
      [good.replace('7.77', '9'.repeat(19)), /Ntry 2 of Stmt 1/],
      [good.replace('8.77', ''), /Bal 2 of Stmt 1: it has no Amt/],
      [advice(bank, 2, [{ amount: 7.77 }]).replace('7.77', 'n/a'), /Ntry 1 of Ntfctn 1/],
      ['{1:F01BANKDEFF}{4:\r\n:20:STARTUMS\r\n:25:123\r\n', /MT940/],
      ['01,BANK,CUST,260302,0100,1,80,,2/\n02,CUST,BANK,1,260302,,USD,2/\n', /BAI2/],
      [await zip({ 'a.xml': good }), /archives/],
    ]) {
      expect(
        refused(await it.api.post('/api/bank/messages', body, XML), 400, 'bank_message_invalid')
          .detail,
      ).toMatch(cause);
    }
    expect(await bank.statements()).toEqual([]);
  });

  test('an archive is applied in order of names, within its limits', async () => {
    const bank = await company(it.api);
    const post = async (files) => it.api.post('/api/bank/archives', await zip(files), ZIP);
    const xml = statement(bank, 2, 0, [coffee]);
    const many = Object.fromEntries(
      Array.from({ length: 1001 }, (_, index) => [`${index}.xml`, xml]),
    );
    refused(await post(many), 413, 'payload_too_large');
    refused(await it.api.post('/api/bank/archives', xml, ZIP), 400, 'bank_message_invalid');
    expect(await bank.lines()).toEqual([]);
    expect(ok(await post({ 'c.xml': xml, 'b.pdf': '%PDF', 'a.xml': xml })).messages).toMatchObject([
      { name: 'a.xml', type: 'camt.053', duplicate: false },
      { name: 'b.pdf', error: expect.stringContaining('no XML') },
      { name: 'c.xml', duplicate: true },
    ]);
    expect(await bank.open()).toEqual([-4.5]);
  });
}
