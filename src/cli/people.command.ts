import { Command } from 'commander';
import type { Author } from '../history/actor.js';
import { type Member, lockMember } from '../identity/people/members.js';
import { addPerson, listPeople, removePerson } from '../identity/people/people.js';
import { PERSON_ROLES, type PersonRole } from '../identity/people/roles.js';
import { createSignInLink, signInUrl } from '../identity/sessions/sign-in-links.js';
import { OperatorError } from '../platform/config/operator-error.js';
import { readSettings } from '../platform/config/settings.js';
import { publicUrlOf } from '../platform/config/sign-in-settings.js';
import type { Transaction } from '../platform/database/transaction.js';
import { emailAddress, roleList, tenantName } from './arguments.js';
import { withDatabase } from './installation.js';
import { operatorIn } from './operator.js';

interface Who {
  tenant: string;
  email: string;
}

export function peopleCommand(): Command {
  const people = new Command('people').description('manage the people who can sign in');
  const aboutOne = (name: string, description: string): Command =>
    people
      .command(name)
      .description(description)
      .requiredOption('--tenant <name>', "the person's tenant", tenantName)
      .requiredOption('--email <address>', 'who it is', emailAddress);

  aboutOne('add', 'add a person, or replace their roles')
    .requiredOption('--roles <list>', `some of ${PERSON_ROLES.join(',')}`, roleList)
    .action(add);
  people
    .command('list')
    .description('list people and their roles')
    .option('--tenant <name>', "only this tenant's", tenantName)
    .action(list);
  aboutOne('link', 'print a link that signs the person in, once, within 15 minutes').action(link);
  aboutOne('remove', "end a person's sessions, links and approvals").action(remove);
  return people;
}

function add({ tenant, email, roles }: Who & { roles: PersonRole[] }): Promise<void> {
  return withDatabase(async (database) => {
    await database.transaction(async (tx) =>
      addPerson(tx, await operatorIn(tx, tenant), email, roles),
    );
    console.log(`${email} in ${tenant}: ${roles.join(', ')}`);
  });
}

function list({ tenant }: Partial<Who>): Promise<void> {
  return withDatabase(async (database) => {
    if (tenant !== undefined) await operatorIn(database, tenant);
    console.log(['ID', 'TENANT', 'EMAIL', 'ROLES', 'CREATED'].join('\t'));
    for (const person of await listPeople(database, tenant)) {
      const who = [person.id, person.tenantName, person.email];
      console.log([...who, person.roles.join(','), person.createdAt.toISOString()].join('\t'));
    }
  });
}

function link(who: Who): Promise<void> {
  return withDatabase(async (database) => {
    const token = await database.transaction(async (tx) => {
      const { operator, person } = await lockNamed(tx, who);
      return createSignInLink(tx, operator, person);
    });
    console.log(signInUrl(publicUrlOf(readSettings(process.env)), token));
  });
}

function remove(who: Who): Promise<void> {
  return withDatabase(async (database) => {
    await database.transaction(async (tx) => {
      const { operator, person } = await lockNamed(tx, who);
      removePerson(tx, operator, person);
    });
    console.log(
      `Removed ${who.email}. Their sessions have ended, and their approvals no longer count.`,
    );
  });
}

async function lockNamed(
  tx: Transaction,
  { tenant, email }: Who,
): Promise<{ operator: Author; person: Member }> {
  const operator = await operatorIn(tx, tenant);
  const person = await lockMember(tx, email);
  if (person?.tenantId === operator.tenantId) return { operator, person };
  throw new OperatorError(
    `There is no person ${email} in "${tenant}". "currencicombo people add" adds one.`,
  );
}
