import { randomUUID } from 'node:crypto';
import type { Payment } from '../../../payments/payment.entity.js';
import { newId } from '../../../platform/database/ids.js';
import type { BankFile } from '../bank-file.entity.js';
import { dateToAsk, tally } from '../working-file.js';
import { type FileOfPayouts, type Payout, groupIntoFiles } from './group-payouts.js';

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

export function draftFiles(tenantId: string, plan: PlanPayouts): DraftFile[] {
  return groupIntoFiles(plan.payouts).map((payouts) => draftFile(tenantId, plan, payouts));
}

function draftFile(tenantId: string, plan: PlanPayouts, payouts: FileOfPayouts): DraftFile {
  const { planId, terms, createdAt } = plan;
  const fileId = newId();
  const executionDate = dateToAsk(terms.executionDate, createdAt);
  const payments = payouts.map(({ payout, batch }): Payment => ({
    tenantId,
    id: newId(),
    planId,
    planReference: terms.reference ?? null,
    step: payout.step,
    fileId,
    batch,
    bankAccountId: payout.payer.id,
    scheme: payout.scheme,
    instruction: payout.instruction,
    executionDate,
    // ISO 20022 requires a version 4 UUID here.
    uetr: randomUUID(),
    account: terms.account,
    asset: payout.asset,
    amount: String(payout.units),
    status: 'queued',
    reason: null,
    reasonText: null,
    attention: null,
    returns: [],
    returnedAmount: '0',
    note: null,
    createdAt,
  }));
  const [payer, ...otherPayers] = new Set(payouts.map(({ payout }) => payout.payer));
  const file = {
    tenantId,
    id: fileId,
    planId,
    bankAccountId: payer && otherPayers.length === 0 ? payer.id : null,
    connection: payer?.connection ?? null,
    executionDate,
    categoryPurpose: terms.categoryPurpose ?? null,
    batchBooking: terms.batchBooking ?? false,
    ...tally(payments),
    createdAt,
  };
  return { file, payments };
}
