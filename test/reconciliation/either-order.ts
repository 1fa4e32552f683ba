import { describe, expect, test } from 'vitest';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { tell } from '../support/payouts.ts';
import { pay } from '../support/requests.ts';
import { advice, statement } from '../support/statements.ts';
import { reconciledCompany, stateOf } from './reconciled-company.ts';

// Each makes messages about payments of 100 and 50. Then: the first one's state, what is open, and what is available.
const CASES = [
  [
    'a fee on top',
    ({ id }, bank) => [bank.next({ amount: -102, instructed: 100, id })],
    ['settled', null],
    [-2],
    850,
  ],
  [
    'another amount, and a settlement',
    ({ id, payment }, bank) => [bank.next({ amount: -99, id }), statusReport([[payment, 'ACSC']])],
    ['settled', 'debit_mismatch'],
    [-99],
    850,
  ],
  [
    'two advices under two references',
    ({ id }, bank) => ['A', 'B'].map((ref) => advice(bank, 2, [{ amount: -100, id, ref }])),
    ['settled', 'debited_twice'],
    [],
    850,
  ],
  [
    'one advice sent twice, and its line',
    ({ id }, bank) =>
      [1, 2]
        .map(() => advice(bank, 2, [{ amount: -100, id, ref: 'A' }]))
        .concat(bank.next({ amount: -100, ref: 'A' })),
    ['settled', null],
    [],
    850,
  ],
  [
    'a batch whose details list a rejected payment',
    ({ payments, batchId }, bank) => [
      bank.next({
        amount: -100,
        batchId,
        details: payments.map(({ endToEndId, amount }) => ({ id: endToEndId, part: -amount })),
      }),
      statusReport([[payments[1], 'RJCT', 'AC04']]),
    ],
    ['settled', null],
    [],
    900,
  ],
  [
    "a batch under its first payment's id",
    ({ id, batchId }, bank) => [bank.next({ amount: -150, id, batchId })],
    ['settled', null],
    [],
    850,
  ],
  [
    'a batch debit of more than the batch',
    ({ batchId, payments }, bank) => [
      bank.next({ amount: -152, batchId }),
      statusReport([[payments[1], 'RJCT', 'AC04']]),
    ],
    ['submitted', 'debit_mismatch'],
    [-152],
    900,
  ],
  [
    "a file's debit that a rejection keeps from fitting",
    ({ fileId, payments }, bank) => [
      advice(bank, 2, [{ amount: -50, fileId }]),
      statusReport([[payments[1], 'RJCT', 'AC04']]),
    ],
    ['submitted', 'debit_mismatch'],
    [],
    900,
  ],
  [
    'a batch debit that a rejection may yet make fit',
    ({ batchId, payment }, bank) => [
      bank.next({ amount: -100, batchId }),
      statusReport([[payment, 'ACCP']]),
    ],
    ['accepted', null],
    [-100],
    850,
  ],
  [
    'a batch whose details fit, with a fee on top',
    ({ batchId, payments }, bank) => [
      bank.next({
        amount: -152,
        batchId,
        details: payments.map(({ endToEndId, amount }) => ({ id: endToEndId, part: -amount })),
      }),
      statusReport([[payments[0], 'ACCP']]),
    ],
    ['settled', null],
    [-2],
    850,
  ],
  [
    'a return booked for less than was announced',
    ({ id, payment }, bank) => [
      paymentReturn(payment, '30', 'R'),
      bank.next({ amount: -100, id }, { amount: 20, id, isReturn: true }),
    ],
    ['returned', 'return_mismatch'],
    [-10],
    880,
  ],
  [
    'returns of more than was paid',
    ({ id }, bank) => ['A', 'B'].map((ref) => bank.next({ amount: 70, id, ref, isReturn: true })),
    ['returned', null],
    [40],
    950,
  ],
  [
    'a return with no id, and with one',
    ({ payment }) => [undefined, undefined, 'R'].map((id) => paymentReturn(payment, '40', id)),
    ['returned', null],
    [],
    890,
  ],
  [
    'a smaller debit with details in another currency',
    ({ id }, bank) => [
      bank
        .next({ amount: -90, id, instructed: 100 })
        .replace('<AmtDtls>', '<Amt Ccy="GBP">77</Amt>$&'),
    ],
    ['submitted', 'debit_mismatch'],
    [-90],
    850,
  ],
  [
    'several NtryDtls that claim more than was booked',
    ({ payments }, bank) => [
      bank
        .next({
          amount: -120,
          details: payments.map(({ endToEndId, amount }) => ({ id: endToEndId, part: -amount })),
        })
        .replace('</TxDtls><TxDtls>', '</TxDtls></NtryDtls><NtryDtls><TxDtls>'),
    ],
    ['submitted', 'debit_mismatch'],
    [-120],
    850,
  ],
  [
    'one return in a camt.052 and a camt.053, under two references',
    ({ id }, bank) => [
      statement(bank, 2, 1000, [{ amount: 40, id, isReturn: true, ref: 'A' }], {
        root: ['BkToCstmrAcctRpt', 'Rpt'],
      }),
      bank.next({ amount: 40, id, isReturn: true, ref: 'B' }),
    ],
    ['returned', null],
    [],
    890,
  ],
  [
    'a return in a camt.052, and again with another in a camt.053',
    ({ id }, bank) => {
      const [first, second] = ['A', 'B'].map((ref) => ({ amount: 40, id, isReturn: true, ref }));
      return [
        statement(bank, 2, 1000, [first], { root: ['BkToCstmrAcctRpt', 'Rpt'] }),
        bank.next(first, second),
      ];
    },
    ['returned', null],
    [],
    930,
  ],
  [
    'a return whose line is not marked as one',
    ({ id, payment }, bank) => [bank.next({ amount: 40, id }), paymentReturn(payment, '40', 'R')],
    ['returned', 'return_mismatch'],
    [],
    890,
  ],
];

export function eitherOrder(it) {
  describe.each(CASES)('%s', (_name, messagesOf, expected, open, available) => {
    test.each(['in order', 'backwards'])('%s', async (order) => {
      const bank = await reconciledCompany(it.api);
      const sent = await bank.send([pay('100'), pay('50')]);
      const messages = messagesOf(sent, bank);
      for (const xml of order === 'backwards' ? messages.reverse() : messages)
        await tell(it.api, xml);
      expect([
        await stateOf(it.api, sent.payment),
        await bank.open(),
        await bank.available(),
      ]).toEqual([expected, open, available]);
      await bank.causes();
    });
  });
}
