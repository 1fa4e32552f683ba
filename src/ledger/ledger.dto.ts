import { amountOf, assetCode } from '../money/money-rules.js';
import { BomField } from '../platform/http/csv.js';
import { BAD_CURSOR, LimitQuery } from '../platform/http/paging.js';
import { Field } from '../platform/validation/field.js';
import { instant, stringRule, text } from '../platform/validation/rules.js';
import { newAccountName } from './accounts/account-name.js';

// The time of the last entry shown, in milliseconds, and its id.
const ENTRY_CURSOR = /^\d{1,13}_\d{1,18}$/;

export class CreateAccountDto {
  @Field(newAccountName, { example: 'payroll' })
  name!: string;
}

export class FundingDto {
  @Field(assetCode, { example: 'EUR' })
  asset!: string;

  @Field(amountOf('asset'))
  amount!: string;

  @Field(text(255), {
    description: 'Each reference counts once, across deposits and withdrawals.',
    example: 'statement-14/line-3',
  })
  reference!: string;
}

export class AccountQuery {
  @Field(instant, { optional: true, description: 'Balances as they stood at this time.' })
  asOf?: Date;
}

export class EntriesQuery extends LimitQuery {
  @BomField() bom?: string;
  @Field(stringRule(String, (cursor) => (ENTRY_CURSOR.test(cursor) ? undefined : BAD_CURSOR)), {
    optional: true,
    description: 'The `nextCursor` of the page before.',
  })
  cursor?: string;

  @Field(assetCode, { optional: true })
  asset?: string;

  @Field(instant, { optional: true, description: 'Entries at or after this time.' })
  from?: Date;

  @Field(instant, { optional: true, description: 'Entries before this time.' })
  to?: Date;
}
