import { Command } from 'commander';
import { commandLineActor } from '../history/actor.js';
import { createApiKey, listApiKeys, revokeApiKey } from '../identity/api-keys.js';
import { provisionTenant } from '../ledger/accounts/provision-tenant.js';
import { OperatorError } from '../platform/config/operator-error.js';
import { KEY_SCOPES, type Scope } from '../platform/http/access.js';
import { emailAddress, idShownBy, scopeList, tenantName } from './arguments.js';
import { withDatabase } from './installation.js';
import { lockNamed } from './operator.js';

export function keysCommand(): Command {
  const keys = new Command('keys').description('manage API keys');
  keys
    .command('create')
    .description('make a key, and its tenant if that is new; the key is shown only once')
    .requiredOption('--tenant <name>', 'whose key it is', tenantName)
    .option('--scopes <list>', `some of ${KEY_SCOPES.join(',')} (default: all)`, scopeList)
    .option(
      '--owner <address>',
      'the person who counts as a maker of all that it makes',
      emailAddress,
    )
    .action(create);
  keys
    .command('list')
    .description('list keys, without their secrets')
    .option('--tenant <name>', "only this tenant's", tenantName)
    .action(list);
  keys
    .command('revoke')
    .description('stop a key from working')
    .argument('<id>', 'as "keys list" shows it', idShownBy('keys list'))
    .action(revoke);
  return keys;
}

function create({
  tenant,
  scopes = KEY_SCOPES,
  owner,
}: {
  tenant: string;
  scopes?: readonly Scope[];
  owner?: string;
}): Promise<void> {
  return withDatabase(async (database) => {
    const actor = commandLineActor();
    const key = await database.transaction(async (tx) => {
      const tenantId = await provisionTenant(tx, tenant, actor);
      const person =
        owner === undefined ? undefined : (await lockNamed(tx, { tenant, email: owner })).person;
      return createApiKey(tx, tenantId, scopes, actor, person);
    });
    console.log(key);
  }, 'create');
}

function list({ tenant }: { tenant?: string }): Promise<void> {
  return withDatabase(async (database) => {
    console.log(['ID', 'TENANT', 'KEY', 'SCOPES', 'CREATED', 'STATE', 'OWNER'].join('\t'));
    for (const key of await listApiKeys(database, tenant)) {
      const which = [key.id, key.tenantName, `...${key.lastCharacters}`, key.scopes.join(',')];
      console.log(
        [
          ...which,
          key.createdAt.toISOString(),
          key.revokedAt ? 'revoked' : 'active',
          key.owner ?? '',
        ].join('\t'),
      );
    }
  });
}

function revoke(id: string): Promise<void> {
  return withDatabase(async (database) => {
    const isFound = await database.transaction((tx) => revokeApiKey(tx, id, commandLineActor()));
    if (!isFound) throw new OperatorError(`There is no key with the id ${id}.`);
    console.log(`Revoked ${id}. It stops working everywhere within 5 seconds.`);
  });
}
