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
import type { PersonRole } from './roles.js';

const UPSERT = statement(`
  INSERT INTO people (id, tenant_id, email, roles, approver_term, groups) VALUES ($1, $2, $3, $4, $5, $6)
  ON CONFLICT (tenant_id, email) DO UPDATE
  SET roles = excluded.roles, groups = excluded.groups, approver_term = excluded.approver_term, removed_at = NULL`);

const REMOVE = statement(
  'UPDATE people SET removed_at = now(), approver_term = NULL WHERE id = $1',
);

const LIST = statement<Member>(
  `${MEMBERS} AND ($1::text IS NULL OR t.name = $1) ORDER BY t.name, p.email`,
);

/** For somebody who is there already, it replaces their roles, and their groups if any are given. */
export async function addPerson(
  tx: Transaction,
  author: Author,
  email: string,
  roles: readonly PersonRole[],
  givenGroups?: readonly string[],
): Promise<Member> {
  // A row lock would not do, as there may be no row yet.
  lockByName(tx, `person ${email}`);
  const before = await lockMember(tx, email);
  if (before && before.tenantId !== author.tenantId) {
    throw new OperatorError(
      `${email} belongs to the tenant "${before.tenantName}", and a person belongs to one.`,
    );
  }
  const term = roles.includes('approver') ? (before?.approverTerm ?? newId()) : null;
  const groups = givenGroups?.toSorted() ?? before?.groups ?? [];
  tx.send(UPSERT, [newId(), author.tenantId, email, roles, term, groups]);
  const person = await lockMember(tx, email);
  if (!person) throw new Error('A person has vanished');

  const subject = person.id;
  const changed =
    before && oldAndNew({ roles: before.roles, groups: before.groups }, { roles, groups });
  if (!before)
    recordHistory(tx, author, {
      action: 'person.added',
      subject,
      detail: { email, roles, ...(groups.length > 0 && { groups }) },
    });
  if (changed)
    recordHistory(tx, author, { action: 'person.changed', subject, detail: { email, ...changed } });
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
