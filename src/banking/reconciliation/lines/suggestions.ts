import { formatUnits } from '../../../money/amounts.js';
import { mayCostInSql } from '../../../payments/instructed.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import { planReferenceSeen } from '../../../rights/rights-in-sql.js';
import type { Rights } from '../../../rights/rights.js';
import { keptNow } from '../../accounts/kept-accounts.js';
import type { Line } from '../../statements/lines/line-store.js';
import { IS_OUTSTANDING } from '../report/outstanding.js';
import type { SuggestionView } from './lines.views.js';

const MAX_SUGGESTIONS = 10;
const MAX_CANDIDATES = 1000;
// Returns come within weeks, so a credit is not compared with every payment ever made.
const RECENT_PAYMENTS = 20_000;
const REJECTED = 'rejected_payment';

interface Candidate {
  paymentId: string | null;
  bookingId: string | null;
  kind: string;
  /** A beneficiary or a reference first, and then whatever else the line may quote. */
  words: (string | null)[];
  isNamed: boolean;
  createdAt: Date;
}

const WORDS = `p.instruction #>> '{beneficiary,name}', p.instruction ->> 'remittance', p.instruction ->> 'creditorReference'`;
const IS_NAMED = `(p.id IN (SELECT payment_id FROM evidence WHERE line_id = $4)
  OR p.file_id IN (SELECT file_id FROM waiting_debits WHERE line_id = $4)) IS TRUE`;

const PAYMENTS = statement<Candidate>(`
  SELECT id AS "paymentId", NULL AS "bookingId", created_at AS "createdAt",
         CASE WHEN status = 'rejected' THEN '${REJECTED}' ELSE 'payment' END AS kind,
         ARRAY[${WORDS}, plan_reference] AS words, ${IS_NAMED} AS "isNamed"
  FROM (
    (SELECT * FROM payments WHERE $3::numeric < 0 AND tenant_id = $1 AND bank_account_id = $2 AND status IN ('submitted', 'accepted'))
    UNION ALL
    (SELECT * FROM payments WHERE $3::numeric < 0 AND tenant_id = $1 AND bank_account_id = $2 AND status = 'rejected' ORDER BY id DESC LIMIT ${MAX_CANDIDATES})
    UNION ALL
    (SELECT * FROM payments WHERE $3::numeric > 0 AND tenant_id = $1 AND bank_account_id = $2 ORDER BY id DESC LIMIT ${RECENT_PAYMENTS})) AS p
  WHERE ${mayCostInSql('abs($3)')} AND (status IN ('submitted', 'accepted', 'settled') OR status = 'rejected' AND $3 < 0) LIMIT ${MAX_CANDIDATES}`);

const BOOKINGS = statement<Candidate>(`
  SELECT o.payment_id AS "paymentId", booking_id AS "bookingId", kind, o.created_at AS "createdAt", ${IS_NAMED} AS "isNamed",
         ARRAY[${WORDS}, o.reference, ${planReferenceSeen('o.plan_id', '$6', '$7')}] AS words
  FROM (SELECT * FROM open_items o
        WHERE tenant_id = $1 AND account = ANY ($2) AND asset = $5 AND amount = $3 AND ${IS_OUTSTANDING}
        LIMIT ${MAX_CANDIDATES}) AS o
  LEFT JOIN payments p ON (p.tenant_id, p.id) = ($1, o.payment_id)`);

/** Payments and outstanding bookings of the line's open amount, best first. That of a converted payment need only be near. */
export async function suggestionsFor(
  db: Queryable,
  { tenantId, accounts, payrollsOf }: Rights,
  line: Line,
): Promise<SuggestionView[]> {
  const { id, bankAccountId, asset, open } = line;
  if (!bankAccountId || open === '0') return [];
  const kept = await keptNow(db, tenantId, bankAccountId);
  const bookings = await db.query(BOOKINGS, [
    tenantId,
    kept,
    open,
    id,
    asset,
    accounts,
    payrollsOf,
  ]);
  const payments =
    line.kind === 'entry' ? await db.query(PAYMENTS, [tenantId, bankAccountId, open, id]) : [];
  const ranked = [...bookings, ...payments].map((candidate) => ({
    candidate,
    ...likenessOf(candidate, line),
  }));
  ranked.sort((a, b) => b.clues - a.clues || a.distanceMs - b.distanceMs);
  // The bank may have paid what it rejected. That is offered only if the line quotes it, and nothing else fits.
  const standing = ranked.filter(({ candidate }) => candidate.kind !== REJECTED);
  const offered = standing.length > 0 ? standing : ranked.filter(({ clues }) => clues > 0);
  return offered.slice(0, MAX_SUGGESTIONS).map(({ candidate }) => ({
    paymentId: candidate.paymentId ?? undefined,
    bookingId: candidate.bookingId ?? undefined,
    kind: candidate.kind,
    amount: formatUnits(open, asset),
    label: candidate.words.find(Boolean) ?? null,
    createdAt: candidate.createdAt,
  }));
}

function likenessOf(
  { words, isNamed, kind, createdAt }: Candidate,
  line: Line,
): { clues: number; distanceMs: number } {
  const said = [line.counterparty, line.text, line.reference, line.endToEndId]
    .join(' ')
    .toUpperCase();
  const quoted = words.filter((word) => word && said.includes(word.toUpperCase())).length;
  // Most credits are no returns.
  const isUnlikely = kind === 'payment' && BigInt(line.open) > 0n;
  return {
    clues: 10 * Number(isNamed) + 2 * quoted - Number(isUnlikely),
    distanceMs: Math.abs(createdAt.getTime() - Date.parse(line.bookedOn)),
  };
}
