import { ApiExtraModels, getSchemaPath } from '@nestjs/swagger';
import { DECIMAL_SCHEMA, amountOf, assetCode } from '../../money/money-rules.js';
import { Field, type Rule } from '../../platform/validation/field.js';
import { isJsonObject } from '../../platform/validation/json.js';
import { buildDto } from '../../platform/validation/read-dto.js';
import { wholeNumber } from '../../platform/validation/rules.js';

export const MAX_STEPS = 1000;

export class StepOutputDto {
  @Field(wholeNumber(0, MAX_STEPS - 1), { description: 'The index of an earlier step.' })
  step!: number;
}

/** A decimal, or the output of an earlier step. */
export type StepAmount = string | StepOutputDto;

export function stepAmountOf(assetField: string, maxDigits?: number): Rule {
  const decimal = amountOf(assetField, maxDigits);
  return {
    tidy: (value, place, earlierFields) =>
      isJsonObject(value)
        ? buildDto(StepOutputDto, value, place)
        : decimal.tidy?.(value, place, earlierFields),
    faultIn: (value, dto) =>
      value instanceof StepOutputDto ? undefined : decimal.faultIn(value, dto),
    schema: { oneOf: [...DECIMAL_SCHEMA, { $ref: getSchemaPath(StepOutputDto) }] },
  };
}

@ApiExtraModels(StepOutputDto)
export class AssetAmountDto {
  @Field(assetCode, { example: 'EUR' }) asset!: string;
  @Field(stepAmountOf('asset'), { example: '100.00' }) amount!: StepAmount;
}
