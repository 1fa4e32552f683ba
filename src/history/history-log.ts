import { isDeepStrictEqual } from 'node:util';
import { newId } from '../platform/database/ids.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { WHEREABOUTS_OF } from '../rights/rights-in-sql.js';
import type { Author } from './actor.js';

export interface Change {
  /** The kind of object and what was done to it, such as `file.released`. */
  action: `${string}.${string}`;
  /** The object's id, or its name if it has none. */
  subject: string;
  /** Anyone who can read the tenant's data sees this, so it never holds a secret. */
  detail?: object;
}

const LOOKED_UP = ['plan', 'payment', 'file', 'line', 'proposal'] as const;
const WITHIN = `CASE
  ${LOOKED_UP.map((kind) => `WHEN action LIKE '${kind}.%' THEN (SELECT within FROM (${WHEREABOUTS_OF[kind]('c.subject::uuid')}) AS found)`).join('\n')}
  WHEN action ~ '^(statement|rule|expected)\\.' THEN detail ->> 'bankAccountId'
  WHEN action ~ '^(bank_account|period|account|deposit|withdrawal)\\.' THEN subject END`;
// The database's clock, which every instance shares, to the millisecond, as cursors hold it.
const INSERT = statement(`
  INSERT INTO history (tenant_id, at, id, actor, action, subject, detail, within)
  SELECT $1, date_trunc('milliseconds', clock_timestamp()), id, $2, action, subject, detail, ${WITHIN}
  FROM json_to_recordset($3) AS c (id uuid, action text, subject text, detail json)`);

/** Commits with the changes themselves, and costs no round trip. */
export function recordHistory(
  tx: Transaction,
  { tenantId, actor, proposalId }: Author,
  changes: Change | Change[],
): void {
  const rows = [changes].flat().map(({ action, subject, detail = {} }) => {
    return {
      id: newId(),
      action,
      subject,
      detail: proposalId ? { ...detail, proposalId } : detail,
    };
  });
  if (rows.length > 0) tx.send(INSERT, [tenantId, JSON.stringify(actor), JSON.stringify(rows)]);
}

/** The members that differ, as they were and as they are. Undefined if none does. */
export function oldAndNew(before: object, after: object): { old: object; new: object } | undefined {
  const [was, is] = [asJson(before), asJson(after)];
  const changed = Object.keys({ ...was, ...is }).filter(
    (name) => !isDeepStrictEqual(was[name] ?? null, is[name] ?? null),
  );
  const changedIn = (values: Record<string, unknown>): object =>
    Object.fromEntries(changed.map((name) => [name, values[name] ?? null]));
  return changed.length > 0 ? { old: changedIn(was), new: changedIn(is) } : undefined;
}

/** So that a DTO equals the stored copy of itself. */
function asJson(value: object): Record<string, unknown> {
  return JSON.parse(JSON.stringify(value)) as Record<string, unknown>;
}
