import { beforeAll, describe, expect, test } from 'vitest';
import {
  bankStatement,
  entry,
  notification,
  paymentReturn,
  returnEntry,
  statusReport,
} from '../support/bank-messages.ts';
import { expectCleanAudit } from '../support/fixture.ts';
import { openBankAccounts, payOut, paymentNow, resolve, tell } from '../support/payouts.ts';
import { XML, listAll, ok, refused } from '../support/requests.ts';
import { times } from '../support/wait.ts';

export function reports(it) {
  beforeAll(() => openBankAccounts(it.api, 'EUR', 'USD'));
  const submitted = async (...payouts) => (await payOut(it.api, ...payouts)).release();
  const outcomes = async (xml) => (await tell(it.api, xml)).items.map(({ outcome }) => outcome);

  const status = (code, reason?) => (payment) => statusReport([[payment, code, reason]]);
  const debit =
    (more = {}) =>
    (payment) =>
      notification(entry({ ...payment, status: 'BOOK', ...more }));
  const pacs = (amount, id, asset?) => (payment) => paymentReturn(payment, amount, id, asset);
  const camt054 = (amount, id) => (payment) => notification(returnEntry(payment, amount, id));
  const camt053 = (amount, id) => (payment) => bankStatement([returnEntry(payment, amount, id)]);

  const booked =
    (amount, details, side = 'DBIT') =>
    (payment) =>
      debit({ amount, side })(payment).replace('</Refs>', `</Refs>${details}`);
  const instructed = '<AmtDtls><InstdAmt><Amt Ccy="EUR">100</Amt></InstdAmt></AmtDtls>';
  const fee = '<BkTxCd><Domn><Fmly><SubFmlyCd>CHRG</SubFmlyCd></Fmly></Domn></BkTxCd>';

  // A payment of 100 from an account of 1000: the messages, then status, available, inFlight and attention.
  test.each([
    ...['ACSC', 'ACCC'].map((code) => [code, [status(code)], 'settled', 900, 0]),
    ...['ACTC', 'ACCP', 'ACSP', 'ACFC', 'ACWC'].map((code) => [
      code,
      [status(code)],
      'accepted',
      900,
      100,
    ]),
    ...['RCVD', 'PDNG', 'PART', 'WHAT', 'constructor'].map((code) => [
      code,
      [status(code)],
      'submitted',
      900,
      100,
    ]),
    ...['DU01', 'DU05', 'DUPL', 'AM05'].map((code) => [
      `RJCT ${code}`,
      [status('RJCT', code)],
      'submitted',
      900,
      100,
      'rejected_as_duplicate',
    ]),
    ...['AC04', 'NARR', 'own', undefined].map((code) => [
      `RJCT ${code}, sent once`,
      [status('RJCT', code)],
      'rejected',
      1000,
      0,
    ]),
    ['CANC, then RJCT', [status('CANC'), status('RJCT', 'AC04')], 'rejected', 1000, 0],
    ['a duplicate, then settled', [status('RJCT', 'DUPL'), status('ACSC')], 'settled', 900, 0],
    ['accepted after settled', [status('ACSC'), status('ACCP')], 'settled', 900, 0],
    [
      'RJCT after settled',
      [status('ACSC'), status('RJCT', 'AC04')],
      'settled',
      900,
      0,
      'rejected_after_settlement',
    ],
    [
      'settled after a refund',
      [status('RJCT', 'AC04'), debit()],
      'rejected',
      1000,
      0,
      'settled_after_refund',
    ],
    [
      'returned after a refund',
      [status('RJCT', 'AC04'), pacs('100', 'R')],
      'rejected',
      1000,
      0,
      'returned_after_refund',
    ],
    ['a booked debit', [debit({ amount: '100.000' })], 'settled', 900, 0],
    ['a pending debit', [debit({ status: 'PDNG' })], 'submitted', 900, 100],
    [
      'a debit of another amount',
      [debit({ amount: '99.99' })],
      'submitted',
      900,
      100,
      'debit_mismatch',
    ],
    [
      'a debit in another currency',
      [debit({ asset: 'USD' })],
      'submitted',
      900,
      100,
      'debit_mismatch',
    ],
    [
      'a credit not marked as a return',
      [debit({ side: 'CRDT' })],
      'submitted',
      900,
      100,
      'return_mismatch',
    ],
    ['a debit with fees on top', [booked('102.50', instructed)], 'settled', 900, 0],
    [
      'a fee that repeats the instructed amount',
      [booked('2.50', instructed)],
      'submitted',
      900,
      100,
      'debit_mismatch',
    ],
    [
      'a debit whose details claim more than its line booked',
      [booked('5', '<Amt Ccy="EUR">100</Amt>'), booked('5', instructed.replaceAll('Instd', 'Tx'))],
      'submitted',
      900,
      100,
      'debit_mismatch',
    ],
    [
      'a debit converted from an account in another currency',
      [(payment) => booked('116.22', instructed)({ ...payment, asset: 'USD' })],
      'settled',
      900,
      0,
    ],
    [
      'a fee marked as one, and its reversal',
      [booked('100', fee), booked('2.50', `${fee}<RtrInf/>`, 'CRDT')],
      'submitted',
      900,
      100,
    ],
    [
      'a return that is taken back',
      [pacs('100', 'R'), booked('100', '<RtrInf/>')],
      'returned',
      1000,
      0,
      'return_mismatch',
    ],
    [
      'a return told again in more detail',
      [
        camt054('40', 'E'),
        (payment) =>
          camt054('40', 'E')(payment).replace('<Refs>', '<Refs><AcctSvcrRef>T</AcctSvcrRef>'),
      ],
      'returned',
      940,
      0,
    ],
    ['a return before the debit', [pacs('85', 'R'), debit()], 'returned', 985, 0],
    [
      'one return told three ways',
      [debit(), pacs('85', 'R'), camt054('85', 'A'), camt053('85', 'B')],
      'returned',
      985,
      0,
    ],
    ['one return told twice', [pacs('30', 'R'), pacs('30.00', 'R')], 'returned', 930, 0],
    ['two returns', [pacs('30', 'R1'), camt054('30', 'A'), pacs('30', 'R2')], 'returned', 960, 0],
    ['returns of more than was paid', [pacs('70', 'R1'), pacs('70', 'R2')], 'returned', 1000, 0],
    [
      'a return in another currency',
      [pacs('85', 'R', 'USD'), debit()],
      'settled',
      900,
      0,
      'return_mismatch',
    ],
    [
      'a return of no exact amount',
      [debit(), pacs('85,00', 'R'), pacs('85.001', 'R')],
      'settled',
      900,
      0,
      'return_mismatch',
    ],
    ['a return of nothing', [pacs('0.00', 'R')], 'submitted', 900, 100, 'return_mismatch'],
  ])('%s', async (_name, messages, expected, available, inFlight, attentionReason = null) => {
    const run = await submitted('100');
    for (const message of messages) await tell(it.api, message(run.payment));
    expect(await paymentNow(it.api, run.payment)).toMatchObject({
      status: expected,
      attentionReason,
      needsAttention: attentionReason !== null,
      returnedAmount: expected === 'returned' ? `${available - 900}.00` : null,
    });
    expect(await run.funds()).toEqual([`${available}.00`, `${inFlight}.00`]);
    const planStatus =
      { settled: 'completed', returned: 'completed', rejected: 'failed' }[expected] ?? 'pending';
    expect(await run.status()).toBe(planStatus);
  });

  test('a return that followed a refund counts once an operator settles the payment', async () => {
    const run = await submitted('100');
    for (const message of [status('RJCT', 'AC04'), pacs('85', 'R')])
      await tell(it.api, message(run.payment));
    expect(ok(await resolve(it.api, run.payment, 'settled'))).toMatchObject({
      status: 'returned',
      returnedAmount: '85.00',
    });
    expect(await run.funds()).toEqual(['985.00', '0.00']);
    refused(await resolve(it.api, run.payment, 'rejected'), 409, 'payment_returned');
  });

  test('the same bytes are a duplicate, however many arrive at once', async () => {
    const run = await submitted('100');
    const xml = statusReport([[run.payment, 'RJCT', 'AC04']]);
    const answers = (await times(8, () => tell(it.api, xml))).sort(
      (a, b) => a.duplicate - b.duplicate,
    );
    const item = {
      endToEndId: run.payment.endToEndId,
      status: 'RJCT',
      reason: 'AC04',
      amount: null,
      asset: null,
    };
    expect(answers[0]).toEqual({
      type: 'pain.002',
      messageId: expect.any(String),
      duplicate: false,
      items: [{ ...item, outcome: 'applied' }],
    });
    for (const answer of answers.slice(1))
      expect(answer).toMatchObject({ duplicate: true, items: [{ ...item, outcome: 'ignored' }] });
    expect(await run.funds()).toEqual(['1000.00', '0.00']);
  });

  describe('matching', () => {
    test('is by EndToEndId, else UETR, else InstrId, within the tenant', async () => {
      const run = await submitted('1', '2', '3');
      const [a, b, c] = run.payments;
      const xml = statusReport(
        [
          [{ endToEndId: a.endToEndId.toLowerCase(), uetr: c.uetr }, 'ACSC'],
          [
            { endToEndId: 'NOTPROVIDED', uetr: b.uetr, instructionId: c.endToEndId },
            'RJCT',
            'AC04',
          ],
          [{ endToEndId: 'CUT-SHORT', instructionId: c.endToEndId }, 'ACCP'],
        ],
        { fileId: run.messageId, fileStatus: 'PART' },
      );
      const stranger = await tell(await it.tenant(), xml);
      expect(stranger.items.map(({ outcome }) => outcome)).toEqual(Array(3).fill('unmatched'));
      expect(await outcomes(xml)).toEqual(Array(3).fill('applied'));
      expect(await run.statuses()).toEqual(['settled', 'rejected', 'accepted']);
    });

    test("a payment that is not listed takes its batch's status, else its group's", async () => {
      const run = await submitted('1', '2', '3');
      const report = {
        fileId: run.messageId,
        fileStatus: 'ACCP',
        batchId: `${run.messageId}EUR`,
        batchStatus: 'ACSC',
      };
      await tell(
        it.api,
        statusReport(
          [
            [run.payments[0], 'RJCT', 'AC04'],
            [run.payments[1], 'PDNG'],
          ],
          report,
        ),
      );
      expect(await run.statuses()).toEqual(['rejected', 'submitted', 'settled']);

      const other = await submitted('1', '2');
      const ofFile = { fileId: other.messageId, fileStatus: 'ACCP' };
      await tell(it.api, statusReport([[other.payment, 'PDNG']], ofFile));
      expect(await other.statuses()).toEqual(['submitted', 'accepted']);
    });

    test("a file's reason holds for its transactions", async () => {
      const run = await submitted('1', '2');
      await tell(
        it.api,
        statusReport([[run.payment, 'RJCT']], {
          fileId: run.messageId,
          fileStatus: 'RJCT',
          fileReason: 'DU01',
        }),
      );
      expect(await run.funds()).toEqual(['997.00', '3.00']);
    });

    test.each([
      [
        'the file, over a vague one',
        (payment) => [[payment, 'RJCT', 'NARR']],
        { fileStatus: 'RJCT', fileReason: 'DU01' },
      ],
      ['a file with no status', (payment) => [[payment, 'RJCT']], { fileReason: 'DU01' }],
      ['a transaction with no id', () => [[{}, 'RJCT', 'AM05']], { fileStatus: 'RJCT' }],
    ])('a duplicate code on %s stops the refund', async (_name, listed, file) => {
      const run = await submitted('1');
      await tell(it.api, statusReport(listed(run.payment), { fileId: run.messageId, ...file }));
      expect(await paymentNow(it.api, run.payment)).toMatchObject({
        status: 'submitted',
        attentionReason: 'rejected_as_duplicate',
      });
    });

    test("a precise reason of its own outweighs the file's", async () => {
      const run = await submitted('1');
      await tell(
        it.api,
        statusReport([[run.payment, 'RJCT', 'AC04']], { fileStatus: 'PART', fileReason: 'AM05' }),
      );
      expect(await run.statuses()).toEqual(['rejected']);
    });

    test('a transaction with no id never widens to its file', async () => {
      const run = await submitted('1');
      expect(
        await outcomes(
          statusReport([[{}, 'RJCT', 'AC04']], {
            fileId: run.messageId,
            batchId: `${run.messageId}EUR`,
          }),
        ),
      ).toEqual(['unmatched']);
      expect(await run.statuses()).toEqual(['submitted']);
    });

    test('a debit settles a batch only with its exact total', async () => {
      const run = await submitted('1', '2');
      const batchDebit = (amount) =>
        notification(entry({ batchId: `${run.messageId}EUR`, amount }));
      expect(await outcomes(batchDebit('2.00'))).toEqual(['unmatched']);
      expect(await outcomes(batchDebit('3.00'))).toEqual(['applied', 'applied']);
      expect(await run.statuses()).toEqual(['settled', 'settled']);
      const repeated = entry({ batchId: `${run.messageId}EUR`, amount: '3' });
      expect(await outcomes(bankStatement([repeated]))).toEqual(['ignored', 'ignored']);
    });

    test('debits that add up to more than their line settle nothing', async () => {
      const run = await submitted('10', '20');
      const details = run.payments.map(
        ({ endToEndId, amount }) =>
          `<TxDtls><Refs><EndToEndId>${endToEndId}</EndToEndId></Refs><Amt Ccy="EUR">${amount}</Amt></TxDtls>`,
      );
      const line = (amount) =>
        notification(
          entry({ amount }).replace(
            /<NtryDtls>.*<\/NtryDtls>|(?=<\/Ntry>)/s,
            `<NtryDtls>${details.join('')}</NtryDtls>`,
          ),
        );
      await tell(it.api, line('29.99'));
      expect(await run.statuses()).toEqual(['submitted', 'submitted']);
      await tell(it.api, line('30'));
      expect(await run.statuses()).toEqual(['settled', 'settled']);
    });

    test('reports never touch a queued or cancelled payment', async () => {
      const run = await payOut(it.api, '100');
      const messages = () =>
        [status('ACSC'), status('RJCT', 'AC04'), pacs('100', 'R')].map((message) =>
          message(run.payment),
        );
      for (const xml of messages()) expect(await outcomes(xml)).toEqual(['ignored']);
      ok(await run.abort());
      for (const xml of messages()) expect(await outcomes(xml)).toEqual(['ignored']);
      expect(await run.funds()).toEqual(['1000.00', '0.00']);
    });

    test('what matches nothing is kept once, and an operator can apply it once', async () => {
      const api = await it.tenant();
      await openBankAccounts(api, 'EUR');
      const run = await (await payOut(api, '100')).release();
      const xml = notification(
        returnEntry({ endToEndId: 'LOST' }, '40', 'A'),
        entry({ endToEndId: 'FEE', amount: '3' }),
      );
      await times(2, () => tell(api, xml));
      const [fee, lost, ...others] = await listAll(api, '/api/bank/unmatched');
      expect([lost, others]).toMatchObject([
        { type: 'camt.054', endToEndId: 'LOST', amount: '40.00', asset: 'EUR', kind: 'return' },
        [],
      ]);

      const match = (item, via = api, paymentId = run.payment.paymentId) =>
        via.post(`/api/bank/unmatched/${item.id}/match`, { paymentId });
      refused(await match(fee), 422, 'item_mismatch');
      refused(await match(lost, it.api), 404, 'not_found');
      refused(await match(lost, api, 'nonsense'), 404, 'not_found');
      expect(ok(await match(lost))).toMatchObject({
        outcome: 'applied',
        payment: { status: 'returned' },
      });
      refused(await match(lost), 409, 'already_matched');
      expect([await run.funds(), await listAll(api, '/api/bank/unmatched')]).toEqual([
        ['940.00', '0.00'],
        [fee],
      ]);
    });
  });

  test('bad XML gets a clear 4xx, and changes nothing', async () => {
    const run = await submitted('100');
    const good = statusReport([[run.payment, 'RJCT', 'AC04']]);
    const messages = await it.world.count('bank_messages');
    for (const [xml, cause] of [
      ['', /empty/],
      [good.slice(0, -5), /not well-formed/],
      ['{"status": "RJCT"}', /no XML, MT940 or BAI2/],
      [good.replace('<Document', '<!DOCTYPE d [<!ENTITY e "x">]><Document'), /DOCTYPE/],
      [good.replace('AC04', '&#0;'), /not well-formed/],
      [good.replace('AC04', 'Smith & Sons'), /"& Sons" must be written &amp;/],
      [good.replace('AC04', 'R&D &amp; Co'), /"&D &amp; Co" must be written &amp;/],
      [good.replace('UTF-8', 'ISO-2022-KR'), /encoding/],
      [run.xml, /holds no pain.002.*CstmrCdtTrfInitn/],
      ['<a>'.repeat(500_000), /nested/],
      [notification('<Ntry/>'.repeat(400_001)), /more than 400000/],
    ]) {
      expect(
        refused(await it.api.post('/api/bank/messages', xml, XML), 400, 'bank_message_invalid')
          .detail,
      ).toMatch(cause);
    }
    refused(
      await it.api.post('/api/bank/messages', good.padEnd(20 * 2 ** 20 + 1), XML),
      413,
      'payload_too_large',
    );
    expect([await it.world.count('bank_messages'), await run.statuses()]).toEqual([
      messages,
      ['submitted'],
    ]);
    expect(await outcomes(good.padEnd(20 * 2 ** 20))).toEqual(['applied']);
  });

  test('the books are clean after all of that', () => expectCleanAudit(it.world));
}
