import { accountName } from '../../../ledger/accounts/account-name.js';
import { CodeField } from '../../../ledger/code-field.js';
import { signedAmount } from '../../../money/money-rules.js';
import type { Fault } from '../../../platform/errors/refusal.js';
import { BomField } from '../../../platform/http/csv.js';
import { VersionField } from '../../../platform/http/version.js';
import { NeedsOneOf } from '../../../platform/validation/alternatives.js';
import { type Dto, Field } from '../../../platform/validation/field.js';
import { nested } from '../../../platform/validation/read-dto.js';
import {
  idList,
  instant,
  itemsOf,
  lowerCased,
  oneOf,
  stringRule,
  text,
  uuid,
} from '../../../platform/validation/rules.js';
import { ByDayQuery } from '../../statements/statements.dto.js';

const MAX_PAYMENT_IDS = 10_000;
const MAX_BOOKING_IDS = 50_000;
const MAX_PARTS = 100;
const note = text(1000);

/** Any text, since an id that is malformed is a 404 like any other that names nothing. */
export const anyId = stringRule(lowerCased, () => undefined, {
  example: '01890a5d-ac96-774b-bcce-b302099a8057',
});

export class LinesQuery extends ByDayQuery {
  @BomField() bom?: string;
  @Field(oneOf(['true', 'false']), { optional: true }) open?: 'true' | 'false';
  @Field(text(255), {
    optional: true,
    description: 'Part of a party, text, bank reference or end-to-end id.',
  })
  q?: string;
  @Field(instant, { optional: true, description: 'Booked on or after this day.' }) from?: Date;
  @Field(instant, { optional: true, description: 'Booked before this day.' }) to?: Date;
  @Field(uuid, { optional: true, description: 'Lines that name this payment, or are tied to it.' })
  paymentId?: string;
}

export class SeenLineDto {
  @VersionField('the line') version?: string;
}

export class PartDto {
  @Field(signedAmount) amount!: string;
  @CodeField({}) code!: string;
}

@NeedsOneOf(['account'], ['expectedId'])
export class BookLineDto extends SeenLineDto implements Dto {
  @Field(accountName, {
    optional: true,
    example: 'main',
    description: "Required, unless it is the expected item's.",
  })
  account?: string;
  @CodeField() code?: string;
  @Field(itemsOf(nested(PartDto), 'parts', 1, MAX_PARTS), {
    optional: true,
    description: 'In place of one code. They add up to what is open.',
  })
  parts?: PartDto[];
  @Field(anyId, {
    optional: true,
    description: 'The expected item that the line is, at any amount.',
  })
  expectedId?: string;
  @Field(note, { optional: true }) note?: string;

  faultsBetweenFields(): Fault[] {
    if (this.account === undefined && this.expectedId === undefined)
      return [{ path: 'account', message: 'is required' }];
    return this.code !== undefined && this.parts !== undefined
      ? [{ path: 'parts', message: 'must be left out when there is a code' }]
      : [];
  }
}

export class CodeLineDto extends SeenLineDto {
  @CodeField({}) code!: string;
  @Field(anyId, { optional: true, description: "Only this payment's rows." }) paymentId?: string;
}

@NeedsOneOf(['paymentIds'], ['bookingIds'])
export class MatchLineDto extends SeenLineDto implements Dto {
  @Field(idList(1, MAX_PAYMENT_IDS), {
    optional: true,
    description: 'To settle; or for a credit, one to return.',
  })
  paymentIds?: string[];

  @Field(itemsOf(text(255), 'versions', 1, MAX_PAYMENT_IDS), {
    optional: true,
    description:
      'The `version` of each payment as it was seen, in any order. The match is refused if one has changed since.',
  })
  paymentVersions?: string[];

  @Field(idList(1, MAX_BOOKING_IDS), {
    optional: true,
    description: 'Outstanding bookings to tie.',
  })
  bookingIds?: string[];

  faultsBetweenFields(): Fault[] {
    if (this.paymentIds === undefined && this.bookingIds === undefined) {
      return [{ path: 'paymentIds', message: 'is required, unless there are bookingIds' }];
    }
    if (this.paymentIds === undefined && this.paymentVersions !== undefined)
      return [
        { path: 'paymentVersions', message: 'must be left out when there are no paymentIds' },
      ];
    const hasBoth = this.paymentIds !== undefined && this.bookingIds !== undefined;
    return hasBoth
      ? [{ path: 'bookingIds', message: 'must be left out when there are paymentIds' }]
      : [];
  }
}

export class DismissLineDto extends SeenLineDto {
  @Field(note, {
    description: 'Which line this one repeats.',
    example: 'Repeats the line of 2 March',
  })
  note!: string;
}
