import { Injectable } from '@nestjs/common';
import { rejectProposalsOf } from '../../approvals/proposals/proposal-store.js';
import type { Proposable } from '../../approvals/proposals/proposals.js';
import type { Author } from '../../history/actor.js';
import { oldAndNew } from '../../history/history-log.js';
import { requireAccounts } from '../../ledger/accounts/accounts.js';
import { invite } from '../../notices/notice-queue.js';
import { Settings } from '../../platform/config/settings.js';
import { lockByName } from '../../platform/database/named-lock.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import { changedMeanwhile, isStale } from '../../platform/http/version.js';
import { type Member, membersWithIds } from '../people/members.js';
import { type Grants, grantsOf, lockAddress, removePerson, savePerson } from '../people/people.js';
import { Person } from '../people/person.entity.js';
import {
  AddPersonDto,
  ChangePersonDto,
  PersonView,
  versionOfPerson,
  viewPeople,
} from './people.dto.js';

export type NewPerson = AddPersonDto & { personId: string };
export type PersonChange = Omit<ChangePersonDto, 'faultsBetweenFields'> & { personId: string };

const VITAL_ROLES = ['admin', 'approver'] as const;
const OTHERS_WITH_ROLE = statement<object>(`
  SELECT FROM people WHERE tenant_id = $1 AND id <> $2 AND $3 = ANY (roles) AND accounts IS NULL AND removed_at IS NULL LIMIT 1`);

/** What admins do to people. Unlike the command line, it cannot leave a tenant with nobody in charge. */
@Injectable()
export class Team {
  constructor(private readonly settings: Settings) {}

  readonly adding: Proposable<NewPerson, PersonView> = {
    action: 'person.add',
    async lock(tx, tenantId, { personId, ...detail }) {
      const member = await lockAddress(tx, detail.email);
      // Somebody who was removed comes back as the same person.
      const [former] = await tx.find(Person, { where: { tenantId, email: detail.email } });
      return { subject: former?.id ?? personId, version: member?.id ?? '', detail };
    },
    perform: async (tx, author, { personId: id, email, ...grants }) => {
      const member = await lockAddress(tx, email);
      if (member)
        throw new Refusal(
          'person_exists',
          member.tenantId === author.tenantId
            ? `${email} is here already.`
            : `${email} belongs to another tenant, and a person belongs to one.`,
        );
      await requireAccounts(tx, author.tenantId, grants.accounts ?? []);
      const person = await savePerson(tx, author, email, { ...grants, id });
      if (this.settings.mail) invite(tx, person);
      return viewOne(tx, person);
    },
  };

  readonly changing: Proposable<PersonChange, PersonView> = {
    action: 'person.change',
    async lock(tx, tenantId, change) {
      const before = await lockPerson(tx, tenantId, change.personId);
      const changed = oldAndNew(grantsOf(before), withChange(before, change));
      return {
        subject: before.id,
        version: versionOfPerson(before),
        detail: { email: before.email, ...changed },
        isHarmless: !changed,
      };
    },
    async perform(tx, author, change) {
      const before = await lockPerson(tx, author.tenantId, change.personId);
      const after = withChange(before, change);
      if (oldAndNew(grantsOf(before), after) && isStale(change.version, versionOfPerson(before)))
        throw changedMeanwhile('The person');
      await requireAccounts(tx, author.tenantId, change.accounts ?? []);
      await requireSuccessors(tx, before, after);
      return viewOne(tx, await savePerson(tx, author, before.email, after));
    },
  };

  /** It needs no second person, since a leaver must be shut out at once. */
  async remove(tx: Transaction, author: Author, personId: string): Promise<void> {
    const person = await lockPerson(tx, author.tenantId, personId);
    await requireSuccessors(tx, person, { roles: [], groups: [], accounts: null });
    await dismiss(tx, author, person);
  }
}

export async function dismiss(tx: Transaction, author: Author, person: Member): Promise<void> {
  removePerson(tx, author, person);
  await rejectProposalsOf(tx, author, person.id);
}

export async function findPerson(db: Queryable, tenantId: string, id: string): Promise<Member> {
  const [person] = await membersWithIds(db, [id]);
  if (person?.tenantId !== tenantId) throw notFound('person');
  return person;
}

export async function viewOne(db: Queryable, person: Member): Promise<PersonView> {
  return (await viewPeople(db, person.tenantId, [person]))(person);
}

/** One change at a time for each tenant, so that two admins cannot each remove the other. */
async function lockPerson(tx: Transaction, tenantId: string, id: string): Promise<Member> {
  lockByName(tx, `people of ${tenantId}`);
  const person = await lockAddress(tx, (await findPerson(tx, tenantId, id)).email);
  if (person?.id !== id) throw notFound('person');
  return person;
}

function withChange(before: Grants, change: PersonChange): Grants {
  const {
    roles = before.roles,
    groups = before.groups,
    accounts = before.accounts,
    clear,
  } = change;
  return grantsOf({ roles, groups, accounts: clear?.length ? null : accounts });
}

async function requireSuccessors(tx: Transaction, before: Member, after: Grants): Promise<void> {
  for (const role of VITAL_ROLES) {
    const holds = ({ roles, accounts }: Grants): boolean =>
      roles.includes(role) && accounts === null;
    if (
      holds(before) &&
      !holds(after) &&
      (await tx.query(OTHERS_WITH_ROLE, [before.tenantId, before.id, role])).length === 0
    )
      throw new Refusal(
        'last_of_role',
        `${before.email} is the last ${role} who has all accounts. Give somebody else that role first.`,
      );
  }
}
