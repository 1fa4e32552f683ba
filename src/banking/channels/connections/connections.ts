import type { Author } from '../../../history/actor.js';
import { oldAndNew, recordHistory } from '../../../history/history-log.js';
import { OperatorError } from '../../../platform/config/operator-error.js';
import { newId } from '../../../platform/database/ids.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { dequeue } from '../../../platform/jobs/enqueue.js';
import { BankAccount } from '../../accounts/bank-account.entity.js';
import { lockBankAccounts, setConnection } from '../../accounts/bank-accounts.js';
import { countUnsentFiles } from '../../files/sending/outgoing-files.js';
import { type ConnectionKey, scheduleSync, syncKeyOf } from '../../files/sending/send-job.js';
import { Connection, type ConnectionSettings } from './connection.entity.js';
import { countOnlyCopies, forgetUnreadable } from './inbox-files.js';

/** Who changes which connection. */
export type ConnectionEdit = Author & ConnectionKey;

const INSERT_IF_NEW = statement(`
  INSERT INTO bank_connections (tenant_id, name, id, settings) VALUES ($1, $2, $3, $4)
  ON CONFLICT DO NOTHING RETURNING name`);

// The new settings are tried at once, unless a sync is under way.
const SET_SETTINGS = statement(`
  UPDATE bank_connections SET settings = $3, next_poll_at = now(),
    busy_until = CASE WHEN visit_id IS NULL THEN now() ELSE busy_until END
  WHERE tenant_id = $1 AND name = $2`);

const DELETE = statement('DELETE FROM bank_connections WHERE tenant_id = $1 AND name = $2');

export async function findConnection(db: Queryable, key: ConnectionKey): Promise<Connection> {
  const { tenantId, name } = key;
  const [connection] = await db.find(Connection, { where: { tenantId, name } });
  if (connection) return connection;
  throw new OperatorError(`The tenant has no connection "${name}".`);
}

export async function createConnection(
  tx: Transaction,
  edit: ConnectionEdit,
  settings: ConnectionSettings,
): Promise<void> {
  const { tenantId, name } = edit;
  const inserted = await tx.query(INSERT_IF_NEW, [
    tenantId,
    name,
    newId(),
    JSON.stringify(settings),
  ]);
  if (inserted.length === 0) {
    throw new OperatorError(`The tenant already has a connection "${name}".`);
  }
  scheduleSync(tx, edit);
  recordHistory(tx, edit, { action: 'connection.created', subject: name, detail: settings });
}

export async function changeConnection(
  tx: Transaction,
  edit: ConnectionEdit,
  changes: Partial<ConnectionSettings>,
): Promise<void> {
  const { tenantId, name, settings } = await lockForEdit(tx, edit);
  const changed = { ...settings, ...changes };
  const detail = oldAndNew(settings, changed);
  if (!detail) return;
  tx.send(SET_SETTINGS, [tenantId, name, JSON.stringify(changed)]);
  scheduleSync(tx, edit);
  recordHistory(tx, edit, { action: 'connection.changed', subject: name, detail });
}

/** The bank account's files go this way from the next execution on. Those already made keep theirs. */
export async function attach(tx: Transaction, edit: ConnectionEdit, id: string): Promise<void> {
  await lockForEdit(tx, edit);
  const bankAccount = await bankAccountOf(tx, edit, id);
  if (bankAccount.connection === edit.name) return;
  reconnect(tx, edit, bankAccount, edit.name);
}

export async function detach(tx: Transaction, edit: ConnectionEdit, id: string): Promise<void> {
  await lockForEdit(tx, edit);
  const bankAccount = await bankAccountOf(tx, edit, id);
  if (bankAccount.connection === null) return;
  if (bankAccount.connection !== edit.name) {
    throw new OperatorError(`That bank account is attached to "${bankAccount.connection}".`);
  }
  reconnect(tx, edit, bankAccount, null);
}

/** Detaches its bank accounts too. */
export async function removeConnection(tx: Transaction, edit: ConnectionEdit): Promise<void> {
  const { tenantId, name } = await lockForEdit(tx, edit);
  const unsent = await countUnsentFiles(tx, edit);
  if (unsent > 0) {
    throw new OperatorError(
      `"${name}" has ${unsent} unsent file(s). Wait for them, release or cancel those that are queued, or resolve their payments.`,
    );
  }
  const onlyCopies = await countOnlyCopies(tx, edit);
  if (onlyCopies > 0) {
    throw new OperatorError(
      `"${name}" has the only copy of ${onlyCopies} unreadable inbox file(s). Save each with "connections export", and drop it with "connections forget".`,
    );
  }
  for (const bankAccount of await tx.find(BankAccount, { where: { tenantId, connection: name } })) {
    reconnect(tx, edit, bankAccount, null);
  }
  tx.send(DELETE, [tenantId, name]);
  dequeue(tx, [syncKeyOf(edit)]);
  recordHistory(tx, edit, { action: 'connection.removed', subject: name });
}

export async function forgetInboxFile(
  tx: Transaction,
  edit: ConnectionEdit,
  file: string,
): Promise<void> {
  await findConnection(tx, edit);
  if (!(await forgetUnreadable(tx, edit, file)))
    throw new OperatorError(`"${edit.name}" lists no unreadable file ${JSON.stringify(file)}.`);
  recordHistory(tx, edit, {
    action: 'connection.file_forgotten',
    subject: edit.name,
    detail: { file },
  });
}

function lockForEdit(tx: Transaction, key: ConnectionKey): Promise<Connection> {
  lockBankAccounts(tx, key.tenantId);
  return findConnection(tx, key);
}

async function bankAccountOf(
  tx: Transaction,
  { tenantId }: Author,
  id: string,
): Promise<BankAccount> {
  const [bankAccount] = await tx.find(BankAccount, { where: { tenantId, id } });
  if (bankAccount) return bankAccount;
  throw new OperatorError(`The tenant has no bank account with the id ${id}.`);
}

function reconnect(
  tx: Transaction,
  edit: ConnectionEdit,
  bankAccount: BankAccount,
  connection: string | null,
): void {
  setConnection(tx, bankAccount, connection);
  recordHistory(tx, edit, [
    {
      action: connection === null ? 'connection.detached' : 'connection.attached',
      subject: edit.name,
      detail: { bankAccountId: bankAccount.id },
    },
    {
      action: 'bank_account.changed',
      subject: bankAccount.id,
      detail: oldAndNew({ connection: bankAccount.connection }, { connection }),
    },
  ]);
}
