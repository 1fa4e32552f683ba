import { BAD_CURSOR, LimitQuery } from '../../platform/http/paging.js';
import { Field } from '../../platform/validation/field.js';
import {
  calendarDate,
  isUuid,
  lowerCased,
  oneOf,
  stringRule,
  text,
  uuid,
} from '../../platform/validation/rules.js';

/** The day and the id of the last item shown. */
const dayCursor = stringRule(lowerCased, (cursor) => {
  const [day, id = '', ...more] = cursor.split('_');
  return calendarDate.faultIn(day, {}) || !isUuid(id) || more.length > 0 ? BAD_CURSOR : undefined;
});

/** For lists that are ordered by the bank's days. */
export class ByDayQuery extends LimitQuery {
  @Field(dayCursor, { optional: true, description: 'The `nextCursor` of the page before.' })
  cursor?: string;
  @Field(uuid, { optional: true }) bankAccountId?: string;
}

export class StatementsQuery extends ByDayQuery {
  @Field(oneOf(['true', 'false']), {
    optional: true,
    description: '`false` lists those with no bank account.',
  })
  assigned?: 'true' | 'false';
}

export class AssignStatementDto {
  // Any text, since an id that is malformed is a 404 like any other that names nothing.
  @Field(text(255), { example: '01890a5d-ac96-774b-bcce-b302099a8057' }) bankAccountId!: string;
}
