import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { PayStep } from '../plans/dto/pay-step.dto.js';
import { TEXT_MAP } from '../platform/http/operation.js';
import type { ByField } from './fields.js';

export class ImportView {
  @ApiProperty({ type: [PayStep], description: 'Ready to be the `steps` of a new plan.' })
  steps!: PayStep[];

  @ApiProperty({ type: [Number], description: "Each step's row, as the spreadsheet numbers it." })
  rows!: number[];

  @ApiProperty({ ...TEXT_MAP, description: 'The sum of the steps, by currency.' })
  totals!: Record<string, string>;

  @ApiProperty({ ...TEXT_MAP, description: 'The header of the column that each field came from.' })
  columns!: ByField<string>;

  @ApiProperty({ type: [String], description: 'The headers of the columns that were not read.' })
  ignoredColumns!: string[];

  @ApiProperty({ type: [String], description: 'All the headers, in order.' })
  headers!: string[];

  @ApiPropertyOptional({ description: 'The sheet that was read, if the file is a workbook.' })
  sheet?: string;
  @ApiPropertyOptional({ type: [String], description: 'All its sheets that are not empty.' })
  sheets?: string[];
  @ApiPropertyOptional({ format: 'date', description: 'If a column gives one.' })
  executionDate?: string;
  @ApiPropertyOptional({
    description: 'The ledger account that pays, if a column names it or its bank account.',
  })
  account?: string;
}

/** One `PmtInf`. It is ready to be created once it has a `creator`. */
export class ImportedPlan {
  @ApiProperty() account!: string;
  @ApiPropertyOptional({ format: 'date' }) executionDate?: string;
  @ApiPropertyOptional() categoryPurpose?: string;
  @ApiProperty() batchBooking!: boolean;
  @ApiProperty({ type: [PayStep] }) steps!: PayStep[];
}

/** What a pain.001 orders. */
export class ImportedOrderView {
  @ApiProperty({ type: [ImportedPlan] }) plans!: ImportedPlan[];
  @ApiProperty({ ...TEXT_MAP, description: 'The sum of all their steps, by currency.' })
  totals!: Record<string, string>;
}
