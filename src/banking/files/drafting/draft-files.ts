import { randomUUID } from 'node:crypto';
import { newShortId } from '../../../payments/bank-ids.js';
import type { Payment } from '../../../payments/payment.entity.js';
import { newId } from '../../../platform/database/ids.js';
import { SCHEMES } from '../../formats/iso20022/schemes.js';
import type { BankFile } from '../bank-file.entity.js';
import { tally } from '../working-file.js';
import { dateToAsk } from './execution-date.js';
import { type BatchOfPayouts, type Payout, groupIntoBatches } from './group-payouts.js';

/** What one execution pays, and what its plan says about all of it. */
export interface PlanPayouts {
  planId: string;
  terms: {
    account: string;
    reference?: string;
    executionDate?: string;
    categoryPurpose?: string;
    batchBooking?: boolean;
  };
  createdAt: Date;
  /** By the database's clock. */
  now: Date;
  payouts: Payout[];
}

type NewFile = Pick<
  BankFile,
  | 'tenantId'
  | 'id'
  | 'planId'
  | 'bankAccountId'
  | 'connection'
  | 'executionDate'
  | 'categoryPurpose'
  | 'batchBooking'
  | 'count'
  | 'totals'
  | 'createdAt'
>;

export interface DraftFile {
  file: NewFile;
  payments: Payment[];
}

/** Each batch is a file of its own, as a bank takes one kind of order at a time. */
export function draftFiles(tenantId: string, plan: PlanPayouts): DraftFile[] {
  return groupIntoBatches(plan.payouts).map((payouts) => draftFile(tenantId, plan, payouts));
}

function draftFile(tenantId: string, plan: PlanPayouts, payouts: BatchOfPayouts): DraftFile {
  const { planId, terms, createdAt, now } = plan;
  const fileId = newId();
  const [{ payer }] = payouts;
  const executionDate = dateToAsk(terms.executionDate, now, payer.timeZone);
  const payments = payouts.map((payout): Payment => ({
    tenantId,
    id: newId(),
    planId,
    planReference: terms.reference ?? null,
    step: payout.step,
    fileId,
    batch: payout.asset,
    bankAccountId: payout.payer.id,
    scheme: payout.scheme,
    instruction: payout.instruction,
    executionDate,
    // ISO 20022 requires a version 4 UUID here.
    uetr: randomUUID(),
    account: terms.account,
    shortId: SCHEMES[payout.scheme].hasShortIds ? newShortId() : null,
    asset: payer.asset,
    amount: String((payout.debit ?? payout).units),
    instructedAsset: payout.debit ? payout.asset : null,
    instructedAmount: payout.debit ? String(payout.units) : null,
    code: payout.code ?? null,
    status: 'queued',
    reason: null,
    reasonText: null,
    attention: null,
    returnedAmount: '0',
    note: null,
    createdAt,
  }));
  const file = {
    tenantId,
    id: fileId,
    planId,
    bankAccountId: payer.id,
    connection: payer.connection,
    executionDate,
    categoryPurpose: terms.categoryPurpose ?? null,
    batchBooking: terms.batchBooking ?? false,
    ...tally(payments),
    createdAt: now,
  };
  return { file, payments };
}
