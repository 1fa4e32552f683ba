import { Command } from 'commander';
import { rejectProposalsOf } from '../approvals/proposals/proposal-store.js';
import { addPerson, listPeople, removePerson } from '../identity/people/people.js';
import { PERSON_ROLES, type PersonRole } from '../identity/people/roles.js';
import { createSignInLink, signInUrl } from '../identity/sessions/sign-in-links.js';
import { readSettings } from '../platform/config/settings.js';
import { publicUrlOf } from '../platform/config/sign-in-settings.js';
import { emailAddress, groupList, roleList, tenantName } from './arguments.js';
import { withDatabase } from './installation.js';
import { lockNamed, operatorIn } from './operator.js';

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
    .option(
      '--groups <list>',
      'the groups by which the policy can ask for their approval',
      groupList,
    )
    .action(add);
  people
    .command('list')
    .description('list people and their roles')
    .option('--tenant <name>', "only this tenant's", tenantName)
    .action(list);
  aboutOne('link', 'print a link that signs the person in, once, within 15 minutes').action(link);
  aboutOne('remove', "end a person's sessions, links, approvals and proposals").action(remove);
  return people;
}

function add({
  tenant,
  email,
  roles,
  groups,
}: Who & { roles: PersonRole[]; groups?: string[] }): Promise<void> {
  return withDatabase(async (database) => {
    const person = await database.transaction(async (tx) =>
      addPerson(tx, await operatorIn(tx, tenant), email, roles, groups),
    );
    const inGroups = person.groups.length > 0 ? `; groups ${person.groups.join(', ')}` : '';
    console.log(`${email} in ${tenant}: ${roles.join(', ')}${inGroups}`);
  });
}

function list({ tenant }: Partial<Who>): Promise<void> {
  return withDatabase(async (database) => {
    if (tenant !== undefined) await operatorIn(database, tenant);
    console.log(['ID', 'TENANT', 'EMAIL', 'ROLES', 'CREATED', 'GROUPS'].join('\t'));
    for (const person of await listPeople(database, tenant)) {
      const who = [person.id, person.tenantName, person.email];
      console.log(
        [
          ...who,
          person.roles.join(','),
          person.createdAt.toISOString(),
          person.groups.join(','),
        ].join('\t'),
      );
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
      await rejectProposalsOf(tx, operator, person.id);
    });
    console.log(
      `Removed ${who.email}. Their sessions have ended, and their approvals no longer count.`,
    );
  });
}
