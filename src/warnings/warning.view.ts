import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';

export const WARNING_CODES = [
  'new_beneficiary',
  'beneficiary_changed',
  'possible_duplicate',
  'unusual_amount',
  'drafted_before_hold',
  'name_shortened',
  'name_guessed',
  'date_moved',
  'address_missing',
] as const;

export class WarningView {
  @ApiProperty({ description: 'The index of the `pay` step.' }) step!: number;
  @ApiProperty({ type: String, enum: WARNING_CODES }) code!: (typeof WARNING_CODES)[number];
  @ApiProperty() message!: string;
  @ApiPropertyOptional({ description: 'The earlier step that a possible duplicate repeats.' })
  repeatsStep?: number;
  @ApiPropertyOptional({ description: 'The earlier payment that a possible duplicate repeats.' })
  repeatsPaymentId?: string;
}
