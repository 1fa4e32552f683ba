import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { formatUnits } from '../money/amounts.js';
import { ACCOUNT_TYPES, type AccountType, type Address, type Party } from '../parties/party.js';
import { NULLABLE_TEXT, TIME } from '../platform/http/operation.js';
import { versionOf } from '../platform/http/version.js';
import { endToEndIdOf } from './bank-ids.js';
import { instructedOf, isConverted } from './instructed.js';
import { SCHEME_NAMES, type SchemeName } from './instruction.js';
import {
  ATTENTION_REASONS,
  type AttentionReason,
  PAYMENT_STATUSES,
  type PaymentStatus,
} from './payment-states.js';
import type { Payment } from './payment.entity.js';
import { reasonMeaningOf } from './reason-texts.js';

class AddressView implements Address {
  @ApiPropertyOptional() street?: string;
  @ApiPropertyOptional() postCode?: string;
  @ApiProperty() town!: string;
  @ApiPropertyOptional() state?: string;
  @ApiProperty() country!: string;
}

export class BeneficiaryView implements Party {
  @ApiProperty() name!: string;
  @ApiPropertyOptional() IBAN?: string;
  @ApiPropertyOptional() accountNumber?: string;
  @ApiPropertyOptional() BIC?: string;
  @ApiPropertyOptional() sortCode?: string;
  @ApiPropertyOptional() routingNumber?: string;
  @ApiPropertyOptional({ type: String, enum: ACCOUNT_TYPES }) accountType?: AccountType;
  @ApiPropertyOptional() address?: AddressView;
}

class DebitView {
  @ApiProperty() asset!: string;
  @ApiProperty() amount!: string;
}

export class PaymentView {
  @ApiProperty() paymentId!: string;
  @ApiProperty() planId!: string;
  @ApiProperty(NULLABLE_TEXT) planReference!: string | null;
  @ApiProperty({ description: 'The index of its `pay` step.' }) step!: number;
  @ApiProperty() fileId!: string;
  @ApiProperty() endToEndId!: string;
  @ApiProperty() uetr!: string;
  @ApiProperty() asset!: string;
  @ApiProperty() amount!: string;
  @ApiPropertyOptional({
    description: 'If the bank converts: what the ledger has reserved for it.',
  })
  debit?: DebitView;
  @ApiProperty() beneficiary!: BeneficiaryView;
  @ApiProperty(NULLABLE_TEXT) remittance!: string | null;
  @ApiProperty(NULLABLE_TEXT) creditorReference!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: "Its step's `reference`." }) reference!:
    string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'Its account in your general ledger.' }) code!:
    string | null;
  @ApiProperty({ description: 'The ledger account whose money it is.' }) account!: string;
  @ApiProperty({ description: 'The bank account that pays it.' }) bankAccountId!: string;
  @ApiProperty({ type: String, enum: SCHEME_NAMES }) scheme!: SchemeName;
  @ApiProperty({ format: 'date', description: 'The date asked of the bank.' })
  executionDate!: string;
  @ApiProperty({ type: String, enum: PAYMENT_STATUSES }) status!: PaymentStatus;
  @ApiProperty({ ...NULLABLE_TEXT, description: "The bank's reason code." }) reason!: string | null;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description: "The bank's own words, or else what its code means.",
  })
  reasonText!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'What its code means.' }) reasonMeaning!:
    string | null;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description:
      'What came back, once returned. It is in the currency of `debit`, if there is one.',
  })
  returnedAmount!: string | null;
  @ApiProperty() needsAttention!: boolean;
  @ApiProperty({ ...NULLABLE_TEXT, enum: [...ATTENTION_REASONS, null] })
  attentionReason!: AttentionReason | null;
  @ApiProperty(NULLABLE_TEXT) note!: string | null;
  @ApiProperty(TIME) createdAt!: string;
  @ApiProperty({ description: 'Covers its status, flag and returned amount.' }) version!: string;
}

export function versionOfPayment({ id, status, attention, returnedAmount }: Payment): string {
  return versionOf([id, status, attention, returnedAmount]);
}

export function viewPayment(payment: Payment): PaymentView {
  const { id, planId, step, fileId, uetr, asset, status, reason, attention, note } = payment;
  const {
    beneficiary,
    remittance = null,
    creditorReference = null,
    reference = null,
  } = payment.instruction;
  const [reasonMeaning, instructed] = [reasonMeaningOf(payment), instructedOf(payment)];
  return {
    paymentId: id,
    planId,
    planReference: payment.planReference,
    step,
    fileId,
    endToEndId: endToEndIdOf(payment),
    uetr,
    asset: instructed.asset,
    amount: formatUnits(instructed.units, instructed.asset),
    debit: isConverted(payment) ? { asset, amount: formatUnits(payment.amount, asset) } : undefined,
    beneficiary,
    remittance,
    creditorReference,
    reference,
    code: payment.code,
    account: payment.account,
    bankAccountId: payment.bankAccountId,
    scheme: payment.scheme,
    executionDate: payment.executionDate,
    status,
    reason,
    reasonText: payment.reasonText ?? reasonMeaning,
    reasonMeaning,
    returnedAmount: status === 'returned' ? formatUnits(payment.returnedAmount, asset) : null,
    needsAttention: attention !== null,
    attentionReason: attention,
    note,
    createdAt: payment.createdAt.toISOString(),
    version: versionOfPayment(payment),
  };
}
