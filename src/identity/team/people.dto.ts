import { ApiProperty } from '@nestjs/swagger';
import { accountName } from '../../ledger/accounts/account-name.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { BomField } from '../../platform/http/csv.js';
import { NULLABLE_TIME, TIME } from '../../platform/http/operation.js';
import { PageQuery } from '../../platform/http/paging.js';
import { VersionField, versionOf } from '../../platform/http/version.js';
import { type Dto, Field } from '../../platform/validation/field.js';
import { itemsOf, oneOf } from '../../platform/validation/rules.js';
import { addressRule } from '../people/email-address.js';
import { type Member, groupName } from '../people/members.js';
import { grantsOf } from '../people/people.js';
import { PERSON_ROLES, type PersonRole } from '../people/roles.js';

const MAX_NAMES = 1000;
const roles = itemsOf(oneOf(PERSON_ROLES), 'roles', 1, 2 * PERSON_ROLES.length);
const ROLES = { ...roles, schema: { type: String, enum: PERSON_ROLES, isArray: true } };
const GROUPS = itemsOf(groupName, 'group names', 0, 100);
const ACCOUNTS = itemsOf(accountName, 'account names', 1, MAX_NAMES);
const LIMIT = 'The ledger accounts that they are limited to.';

export class AddPersonDto {
  @Field(addressRule) email!: string;
  @Field(ROLES, { example: ['preparer'] }) roles!: PersonRole[];
  @Field(GROUPS, { optional: true }) groups?: string[];
  @Field(ACCOUNTS, { optional: true, description: LIMIT }) accounts?: string[];
}

export class ChangePersonDto implements Dto {
  @Field(ROLES, { optional: true }) roles?: PersonRole[];
  @Field(GROUPS, { optional: true }) groups?: string[];
  @Field(ACCOUNTS, { optional: true, description: LIMIT }) accounts?: string[];
  @Field(itemsOf(oneOf(['accounts']), 'fields', 0, 1), {
    optional: true,
    description: '`["accounts"]` lifts the limit.',
  })
  clear?: string[];
  @VersionField('the person') version?: string;

  faultsBetweenFields(): Fault[] {
    return this.accounts && this.clear?.length
      ? [{ path: 'accounts', message: 'must be left out when clear names it' }]
      : [];
  }
}

export class PersonView {
  @ApiProperty() personId!: string;
  @ApiProperty() email!: string;
  @ApiProperty({ type: String, enum: PERSON_ROLES, isArray: true }) roles!: PersonRole[];
  @ApiProperty({ type: [String] }) groups!: string[];
  @ApiProperty({ type: [String], nullable: true, description: `${LIMIT} Null for all.` })
  accounts!: string[] | null;
  @ApiProperty(NULLABLE_TIME) lastSignedInAt!: Date | null;
  @ApiProperty(TIME) createdAt!: Date;
  @ApiProperty({ description: 'Covers their roles, groups and accounts.' }) version!: string;
}

const LAST_SIGN_INS = statement<{ id: string; at: Date | null }>(`
  SELECT person AS id, (SELECT max(at) FROM history WHERE tenant_id = $1 AND subject = person AND action = 'person.signed_in') AS at
  FROM unnest($2::text[]) AS person`);

export function versionOfPerson(person: Member): string {
  return versionOf([person.id, grantsOf(person)]);
}

export async function viewPeople(
  db: Queryable,
  tenantId: string,
  people: Member[],
): Promise<(person: Member) => PersonView> {
  const signIns = new Map(
    (await db.query(LAST_SIGN_INS, [tenantId, people.map(({ id }) => id)])).map(({ id, at }) => [
      id,
      at,
    ]),
  );
  return (person) => ({
    personId: person.id,
    email: person.email,
    ...grantsOf(person),
    lastSignedInAt: signIns.get(person.id) ?? null,
    createdAt: person.createdAt,
    version: versionOfPerson(person),
  });
}

export class PeopleQuery extends PageQuery {
  @BomField() bom?: string;
}
