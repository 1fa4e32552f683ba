import { ApiProperty } from '@nestjs/swagger';
import { accountName } from '../../../ledger/accounts/account-name.js';
import { CodeField } from '../../../ledger/code-field.js';
import { formatUnits } from '../../../money/amounts.js';
import { amountOf } from '../../../money/money-rules.js';
import { NULLABLE_TEXT, TIME } from '../../../platform/http/operation.js';
import { PageQuery } from '../../../platform/http/paging.js';
import { Field } from '../../../platform/validation/field.js';
import { oneOf, text, uuid } from '../../../platform/validation/rules.js';
import { anyId } from '../lines/lines.dto.js';
import { type BankRule, DIRECTIONS } from './bank-rule.entity.js';

export class CreateRuleDto {
  @Field(anyId) bankAccountId!: string;
  @Field(oneOf(DIRECTIONS), { example: 'debit' }) direction!: BankRule['direction'];
  @Field(text(255), {
    description: "Part of a line's party or text, in any case.",
    example: 'Account fee',
  })
  text!: string;
  @Field(accountName, { example: 'main' }) account!: string;
  @Field(amountOf('asset'), { optional: true, description: 'Larger lines are left for a person.' })
  maxAmount?: string;
  @CodeField() code?: string;
}

export class RulesQuery extends PageQuery {
  @Field(uuid, { optional: true }) bankAccountId?: string;
}

export class RuleView {
  @ApiProperty() ruleId!: string;
  @ApiProperty() bankAccountId!: string;
  @ApiProperty({ type: String, enum: DIRECTIONS }) direction!: BankRule['direction'];
  @ApiProperty() text!: string;
  @ApiProperty() account!: string;
  @ApiProperty(NULLABLE_TEXT) maxAmount!: string | null;
  @ApiProperty(NULLABLE_TEXT) code!: string | null;
  @ApiProperty(TIME) createdAt!: Date;
}

export function viewRule(rule: BankRule): RuleView {
  const { id, bankAccountId, direction, text, account, code, createdAt } = rule;
  const maxAmount = rule.maxAmount && formatUnits(rule.maxAmount, rule.asset);
  return { ruleId: id, bankAccountId, direction, text, account, maxAmount, code, createdAt };
}
