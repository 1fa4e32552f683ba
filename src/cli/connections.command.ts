import { pipeline } from 'node:stream/promises';
import { Command } from 'commander';
import { listConnections } from '../banking/channels/connections/connection-status.js';
import type { ConnectionSettings } from '../banking/channels/connections/connection.entity.js';
import {
  type ConnectionEdit,
  attach,
  changeConnection,
  createConnection,
  detach,
  findConnection,
  forgetInboxFile,
  removeConnection,
} from '../banking/channels/connections/connections.js';
import { latestKeptBytes } from '../banking/channels/connections/inbox-files.js';
import { Pgp } from '../banking/channels/sftp/pgp.js';
import { readSshKey } from '../banking/channels/sftp/ssh-keys.js';
import { tryOut } from '../banking/channels/sftp/try-out.js';
import { OperatorError } from '../platform/config/operator-error.js';
import type { Transaction } from '../platform/database/transaction.js';
import { isOnHold } from '../platform/hold/hold.js';
import { tenantName } from './arguments.js';
import {
  type CreateFlags,
  addChangeOptions,
  addCreateOptions,
  bankAccountId,
  connectionName,
  settingsFrom,
} from './connection-options.js';
import { withDatabase } from './installation.js';
import { operatorIn } from './operator.js';

interface TenantFlag {
  tenant: string;
}

export function connectionsCommand(): Command {
  const connections = new Command('connections').description('manage SFTP connections to banks');
  const onOne = (verb: string, description: string): Command =>
    connections
      .command(verb)
      .description(description)
      .argument('<name>', 'the connection', connectionName)
      .requiredOption('--tenant <name>', 'whose connection it is', tenantName);
  const onBankAccount = (verb: string, description: string): Command =>
    onOne(verb, description).requiredOption('--bank-account <id>', 'its id', bankAccountId);
  const onFile = (verb: string, description: string): Command =>
    onOne(verb, description).requiredOption('--file <name>', 'its name in the inbox');

  addCreateOptions(onOne('create', 'make a connection, and start to poll its inbox')).action(
    create,
  );
  onOne('test', 'sign in, list the inbox, and write, rename and remove an empty file').action(test);
  onBankAccount('attach', "send a bank account's files this way from now on").action(attachOne);
  onBankAccount('detach', "stop sending a bank account's new files this way").action(detachOne);
  addChangeOptions(onOne('set', 'change how a connection signs in, and its timing')).action(set);
  onFile('export', 'write an unreadable inbox file, as it came, to standard output').action(
    exportFile,
  );
  onFile('forget', 'drop an unreadable inbox file, and take it off the list').action(forget);
  onOne('remove', 'detach and delete a connection that has no unsent files').action(remove);
  connections
    .command('list')
    .description('list connections, and how each is doing')
    .option('--tenant <name>', "only this tenant's", tenantName)
    .action(list);
  return connections;
}

async function create(name: string, flags: TenantFlag & CreateFlags): Promise<void> {
  const settings = settingsFrom(flags);
  await readSshKey(settings.keyFile);
  await (await Pgp.load(settings))?.requireUsable();
  await edit(name, flags, (tx, it) => createConnection(tx, it, settings));
  console.log(
    `Created ${name}. Try it: currencicombo connections test ${name} --tenant ${flags.tenant}`,
  );
}

async function test(name: string, flags: TenantFlag): Promise<void> {
  let settings!: ConnectionSettings;
  await edit(name, flags, async (tx, it) => {
    ({ settings } = await findConnection(tx, it));
    if (await isOnHold(tx))
      throw new OperatorError('The database is on hold, so no connection signs in.');
  });
  await tryOut(settings);
  console.log(`${name} works: signed in, listed the inbox, and wrote, renamed and removed a file.`);
}

async function attachOne(name: string, flags: TenantFlag & { bankAccount: string }): Promise<void> {
  await edit(name, flags, (tx, it) => attach(tx, it, flags.bankAccount));
  console.log(`New files of ${flags.bankAccount} go through ${name}.`);
}

async function detachOne(name: string, flags: TenantFlag & { bankAccount: string }): Promise<void> {
  await edit(name, flags, (tx, it) => detach(tx, it, flags.bankAccount));
  console.log(`New files of ${flags.bankAccount} no longer go through ${name}.`);
}

async function set(name: string, flags: TenantFlag & Partial<ConnectionSettings>): Promise<void> {
  const { tenant, ...changes } = flags;
  if (Object.keys(changes).length === 0) throw new OperatorError('Give an option to change.');
  if (changes.keyFile !== undefined) await readSshKey(changes.keyFile);
  await edit(name, { tenant }, (tx, it) => changeConnection(tx, it, changes));
  console.log(`Changed ${name}.`);
}

async function exportFile(name: string, flags: TenantFlag & { file: string }): Promise<void> {
  let bytes: Buffer | undefined;
  await edit(name, flags, async (tx, it) => {
    await findConnection(tx, it);
    bytes = await latestKeptBytes(tx, it, flags.file);
  });
  if (!bytes) throw new OperatorError(`"${name}" has kept no file ${JSON.stringify(flags.file)}.`);
  await pipeline([bytes], process.stdout, { end: false });
}

async function forget(name: string, flags: TenantFlag & { file: string }): Promise<void> {
  await edit(name, flags, (tx, it) => forgetInboxFile(tx, it, flags.file));
  console.log(`Forgot ${flags.file}.`);
}

async function remove(name: string, flags: TenantFlag): Promise<void> {
  await edit(name, flags, removeConnection);
  console.log(`Removed ${name}.`);
}

function list({ tenant }: Partial<TenantFlag>): Promise<void> {
  return withDatabase(async (database) => {
    const heading = [
      'NAME',
      'TENANT',
      'SERVER',
      'PGP',
      'BANK ACCOUNTS',
      'UNSENT',
      'POLLED',
      'ERROR',
    ];
    console.log(heading.join('\t'));
    for (const connection of await listConnections(database, tenant)) {
      const { username, host, port, ownPgpKeyFile } = connection.settings;
      const cells = [
        connection.name,
        connection.tenant,
        `${username}@${host}:${port}`,
        ownPgpKeyFile === null ? 'off' : 'on',
        connection.bankAccountIds.join(',') || '-',
        connection.unsentFiles,
        connection.lastPolledAt?.toISOString() ?? 'never',
        connection.lastError ?? '-',
      ];
      console.log(cells.join('\t'));
    }
  });
}

function edit(
  name: string,
  { tenant }: TenantFlag,
  work: (tx: Transaction, edit: ConnectionEdit) => Promise<void>,
): Promise<void> {
  return withDatabase((database) =>
    database.transaction(async (tx) => work(tx, { ...(await operatorIn(tx, tenant)), name })),
  );
}
