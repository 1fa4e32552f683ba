import { ApiProperty } from '@nestjs/swagger';
import { normalisedAddress } from '../../identity/people/email-address.js';
import { BomField } from '../../platform/http/csv.js';
import { NULLABLE_TEXT, TIME } from '../../platform/http/operation.js';
import { BAD_CURSOR, LimitQuery } from '../../platform/http/paging.js';
import { Field } from '../../platform/validation/field.js';
import {
  faultInText,
  instant,
  isUuid,
  lowerCased,
  stringRule,
} from '../../platform/validation/rules.js';
import { Actor } from '../actor.js';

const CURSOR = /^\d{1,14}_(.*)$/;
const cursorRule = stringRule(lowerCased, (cursor) =>
  isUuid(CURSOR.exec(cursor)?.[1] ?? '') ? undefined : BAD_CURSOR,
);

export class HistoryQuery extends LimitQuery {
  @BomField() bom?: string;
  @Field(cursorRule, { optional: true, description: 'The `nextCursor` of the page before.' })
  cursor?: string;

  @Field(stringRule(lowerCased, (subject) => faultInText(subject, 255)), {
    optional: true,
    description: "An object's id, or an account's name.",
  })
  subject?: string;

  @Field(
    stringRule(
      (actor) => normalisedAddress(actor) ?? lowerCased(actor),
      (actor) => faultInText(actor, 255),
    ),
    { optional: true, description: "An actor's id, or a person's address." },
  )
  actor?: string;
  @Field(stringRule(lowerCased, (action) => faultInText(action, 255)), {
    optional: true,
    description: 'Such as `plan.approved`, or `plan` for all of that kind.',
  })
  action?: string;
  @Field(instant, { optional: true, description: 'From this time on.' }) from?: Date;
  @Field(instant, { optional: true, description: 'Before this time.' }) to?: Date;
}

export class HistoryView {
  @ApiProperty(TIME) at!: Date;
  @ApiProperty({ type: Actor }) actor!: Actor;
  @ApiProperty({ example: 'plan.executed' }) action!: string;
  @ApiProperty({ description: "The object's id, or an account's name." }) subject!: string;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description: 'What people call it, such as a reference, a payee or an address.',
  })
  subjectName!: string | null;

  @ApiProperty({
    type: 'object',
    additionalProperties: true,
    description: 'Reasons, notes, and the `old` and `new` values of what changed.',
  })
  detail!: object;
}
