import { newId } from '../database/ids.js';
import { lockByName } from '../database/named-lock.js';
import { prepared, type Queryable, statement } from '../database/statement.js';
import type { Transaction } from '../database/transaction.js';

// On hold, nothing leaves: the database may have forgotten what it has already paid.

export interface Hold {
  isOn: boolean;
  /** By the database's clock. */
  readAt: Date;
  resumedId: string | null;
}

const THIS_DATABASE = '(SELECT oid::text FROM pg_database WHERE datname = current_database())';
const NEW_STAMP = "pg_current_xact_id()::xid || ' ' || 'live_stamp'::regclass::oid";

/** A condition in SQL. A missing stamp is a hold too, so a restore that is half done sends nothing. */
export const IS_ON_HOLD = `(NOT EXISTS (
  SELECT FROM live_stamp s WHERE s.id AND s.stamp = s.xmin || ' ' || s.tableoid
    AND (s.database IS NULL OR s.database = ${THIS_DATABASE})))`;

const READ = prepared<Hold>(`SELECT ${IS_ON_HOLD} AS "isOn", now() AS "readAt",
  (SELECT resumed_id FROM live_stamp WHERE id) AS "resumedId"`);
const REMOVE_STAMP = statement('DELETE FROM live_stamp');
const STAMP = statement(
  `INSERT INTO live_stamp (stamp, database, resumed_id) VALUES (${NEW_STAMP}, ${THIS_DATABASE}, $1)`,
);
const NAME_DATABASE = statement(`
  UPDATE live_stamp SET stamp = ${NEW_STAMP}, database = ${THIS_DATABASE}
  WHERE database IS NULL AND NOT ${IS_ON_HOLD}`);

export async function readHold(db: Queryable): Promise<Hold> {
  const [hold] = await db.query(READ);
  return hold as Hold;
}

export async function isOnHold(db: Queryable): Promise<boolean> {
  return (await readHold(db)).isOn;
}

/** Whether the thing with this id was made before the present or the last hold ended. */
export function predatesHoldEnd(id: string, { isOn, resumedId }: Hold): boolean {
  return isOn || (resumedId !== null && id < resumedId);
}

/** Until the transaction ends, nobody else begins or ends a hold. True if there is one. */
export function lockHold(tx: Transaction): Promise<boolean> {
  lockByName(tx, 'hold');
  return isOnHold(tx);
}

export function beginHold(tx: Transaction): void {
  tx.send(REMOVE_STAMP);
}

export function endHold(tx: Transaction): void {
  tx.send(REMOVE_STAMP);
  tx.send(STAMP, [newId()]);
}

/** From now on a copy of the database's files under another name is on hold too. */
export function holdCopies(tx: Transaction): void {
  tx.send(NAME_DATABASE);
}
