import type { Author } from '../../history/actor.js';
import { oldAndNew, recordHistory } from '../../history/history-log.js';
import { OperatorError } from '../../platform/config/operator-error.js';
import { newId } from '../../platform/database/ids.js';
import { lockByName } from '../../platform/database/named-lock.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { untieSubjects } from '../oidc/subjects.js';
import { endSessionsOf } from '../sessions/sessions.js';
import { withdrawLinksOf } from '../sessions/sign-in-links.js';
import { MEMBERS, type Member, lockMember } from './members.js';
import { Person } from './person.entity.js';
import { PERSON_ROLES } from './roles.js';

const UPSERT = statement(`
  INSERT INTO people (id, tenant_id, email, roles, approver_term, groups, accounts) VALUES ($1, $2, $3, $4, $5, $6, $7)
  ON CONFLICT (tenant_id, email) DO UPDATE
  SET roles = excluded.roles, groups = excluded.groups, accounts = excluded.accounts, approver_term = excluded.approver_term, removed_at = NULL`);
const REMOVE = statement(
  'UPDATE people SET removed_at = now(), approver_term = NULL WHERE id = $1',
);

const LIST = statement<Member>(
  `${MEMBERS} AND ($1::text IS NULL OR t.name = $1) ORDER BY t.name, p.email`,
);

/** What a person may do. Null `accounts` are all of them. */
export type Grants = Pick<Person, 'roles' | 'groups' | 'accounts'>;

export function grantsOf({ roles, groups, accounts }: Grants): Grants {
  return {
    roles: PERSON_ROLES.filter((role) => roles.includes(role)),
    groups: groups.toSorted(),
    accounts: accounts?.toSorted() ?? null,
  };
}

/** Until the transaction ends, nobody else adds or changes whoever has this address, in any tenant. */
export function lockAddress(tx: Transaction, email: string): Promise<Member | undefined> {
  // A row lock would not do, as there may be no row yet.
  lockByName(tx, `person ${email}`);
  return lockMember(tx, email);
}

/** Somebody who is there already keeps the groups and accounts that are not given. `id` is for one who never was. */
export async function savePerson(
  tx: Transaction,
  author: Author,
  email: string,
  given: Pick<Grants, 'roles'> & Partial<Grants> & { id?: string },
): Promise<Member> {
  const before = await lockAddress(tx, email);
  if (before && before.tenantId !== author.tenantId) {
    throw new OperatorError(
      `${email} belongs to the tenant "${before.tenantName}", and a person belongs to one.`,
    );
  }
  const {
    id = newId(),
    groups = before?.groups ?? [],
    accounts = before?.accounts ?? null,
  } = given;
  const grants = grantsOf({ roles: given.roles, groups, accounts });
  const term = grants.roles.includes('approver') ? (before?.approverTerm ?? newId()) : null;
  tx.send(UPSERT, [id, author.tenantId, email, grants.roles, term, grants.groups, grants.accounts]);
  const person = await lockMember(tx, email);
  if (!person) throw new Error('A person has vanished');

  const detail = before
    ? oldAndNew(grantsOf(before), grants)
    : oldAndNew({ groups: [] }, grants)?.new;
  if (detail)
    recordHistory(tx, author, {
      action: before ? 'person.changed' : 'person.added',
      subject: person.id,
      detail: { email, ...detail },
    });
  return person;
}

/** Nothing that let the person in works again, even if they are added again. */
export function removePerson(tx: Transaction, author: Author, { id, email }: Member): void {
  tx.send(REMOVE, [id]);
  endSessionsOf(tx, id);
  withdrawLinksOf(tx, id);
  untieSubjects(tx, id);
  recordHistory(tx, author, { action: 'person.removed', subject: id, detail: { email } });
}

export function listPeople(db: Queryable, tenantName?: string): Promise<Member[]> {
  return db.query(LIST, [tenantName ?? null]);
}
