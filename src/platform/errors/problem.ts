import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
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
}

class RepeatedStep {
  @ApiProperty() step!: number;
  @ApiPropertyOptional({ description: 'The payment that it repeats.' }) paymentId?: string;
  @ApiPropertyOptional({ description: 'Or else the earlier step.' }) repeatsStep?: number;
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
  @ApiPropertyOptional({ type: [RepeatedStep] }) duplicates?: RepeatedStep[];
  @ApiPropertyOptional({ type: [String], description: "A spreadsheet's headers." })
  headers?: string[];
  @ApiPropertyOptional({ type: [String], description: 'The sheets to choose from.' })
  sheets?: string[];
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
