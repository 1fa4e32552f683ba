import { Command } from 'commander';
import { type Grants, listPeople, lockAddress, savePerson } from '../identity/people/people.js';
import { PERSON_ROLES } from '../identity/people/roles.js';
import { createSignInLink, signInUrl } from '../identity/sessions/sign-in-links.js';
import { dismiss } from '../identity/team/team.js';
import { requireAccounts } from '../ledger/accounts/accounts.js';
import { invite } from '../notices/notice-queue.js';
import { readSettings } from '../platform/config/settings.js';
import { publicUrlOf } from '../platform/config/sign-in-settings.js';
import { accountList, emailAddress, groupList, roleList, tenantName } from './arguments.js';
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
    .option(
      '--accounts <list>',
      'the ledger accounts that they are limited to, or "" for all',
      accountList,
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
  ...given
}: Who & Pick<Grants, 'roles'> & Partial<Grants>): Promise<void> {
  return withDatabase(async (database) => {
    const { roles, groups, accounts } = await database.transaction(async (tx) => {
      const [operator, before] = [await operatorIn(tx, tenant), await lockAddress(tx, email)];
      await requireAccounts(tx, operator.tenantId, given.accounts ?? []);
      const person = await savePerson(tx, operator, email, {
        ...given,
        accounts: given.accounts?.length === 0 ? null : given.accounts,
      });
      if (!before && readSettings(process.env).mail) invite(tx, person);
      return person;
    });
    const parts = [
      roles.join(', '),
      groups.length > 0 && `groups ${groups.join(', ')}`,
      accounts && `accounts ${accounts.join(', ')}`,
    ];
    console.log(`${email} in ${tenant}: ${parts.filter(Boolean).join('; ')}`);
  });
}

function list({ tenant }: Partial<Who>): Promise<void> {
  return withDatabase(async (database) => {
    if (tenant !== undefined) await operatorIn(database, tenant);
    console.log(['ID', 'TENANT', 'EMAIL', 'ROLES', 'CREATED', 'GROUPS', 'ACCOUNTS'].join('\t'));
    for (const person of await listPeople(database, tenant)) {
      const who = [person.id, person.tenantName, person.email];
      console.log(
        [
          ...who,
          person.roles.join(','),
          person.createdAt.toISOString(),
          person.groups.join(','),
          person.accounts?.join(',') ?? '',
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
      await dismiss(tx, operator, person);
    });
    console.log(
      `Removed ${who.email}. Their sessions have ended, and their approvals no longer count.`,
    );
  });
}
