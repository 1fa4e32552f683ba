import type { StreamableFile } from '@nestjs/common';
import type { Queryable } from '../../platform/database/statement.js';
import { exportCsv } from '../../rights/csv-export.js';
import type { Rights } from '../../rights/rights.js';
import { type ListPaymentsQuery, listPayments } from './list-payments.js';

/** Every payment that the query matches, with the beneficiary's details as columns. */
export function paymentsAsCsv(
  db: Queryable,
  rights: Rights,
  query: ListPaymentsQuery,
): Promise<StreamableFile> {
  return exportCsv(db, rights, {
    name: 'payments',
    bom: query.bom,
    columns: [
      'paymentId',
      'createdAt',
      'executionDate',
      'status',
      'asset',
      'amount',
      'returnedAmount',
      'name',
      'IBAN',
      'accountNumber',
      'BIC',
      'sortCode',
      'routingNumber',
      'remittance',
      'creditorReference',
      'reason',
      'reasonText',
      'attentionReason',
      'account',
      'bankAccountId',
      'scheme',
      'planId',
      'planReference',
      'fileId',
      'endToEndId',
      'uetr',
      'reference',
      'debitAsset',
      'debitAmount',
      'code',
    ],
    amounts: ['amount', 'returnedAmount', 'debitAmount'],
    readPage: (paging) => listPayments(db, rights, { ...query, ...paging }),
    rowOf: (payment) => ({
      ...payment,
      ...payment.beneficiary,
      debitAsset: payment.debit?.asset,
      debitAmount: payment.debit?.amount,
    }),
  });
}
