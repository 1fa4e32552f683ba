import type { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { asDay } from '../platform/database/columns.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import { dayIn } from '../platform/days.js';
import { groupBy } from '../platform/group-by.js';
import { type DayTotal, type Position, addFlows } from './forecast.js';
import { readFlows } from './read-flows.js';

const POSITIONS = statement<Omit<Position, 'bankAccount' | 'today'> & { id: string }>(`
  SELECT bank_account_id AS id, a.id AS "statementAccountId", ${asDay('began_on')} AS "beganOn", ${asDay('s.closing_date')} AS "asOf", s.closing,
         (SELECT coalesce(sum(value::numeric), 0) FROM statement_pages, json_each_text(day_totals)
          WHERE id = s.id AND key::date > s.closing_date) AS postdated
  FROM statement_accounts a LEFT JOIN LATERAL (
    SELECT * FROM bank_statements WHERE statement_account_id = a.id AND closing IS NOT NULL
    ORDER BY day DESC, position DESC LIMIT 1) AS s ON true
  WHERE tenant_id = $1 AND bank_account_id = ANY ($2)`);

const LINE_TOTALS = statement<{ id: string; date: string; in: string; out: string }>(`
  SELECT id, ${asDay('booked_on')} AS date, credits AS "in", debits AS "out"
  FROM json_to_recordset($1) AS a (id uuid, "statementAccountId" uuid, "from" date), LATERAL (
    SELECT booked_on, sum(greatest(amount, 0)) AS credits, sum(greatest(-amount, 0)) AS debits FROM bank_lines
    WHERE statement_account_id = "statementAccountId" AND amount IS NOT NULL AND booked_on >= "from" AND kind = 'entry' AND NOT dismissed
    GROUP BY booked_on) AS days`);

const NO_STATEMENT = {
  statementAccountId: null,
  beganOn: null,
  asOf: null,
  closing: null,
  postdated: '0',
};

export async function readPositions(
  db: Queryable,
  tenantId: string,
  bankAccounts: BankAccount[],
  now: Date,
): Promise<Position[]> {
  const rows = await db.query(POSITIONS, [tenantId, bankAccounts.map(({ id }) => id)]);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return bankAccounts.map((bankAccount) => ({
    ...(byId.get(bankAccount.id) ?? NO_STATEMENT),
    bankAccount,
    today: dayIn(bankAccount.timeZone, now),
  }));
}

/** By bank account and day, what its lines show and its flows foresee: all that the balances from that day on rest on. */
export async function readDayTotals(
  db: Queryable,
  tenantId: string,
  positions: Position[],
  from: string,
): Promise<Map<Position, Map<string, DayTotal>>> {
  const wanted = positions.map(({ bankAccount, statementAccountId, asOf }) => ({
    id: bankAccount.id,
    statementAccountId,
    from: asOf !== null && asOf < from ? asOf : from,
  }));
  const [rows, flows] = await Promise.all([
    db.query(LINE_TOTALS, [JSON.stringify(wanted)]),
    readFlows(db, tenantId, positions),
  ]);
  const [rowsOf, flowsOf] = [
    groupBy(rows, ({ id }) => id),
    groupBy(flows, ({ bankAccountId }) => bankAccountId),
  ];
  return new Map(
    positions.map((position) => {
      const { id } = position.bankAccount;
      const booked = new Map(
        rowsOf.get(id)?.map((row) => [row.date, { in: BigInt(row.in), out: BigInt(row.out) }]),
      );
      return [position, addFlows(booked, flowsOf.get(id) ?? [])];
    }),
  );
}
