import { formatUnits } from '../../../money/amounts.js';
import { asDay } from '../../../platform/database/columns.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import { Refusal } from '../../../platform/errors/refusal.js';
import type { BankAccount } from '../../accounts/bank-account.entity.js';
import { keptNow } from '../../accounts/kept-accounts.js';
import { MOVES } from './outstanding.js';
import type { CausesView, ReconciliationView } from './report.views.js';

type Figures = CausesView &
  Pick<ReconciliationView, 'asOf' | 'bankBalance' | 'ledgerBalance'> &
  Pick<ReconciliationView, 'awaitsPages'> & { hasOpenLines: boolean };

const KEPT = 'tenant_id = $1 AND account = ANY ($2) AND asset = $3';
const CROSSES_THE_BANK = "kind IN ('settlement', 'return', 'deposit', 'withdrawal')";

// No cause is what the others leave: each comes from its own table, so their sum is a real check.
const FIGURES = statement<Figures>(`
  SELECT ${asDay('s.closing_date')} AS "asOf", s.closing AS "bankBalance", s.closing - a.line_total AS "statementGaps",
         (SELECT coalesce(sum(available + in_flight + pledged), 0) FROM balances WHERE ${KEPT}) AS "ledgerBalance",
         lines.total AS "openLines", lines.count > 0 AS "hasOpenLines", -items.external AS "notOnStatement",
         -items.internal - (SELECT coalesce(sum(amount), 0) FROM (${MOVES}) AS moves) AS "bookOnly",
         EXISTS (SELECT FROM bank_statements WHERE statement_account_id = a.id AND awaits_pages) AS "awaitsPages"
  FROM statement_accounts a,
    LATERAL (SELECT * FROM bank_statements WHERE statement_account_id = a.id AND closing IS NOT NULL
             ORDER BY day DESC, position DESC LIMIT 1) AS s,
    LATERAL (SELECT coalesce(sum(open), 0) AS total, count(*) FROM bank_lines
             WHERE statement_account_id = a.id AND open <> 0) AS lines,
    (SELECT coalesce(sum(amount) FILTER (WHERE ${CROSSES_THE_BANK}), 0) AS external,
            coalesce(sum(amount) FILTER (WHERE NOT ${CROSSES_THE_BANK}), 0) AS internal
     FROM open_items WHERE ${KEPT}) AS items
  WHERE a.tenant_id = $1 AND a.bank_account_id = $4`);

/** Call it in a snapshot. */
export async function reconciliationOf(
  db: Queryable,
  { tenantId, id, asset }: BankAccount,
): Promise<ReconciliationView> {
  const [figures] = await db.query(FIGURES, [tenantId, await keptNow(db, tenantId, id), asset, id]);
  if (!figures)
    throw new Refusal(
      'no_statement',
      'No statement with a closing balance has come for this bank account.',
    );
  const { asOf, bankBalance, ledgerBalance, openLines, notOnStatement, bookOnly, statementGaps } =
    figures;
  const shown = (units: string | bigint): string => formatUnits(units, asset);
  return {
    asset,
    asOf,
    bankBalance: shown(bankBalance),
    ledgerBalance: shown(ledgerBalance),
    difference: shown(BigInt(bankBalance) - BigInt(ledgerBalance)),
    causes: {
      openLines: shown(openLines),
      notOnStatement: shown(notOnStatement),
      bookOnly: shown(bookOnly),
      statementGaps: shown(statementGaps),
    },
    awaitsPages: figures.awaitsPages,
    reconciled:
      !figures.hasOpenLines &&
      !figures.awaitsPages &&
      [notOnStatement, bookOnly, statementGaps].every((units) => BigInt(units) === 0n),
  };
}
