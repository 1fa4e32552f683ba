import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Actor } from '../history/actor.js';

const GRAVE_CODES = ['possible_duplicate', 'beneficiary_changed', 'refunded_before'] as const;

const WARNING_CODES = [
  ...GRAVE_CODES,
  'new_beneficiary',
  'unusual_amount',
  'maker_removed',
  'drafted_before_hold',
  'name_shortened',
  'name_guessed',
  'text_shortened',
  'date_moved',
  'date_not_working_day',
  'address_missing',
  'book_only',
  'bank_short',
] as const;

export class WarningView {
  @ApiProperty({
    type: Number,
    nullable: true,
    description: 'The index of the `pay` step. Null if it is about the whole plan.',
  })
  step!: number | null;
  @ApiProperty({ type: String, enum: WARNING_CODES }) code!: (typeof WARNING_CODES)[number];
  @ApiProperty({ description: 'The payment may be a second one, or go to the wrong account.' })
  grave!: boolean;
  @ApiProperty() message!: string;
  @ApiPropertyOptional({
    type: String,
    enum: ['payer', 'beneficiary'],
    description: 'Whose address is missing.',
  })
  party?: 'payer' | 'beneficiary';
  @ApiPropertyOptional({ description: 'The bank account that would be short.' })
  bankAccountId?: string;

  @ApiPropertyOptional({ format: 'date', description: 'The first day on which it would be.' })
  date?: string;

  @ApiPropertyOptional({ description: 'The earlier step that it may repeat.' })
  repeatsStep?: number;
  @ApiPropertyOptional({ description: 'The newest payment that it may repeat.' })
  repeatsPaymentId?: string;
  @ApiPropertyOptional({ description: 'The newest earlier draft that has it too.' })
  repeatsPlanId?: string;
  @ApiPropertyOptional({ type: Actor, description: 'On whose word that payment was refunded.' })
  refundedBy?: Actor;
}

/** What a check has found, before it is known which step it is about. */
export type Finding = Omit<WarningView, 'step' | 'grave'>;

export function warningOf(step: number | null, { code, ...finding }: Finding): WarningView {
  return { step, code, grave: GRAVE_CODES.some((grave) => grave === code), ...finding };
}

/** Those about the whole plan first. */
export function inOrderOfSteps(warnings: WarningView[]): WarningView[] {
  return warnings.toSorted((one, other) => (one.step ?? -1) - (other.step ?? -1));
}
