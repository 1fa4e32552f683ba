import { PageQuery } from '../../platform/http/paging.js';
import { Field } from '../../platform/validation/field.js';
import { oneOf, text } from '../../platform/validation/rules.js';

export class UnmatchedQuery extends PageQuery {
  @Field(oneOf(['true', 'false']), {
    optional: true,
    description: '`true` lists those that were put aside, which are otherwise left out.',
  })
  dismissed?: 'true' | 'false';
}

export class DismissItemDto {
  @Field(text(1000), { description: 'Why it needs nothing more.', example: 'Paid in the portal' })
  note!: string;
}

export class MatchDto {
  // Any text, since an id that is malformed is a 404 like any other that names nothing.
  @Field(text(255)) paymentId!: string;
}
