import {
  ApiProperty,
  ApiPropertyOptional,
  type ApiPropertyOptions,
  getSchemaPath,
} from '@nestjs/swagger';
import { ERROR_CODES, type ErrorCode } from './error-codes.js';
import type { Fault, Refusal } from './refusal.js';

export const PROBLEM_TYPE = 'application/problem+json';

// A name rather than a link, so that it is the same on every deployment.
const TYPE_PREFIX = 'urn:currencicombo:problem:';

class FieldFault implements Fault {
  @ApiProperty({ example: 'steps[1].amount' }) path!: string;
  @ApiProperty() message!: string;
  @ApiPropertyOptional({ type: Number, nullable: true, description: 'In a spreadsheet.' })
  row?: number | null;
  @ApiPropertyOptional({ type: String, nullable: true, description: 'In a spreadsheet.' })
  column?: string | null;
  @ApiPropertyOptional({ description: 'The query parameter that would settle it.' })
  option?: string;
  @ApiPropertyOptional({ description: 'With `option`, the message without how to write that.' })
  cause?: string;

  @ApiPropertyOptional({
    type: [String],
    description: 'Of the option `account`: those that would settle it.',
  })
  accounts?: string[];
}

class RepeatedStep {
  @ApiProperty() step!: number;
  @ApiPropertyOptional({ description: 'The payment that it repeats.' }) paymentId?: string;
  @ApiPropertyOptional({ description: 'Or else the earlier step.' }) repeatsStep?: number;
}

const UNFUNDED = 'Of a simulation that lacks only funds.';

/** By name, since the features that have these views lie above this folder. */
function listOf(view: string, description: string): ApiPropertyOptions {
  return { type: 'array', items: { $ref: getSchemaPath(view) }, description };
}

/** The body of every error (RFC 9457). */
export class Problem {
  @ApiProperty({ format: 'uri', example: `${TYPE_PREFIX}not_found` }) type!: string;
  @ApiProperty() title!: string;
  @ApiProperty() status!: number;
  @ApiProperty() detail!: string;
  @ApiProperty({ type: String, enum: Object.keys(ERROR_CODES) }) error!: ErrorCode;
  @ApiProperty() requestId!: string;
  @ApiPropertyOptional({ type: [FieldFault] }) errors?: FieldFault[];
  @ApiPropertyOptional({ description: 'The index of the refused step.' }) step?: number;
  @ApiPropertyOptional({ description: 'The plan that holds the reference.' }) planId?: string;
  @ApiPropertyOptional({ description: 'The execution already made.' }) executionId?: string;
  @ApiPropertyOptional({ description: 'The payment that does not fit.' }) paymentId?: string;
  @ApiPropertyOptional({ description: 'The booking that does not fit.' }) bookingId?: string;
  @ApiPropertyOptional({ description: 'The line that it is tied to.' }) lineId?: string;
  @ApiPropertyOptional({ description: 'The entry that has the account.' }) beneficiaryId?: string;
  @ApiPropertyOptional({ type: [RepeatedStep] }) duplicates?: RepeatedStep[];
  @ApiPropertyOptional(listOf('WarningView', 'Of any refused simulation.')) warnings?: object[];
  @ApiPropertyOptional(listOf('ShortfallView', UNFUNDED)) shortfalls?: object[];
  @ApiPropertyOptional(listOf('StepView', UNFUNDED)) steps?: object[];
  @ApiPropertyOptional(listOf('BankAccountView', UNFUNDED)) bankAccounts?: object[];
  @ApiPropertyOptional({ description: UNFUNDED }) version?: string;
  @ApiPropertyOptional({
    type: [String],
    description: 'The first 1,000 lines that keep a period open.',
  })
  openLines?: string[];
  @ApiPropertyOptional({
    type: String,
    nullable: true,
    description: "The bank's balance at the period's end, less its lines.",
  })
  statementGaps?: string | null;
  @ApiPropertyOptional({
    type: String,
    nullable: true,
    description: 'The day of the latest closing balance.',
  })
  asOf?: string | null;
  @ApiPropertyOptional({ type: [String], description: "A spreadsheet's headers." })
  headers?: string[];
  @ApiPropertyOptional({ type: [String], description: 'The sheets to choose from.' })
  sheets?: string[];

  @ApiPropertyOptional({ description: 'The sheet that was read.' }) sheet?: string;
  @ApiPropertyOptional({
    type: 'object',
    additionalProperties: { type: 'string' },
    description: 'The headers taken for fields.',
  })
  columns?: Record<string, string>;
}

export function problemOf(refusal: Refusal, requestId: string): Problem {
  const { status, title } = ERROR_CODES[refusal.code];
  const detail = refusal.message;
  return {
    type: TYPE_PREFIX + refusal.code,
    title,
    status,
    detail,
    error: refusal.code,
    requestId,
    ...refusal.fields,
  };
}
