import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { formatUnits } from '../../money/amounts.js';
import { PaymentView } from '../../payments/payments.views.js';
import { NULLABLE_TEXT, NULLABLE_TIME, TIME } from '../../platform/http/operation.js';
import {
  ITEM_KINDS,
  REPORT_TYPES,
  type ReportItem,
  type ReportType,
  exactMoney,
} from '../formats/bank-report.js';
import { OUTCOMES, type Outcome } from '../matching/match-report.js';
import type { KeptItem } from '../matching/unmatched-items.js';
import { StatementView } from '../statements/statements.views.js';

class ItemFacts {
  @ApiProperty(NULLABLE_TEXT) endToEndId!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: "The bank's code." }) status!: string | null;
  @ApiProperty(NULLABLE_TEXT) reason!: string | null;
  @ApiProperty(NULLABLE_TEXT) amount!: string | null;
  @ApiProperty(NULLABLE_TEXT) asset!: string | null;
}

function factsOf({ endToEndId, status, reasons, amount }: ReportItem): ItemFacts {
  const money = exactMoney(amount);
  return {
    endToEndId: endToEndId ?? null,
    status: status ?? null,
    reason: reasons[0]?.code ?? null,
    amount: money ? formatUnits(money.units, money.asset) : (amount?.value ?? null),
    asset: amount?.currency ?? null,
  };
}

export class ItemView extends ItemFacts {
  @ApiProperty({ type: String, enum: OUTCOMES }) outcome!: Outcome;
}

export function viewItem(item: ReportItem, outcome: Outcome, ownId?: string): ItemView {
  const { endToEndId, status, reason, amount, asset } = factsOf(item);
  return { endToEndId: endToEndId ?? ownId ?? null, status, reason, amount, asset, outcome };
}

export class MessageView {
  @ApiProperty({ type: String, enum: REPORT_TYPES }) type!: ReportType;
  @ApiProperty(NULLABLE_TEXT) messageId!: string | null;
  @ApiProperty({ description: 'The same bytes came before.' }) duplicate!: boolean;
  @ApiProperty({ type: [ItemView] }) items!: ItemView[];
  @ApiPropertyOptional({
    type: [StatementView],
    description: 'Those that it holds, unless it is a duplicate.',
  })
  statements?: StatementView[];
  @ApiPropertyOptional({
    description: 'How many of the payments that it names have got a new flag, if any have.',
  })
  flagged?: number;
  @ApiPropertyOptional({
    description:
      'How many of its statements are older than the first, and make no lines while any day is closed.',
  })
  setAside?: number;
}

export class UnmatchedView extends ItemFacts {
  @ApiProperty() id!: string;
  @ApiProperty({ type: String, enum: REPORT_TYPES }) type!: ReportType;
  @ApiProperty(NULLABLE_TEXT) messageId!: string | null;
  @ApiProperty({ type: String, enum: ITEM_KINDS })
  kind!: ReportItem['kind'];
  @ApiProperty({ ...NULLABLE_TEXT, description: 'Any other id that the bank gave.' }) otherId!:
    string | null;
  @ApiProperty(TIME) createdAt!: Date;
  @ApiProperty({ ...NULLABLE_TIME, description: 'When it was put aside.' })
  dismissedAt!: Date | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'Why it was put aside.' }) note!: string | null;
}

export function viewUnmatched(kept: KeptItem): UnmatchedView {
  const { id, type, messageId, item, createdAt, dismissedAt, note } = kept;
  const otherId = item.uetr ?? item.instructionId ?? item.batchId ?? item.fileMessageId ?? null;
  const facts = factsOf(item);
  return { id, type, messageId, kind: item.kind, ...facts, otherId, createdAt, dismissedAt, note };
}

export class MatchView {
  @ApiProperty({ type: String, enum: ['applied', 'ignored'] }) outcome!: Outcome;
  @ApiProperty({ type: PaymentView }) payment!: PaymentView;
}

class OutcomeCounts {
  @ApiProperty() applied!: number;
  @ApiProperty() ignored!: number;
  @ApiProperty({
    description: "They named no payment. A statement's are lines, and the others unmatched items.",
  })
  unmatched!: number;
}

class ArchiveMemberView {
  @ApiProperty() name!: string;
  @ApiPropertyOptional({ type: String, enum: REPORT_TYPES }) type?: ReportType;
  @ApiPropertyOptional(NULLABLE_TEXT) messageId?: string | null;
  @ApiPropertyOptional() duplicate?: boolean;
  @ApiPropertyOptional({
    type: OutcomeCounts,
    description: 'How many of its items had each outcome.',
  })
  outcomes?: OutcomeCounts;
  @ApiPropertyOptional({ type: [StatementView] }) statements?: StatementView[];
  @ApiPropertyOptional() flagged?: number;
  @ApiPropertyOptional() setAside?: number;
  @ApiPropertyOptional({
    description: 'Why the file could not be read. It then has only its name.',
  })
  error?: string;
}

export class ArchiveView {
  @ApiProperty({ type: [ArchiveMemberView] }) messages!: ArchiveMemberView[];
}

export function viewMember(
  { name }: { name: string },
  message: MessageView | undefined,
): ArchiveMemberView {
  const { items = [], ...names } = message ?? {};
  const outcomes = { applied: 0, ignored: 0, unmatched: 0 };
  for (const { outcome } of items) outcomes[outcome] += 1;
  return { name, ...names, outcomes };
}
