import { ReasonDto } from '../history/reason.dto.js';
import { MAX_STEPS } from '../plans/dto/step-amount.js';
import { VersionField } from '../platform/http/version.js';
import { Field, type Rule } from '../platform/validation/field.js';
import { faultInText, lowerCased, oneOf, stringRule } from '../platform/validation/rules.js';

export const planHashRule = stringRule(lowerCased, (hash) => faultInText(hash, 255));

const isStepList = (value: unknown): value is number[] =>
  Array.isArray(value) &&
  value.length <= MAX_STEPS &&
  value.every(
    (step: unknown) =>
      typeof step === 'number' && Number.isInteger(step) && step >= 0 && step < MAX_STEPS,
  );

const stepIndexes: Rule = {
  tidy: (value) => (isStepList(value) ? [...new Set(value)].sort((a, b) => a - b) : value),
  faultIn: (value) =>
    isStepList(value) ? undefined : 'must be a list of step indexes, counted from 0, such as [3]',
  schema: { type: 'array', items: { type: 'integer', minimum: 0 } },
};

export class ExecuteDto {
  @Field(planHashRule, {
    optional: true,
    description: 'The `planHash` that was approved. Execution is refused if the plan has another.',
  })
  planHash?: string;

  @Field(stepIndexes, {
    optional: true,
    description: 'Steps to pay although they repeat a payment or an earlier step.',
  })
  allowDuplicateSteps?: number[];

  @VersionField("the plan's simulation") version?: string;
}

export class AbortDto extends ReasonDto {
  @Field(oneOf(['draft']), {
    optional: true,
    description: 'Aborts it only if it is still a draft, and so never cancels payments.',
  })
  status?: 'draft';
}
