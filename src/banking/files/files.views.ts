import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { formatUnits } from '../../money/amounts.js';
import { toBankId } from '../../payments/bank-ids.js';
import { BeneficiaryView } from '../../payments/payments.views.js';
import { NULLABLE_TEXT, NULLABLE_TIME, TEXT_MAP, TIME } from '../../platform/http/operation.js';
import { type BankFile, FILE_STATUSES } from './bank-file.entity.js';
import { type Payers, versionOfFile } from './file-versions.js';

export class FileView {
  @ApiProperty() fileId!: string;
  @ApiProperty() planId!: string;
  @ApiProperty({ description: 'The MsgId in the file.' }) messageId!: string;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description: 'Null if an earlier version made the file for several.',
  })
  bankAccountId!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'The name of the connection that sends it.' })
  connection!: string | null;
  @ApiPropertyOptional({
    description: 'While it is queued, the name and number of the bank account that pays.',
  })
  payer?: BeneficiaryView;
  @ApiProperty({ format: 'date' }) executionDate!: string;
  @ApiProperty({ description: 'How many payments it holds, leaving out cancelled ones.' })
  count!: number;
  @ApiProperty({ ...TEXT_MAP, description: 'Their sum in each currency.' }) totals!: Record<
    string,
    string
  >;
  @ApiProperty({ type: String, enum: FILE_STATUSES }) status!: BankFile['status'];
  @ApiProperty({
    description:
      'It was unsent or unconfirmed when a hold began, so the bank may have it. It never leaves by itself.',
  })
  held!: boolean;
  @ApiProperty({
    description:
      'It has been tried, and the bank is not known to have it. It is tried again, unless it is held or one of its payments is resolved.',
  })
  undelivered!: boolean;
  @ApiProperty({ description: 'How often it may have reached the bank.' }) attempts!: number;
  @ApiProperty(NULLABLE_TEXT) lastError!: string | null;
  @ApiProperty(TIME) createdAt!: Date;
  @ApiProperty(NULLABLE_TIME) submittedAt!: Date | null;
  @ApiProperty({
    description: "Covers its status, whether it is held, its payments and the payer's details.",
  })
  version!: string;
}

export function viewFile(file: BankFile, isOnHold: boolean, payers: Payers): FileView {
  const held = file.stoppedBy === null && (file.isHeld || isOnHold);
  const { id, planId, status, attempts, lastError, createdAt, submittedAt } = file;
  const [payer] = payers.get(id) ?? [];
  const totals = Object.entries(file.totals).map(
    ([asset, units]) => [asset, formatUnits(units, asset)] as const,
  );
  return {
    fileId: id,
    planId,
    messageId: toBankId(id),
    bankAccountId: file.bankAccountId,
    payer: payer && { name: payer.name, IBAN: payer.IBAN, accountNumber: payer.accountNumber },
    connection: file.connection,
    executionDate: file.executionDate,
    count: file.count,
    totals: Object.fromEntries(totals),
    status,
    held,
    undelivered: file.stoppedBy === null && status === 'submitted',
    attempts,
    lastError,
    createdAt,
    submittedAt,
    version: versionOfFile(file, held, payers),
  };
}

export class ReleasedFileView {
  @ApiProperty() fileId!: string;
  @ApiProperty({ description: 'The pain.001 to upload.' }) xml!: string;
}
