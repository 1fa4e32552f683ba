import { type Queryable, statement } from '../platform/database/statement.js';
import { isJsonObject } from '../platform/validation/json.js';
import { isAmong, lineShowsParty, showsPayees } from './rights-in-sql.js';
import { type Rights, seesAll } from './rights.js';

/** Another company's plan or payment, or one whose payees are withheld, or a line that names such a payment. */
type Hidden = Map<string, { isForeign: boolean }>;

const UUIDS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
const HIDDEN = statement<{ id: string; isForeign: boolean }>(`
  SELECT id, NOT ${isAmong('account', '$3')} AS "isForeign" FROM (
    SELECT id, account, id AS plan_id FROM plans WHERE tenant_id = $1 AND id = ANY ($2)
    UNION ALL SELECT id, account, plan_id FROM payments WHERE tenant_id = $1 AND id = ANY ($2)) AS named
  WHERE NOT (${isAmong('account', '$3')} AND ${showsPayees('named.plan_id', '$4')})
  UNION ALL
  SELECT id, false FROM bank_lines l WHERE id = ANY ($2) AND NOT ${lineShowsParty('l', '$4')}`);

/** An object is about the thing that one of these members names, and so is all that it holds. */
const ABOUT = ['planId', 'paymentId', 'lineId', 'subject'];
/** The members that say who is paid, or for what. */
const OF_PAYEE = new Set([
  'beneficiary',
  'remittance',
  'creditorReference',
  'reference',
  'planReference',
  'metadata',
  'reasonText',
  'counterparty',
  'counterpartyAccount',
  'text',
  'label',
  'subjectName',
]);

export async function hiddenAmong(db: Queryable, rights: Rights, ids: string[]): Promise<Hidden> {
  if (seesAll(rights) || ids.length === 0) return new Map();
  const rows = await db.query(HIDDEN, [
    rights.tenantId,
    [...new Set(ids)],
    rights.accounts,
    rights.payrollsOf,
  ]);
  return new Map(rows.map(({ id, isForeign }) => [id, { isForeign }]));
}

/**
 * The one place where payees, and the ids of other companies' plans and payments, are made null. Every answer, replay,
 * refusal, export, stream and delivery passes through it, so a view needs only to say which thing it is about.
 */
export async function withhold(db: Queryable, rights: Rights, json: string): Promise<string> {
  const hidden = await hiddenAmong(db, rights, seesAll(rights) ? [] : (json.match(UUIDS) ?? []));
  return hidden.size > 0 ? JSON.stringify(without(hidden, JSON.parse(json), false)) : json;
}

/** The same, for a view that is yet to be written. Its times may come back as text. */
export async function withholdFrom<View extends object>(
  db: Queryable,
  rights: Rights,
  view: View,
): Promise<View> {
  return seesAll(rights)
    ? view
    : (JSON.parse(await withhold(db, rights, JSON.stringify(view))) as View);
}

function without(hidden: Hidden, value: unknown, isWithheld: boolean): unknown {
  const isForeign = (id: unknown): boolean => hidden.get(id as string)?.isForeign ?? false;
  if (Array.isArray(value))
    return value
      .filter((item) => !isForeign(item))
      .map((item) => without(hidden, item, isWithheld));
  if (!isJsonObject(value)) return value;
  const isAboutHidden = isWithheld || ABOUT.some((name) => hidden.has(value[name] as string));
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => {
      if ((isAboutHidden && OF_PAYEE.has(name)) || (name.endsWith('Id') && isForeign(member)))
        return [name, null];
      // Metadata is the user's own, whatever its members are called.
      return [name, name === 'metadata' ? member : without(hidden, member, isAboutHidden)];
    }),
  );
}
