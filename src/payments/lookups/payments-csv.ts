import type { StreamableFile } from '@nestjs/common';
import type { Queryable } from '../../platform/database/statement.js';
import { csvDownload } from '../../platform/http/csv.js';
import { type ListPaymentsQuery, listPayments } from './list-payments.js';

/** Every payment that the query matches, with the beneficiary's details as columns. */
export function paymentsAsCsv(
  db: Queryable,
  tenantId: string,
  query: ListPaymentsQuery,
): Promise<StreamableFile> {
  return csvDownload({
    name: 'payments',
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
    ],
    amounts: ['amount', 'returnedAmount'],
    async readPage(paging) {
      const { data, nextCursor } = await listPayments(db, tenantId, { ...query, ...paging });
      return { data: data.map((payment) => ({ ...payment, ...payment.beneficiary })), nextCursor };
    },
  });
}
