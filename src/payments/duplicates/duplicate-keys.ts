import { rowSet } from '../../platform/database/row-set.js';
import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { type Instruction, textOf } from '../instruction.js';
import { accountKeyOf, keyOf } from '../lookups/lookup-keys.js';
import type { Payment } from '../payment.entity.js';
import { digitsOf } from './alike.js';
import type { DuplicateKey } from './duplicate-key.entity.js';

/** Payments are stored under these, so a change needs a migration. */
export interface DuplicateKeys {
  /** Of the account and the step's own `reference`. */
  byReference: string | undefined;
  /** Of the account and the digits of the text. Payments that have a `reference` are kept apart from those that have none. */
  byText: string | undefined;
  /** Of the account, the text and the ERP's file, if the reference is only a position in that file. */
  byOrder: string | undefined;
}

const POSITION = /\/#\d+$/;
const MAX_MESSAGE_ID_LENGTH = 35;

const KEYS = rowSet<DuplicateKey>(1, {
  key: ['uuid', ({ key }) => key],
  day: ['date', ({ day }) => day],
  payment_id: ['uuid', ({ paymentId }) => paymentId],
});

const INSERT = prepared(
  `INSERT INTO duplicate_keys (key, day, payment_id) SELECT * FROM ${KEYS.sql} AS k`,
);

export function duplicateKeysOf(accountKey: string, instruction: Instruction): DuplicateKeys {
  const { reference } = instruction;
  return {
    byReference: reference === undefined ? undefined : keyOf(accountKey, ` reference ${reference}`),
    byText: textKeyOf(accountKey, instruction, reference !== undefined),
    byOrder:
      reference && POSITION.test(reference)
        ? orderKeyOf(accountKey, instruction, reference.replace(POSITION, ''))
        : undefined,
  };
}

/** Undefined if the text holds no digit. */
export function textKeyOf(
  accountKey: string,
  instruction: Instruction,
  hasReference: boolean,
): string | undefined {
  const digits = digitsOf(textOf(instruction));
  return digits
    ? keyOf(accountKey, ` ${hasReference ? 'referenced' : 'text'} ${digits}`)
    : undefined;
}

/** A file that is corrected and imported again gives its payments other positions, or their own ids. */
export function orderKeysSought(accountKey: string, instruction: Instruction): string[] {
  const { reference = '' } = instruction;
  return [...reference.matchAll(/\//g)]
    .filter(({ index }) => index <= MAX_MESSAGE_ID_LENGTH || index === reference.search(POSITION))
    .map(({ index }) => orderKeyOf(accountKey, instruction, reference.slice(0, index)));
}

function orderKeyOf(accountKey: string, instruction: Instruction, messageId: string): string {
  return keyOf(accountKey, ` order ${JSON.stringify([messageId, textOf(instruction)])}`);
}

/** For new payments, and for those whose execution date has moved. */
export function storeDuplicateKeys(tx: Transaction, payments: Payment[]): void {
  const rows = payments.flatMap(({ tenantId, id, instruction, executionDate }) => {
    const { byReference, byText, byOrder } = duplicateKeysOf(
      accountKeyOf(tenantId, instruction.beneficiary),
      instruction,
    );
    return [byReference, byText, byOrder].flatMap((key) =>
      key ? { key, day: executionDate, paymentId: id } : [],
    );
  });
  if (rows.length > 0) tx.send(INSERT, KEYS.values(rows));
}
