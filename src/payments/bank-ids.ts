import { randomInt } from 'node:crypto';
import { Payment } from './payment.entity.js';

// The ids in a bank file are our own UUIDs without their hyphens, to fit ISO's 35 characters.
const BANK_ID = /^([0-9a-f]{8})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{12})$/;
const BANK_ID_LENGTH = 32;

export function toBankId(id: string): string {
  return id.replaceAll('-', '').toUpperCase();
}

/** Also reads a UETR. Banks change letter case, so that is ignored. */
export function fromBankId(bankId: string | undefined): string | undefined {
  if (bankId === undefined || bankId.length < BANK_ID_LENGTH) return undefined;
  return BANK_ID.exec(bankId.replaceAll('-', '').toLowerCase())?.slice(1).join('-');
}

/** A `PmtInfId`. ISO leaves three characters for the batch. */
export function toBatchId(fileId: string, batch: string): string {
  return toBankId(fileId) + batch;
}

export function fromBatchId(batchId = ''): { fileId: string | undefined; batch: string } {
  return {
    fileId: fromBankId(batchId.slice(0, BANK_ID_LENGTH)),
    batch: batchId.slice(BANK_ID_LENGTH).toUpperCase(),
  };
}

const SHORT_ID_LENGTH = 15;
const SHORT_ID = /^[A-Z0-9]{15}$/i;

/** For schemes that carry no more. It is random throughout, so that any part of it tells payments apart. */
export function newShortId(): string {
  return Array.from({ length: SHORT_ID_LENGTH }, () => randomInt(36).toString(36))
    .join('')
    .toUpperCase();
}

/** As it is stored, if the text has the shape of one. */
export function asShortId(text: string | undefined): string | undefined {
  return text !== undefined && SHORT_ID.test(text) ? text.toUpperCase() : undefined;
}

/** It is the payment's InstrId too. */
export function endToEndIdOf({ id, shortId }: Pick<Payment, 'id' | 'shortId'>): string {
  return shortId ?? toBankId(id);
}
