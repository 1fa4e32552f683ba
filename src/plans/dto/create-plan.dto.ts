import { ApiExtraModels } from '@nestjs/swagger';
import { MAIN_ACCOUNT, accountName } from '../../ledger/accounts/account-name.js';
import { ratio } from '../../money/money-rules.js';
import { categoryPurpose } from '../../parties/bank-field-rules.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { type Dto, Field } from '../../platform/validation/field.js';
import { calendarDate, flag, text, wholeNumber } from '../../platform/validation/rules.js';
import { metadata } from './metadata.js';
import { isConverting } from './pay-step.dto.js';
import { MAX_STEPS } from './step-amount.js';
import { faultsInLinks } from './step-links.js';
import { stepList } from './step-list.js';
import { STEP_CLASSES, type Step, dealOf } from './steps.dto.js';

export const planLabel = text(255);

/** What a plan says. Once tidied, this is what is hashed and stored, and it never changes. */
@ApiExtraModels(...Object.values(STEP_CLASSES))
export class PlanTerms {
  @Field(planLabel, { example: 'ops@example.com' })
  creator!: string;

  @Field(accountName, { default: MAIN_ACCOUNT, description: 'Whose money the plan moves.' })
  account!: string;

  @Field(planLabel, {
    optional: true,
    description: 'Unique, until its plan is aborted as a draft.',
  })
  reference?: string;

  @Field(metadata, { optional: true })
  metadata?: Record<string, string>;

  @Field(ratio, { optional: true, description: "The lower of this and the tenant's applies." })
  maxLTV?: number;

  @Field(wholeNumber(0, MAX_STEPS), { default: 3, description: 'The most `borrow` steps allowed.' })
  maxRecursion!: number;

  @Field(calendarDate, { optional: true, description: 'The date asked of the bank.' })
  executionDate?: string;

  @Field(categoryPurpose, {
    optional: true,
    description: 'What its payments are for, such as `SALA` for a payroll.',
  })
  categoryPurpose?: string;

  @Field(flag, {
    optional: true,
    description: 'Asks for one line on the statement for each batch.',
  })
  batchBooking?: boolean;

  @Field(stepList)
  steps!: Step[];
}

export class CreatePlanDto extends PlanTerms implements Dto {
  faultsBetweenFields(): Fault[] {
    if (!Array.isArray(this.steps) || this.steps.length > MAX_STEPS) return [];
    const steps: (Step | undefined)[] = this.steps;
    const faults = steps.flatMap((_step, index) => faultsInLinks(steps, index, this.account));
    const borrows = steps.filter((step) => step?.type === 'borrow').length;
    if (Number.isInteger(this.maxRecursion) && borrows > this.maxRecursion) {
      const message = `has ${borrows} borrow steps, more than maxRecursion allows (${this.maxRecursion})`;
      faults.push({ path: 'steps', message });
    }
    const deals = steps.map(dealOf);
    for (const [index, deal] of deals.entries())
      if (deal !== undefined && deals.indexOf(deal) < index)
        faults.push({
          path: `steps[${index}].deal`,
          message: `stands in step ${deals.indexOf(deal)} already`,
        });
    if (
      this.batchBooking === true &&
      steps.some((step) => step?.type === 'pay' && isConverting(step))
    )
      faults.push({
        path: 'batchBooking',
        message:
          'must be left out when a step has a fromAsset, as only a line of its own shows what a converted payment cost',
      });
    return faults;
  }
}
