import { Any } from 'typeorm';
import { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { type Money, formatUnits, totalsOf, unitsPerWhole } from '../money/amounts.js';
import type { Fraction } from '../money/fraction.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import { UTC, addDays, dayIn, daysBetween, daysInRange } from '../platform/days.js';
import { Refusal, invalidField, resultOrRefusal } from '../platform/errors/refusal.js';
import { Market } from '../rates/market.js';
import { currentRates } from '../rates/rate-tables.js';
import { type Rights, askedAmong } from '../rights/rights.js';
import type { CashQuery, CashView, DayFlowsView, FlowsQuery } from './cash.dto.js';
import { type CashFlow, type Position, daysOfPosition } from './forecast.js';
import { readDayTotals, readPositions } from './positions.js';
import { readFlows } from './read-flows.js';

const [DAYS_BACK, DAYS_AHEAD, MAX_DAYS] = [7, 30, 400];
const MAX_FLOWS = 200;

const LINES_OF_DAY = statement<CashFlow & { count: number }>(`
  SELECT 'line' AS kind, bank_account_id AS "bankAccountId", amount AS units, l.id AS "lineId", counterparty, text, count(*) OVER ()::int
  FROM statement_accounts a JOIN bank_lines l ON l.statement_account_id = a.id
  WHERE tenant_id = $1 AND bank_account_id = ANY ($2) AND booked_on = $3 AND amount <> 0 AND kind = 'entry' AND NOT dismissed
  ORDER BY abs(amount) DESC, l.id LIMIT ${MAX_FLOWS}`);

/** Call it in a snapshot. */
export async function viewCash(db: Queryable, rights: Rights, query: CashQuery): Promise<CashView> {
  const [{ tenantId }, { currency }, dates] = [rights, query, datesOf(query)];
  const [positions, rates] = await Promise.all([
    positionsOf(db, tenantId, rights.bankAccountIds),
    currentRates(db, tenantId),
  ]);
  const market = new Market(rates, undefined);
  const accounts = [...(await readDayTotals(db, tenantId, positions, dates[0] as string))].map(
    ([position, totals]) => {
      const { asset } = position.bankAccount;
      const rate = resultOrRefusal(() => market.worth([{ asset, units: 1n }], currency));
      return {
        position,
        days: daysOfPosition(position, totals, dates),
        isCounted: position.asOf !== null && !(rate instanceof Refusal),
      };
    },
  );
  const counted = accounts.filter(({ isCounted }) => isCounted);
  return {
    currency,
    bankBalance: totalIn(
      currency,
      counted.map(({ position: { bankAccount, closing } }) => ({
        asset: bankAccount.asset,
        units: BigInt(closing ?? 0),
      })),
      market,
    ),
    days: dates.map((date, index) => {
      const parts = counted.map(({ position, days }) => ({
        asset: position.bankAccount.asset,
        units: days[index]?.balance ?? null,
      }));
      const known = parts.filter((part): part is Money => part.units !== null);
      return {
        date,
        balance: known.length < parts.length ? null : totalIn(currency, known, market),
      };
    }),
    unconverted: accounts.flatMap(({ position, isCounted }) =>
      isCounted ? [] : position.bankAccount.id,
    ),
    bankAccounts: accounts.map(
      ({
        position: {
          bankAccount: { id, asset, overdraft },
          asOf,
          closing,
        },
        days,
      }) => {
        const shown = (units: bigint | string | null): string | null =>
          units === null ? null : formatUnits(units, asset);
        return {
          bankAccountId: id,
          asset,
          asOf,
          bankBalance: shown(closing),
          overdraft: shown(overdraft),
          days: days.map((day) => ({
            date: day.date,
            in: formatUnits(day.in, asset),
            out: formatUnits(day.out, asset),
            balance: shown(day.balance),
          })),
        };
      },
    ),
  };
}

/** What is behind a day's `in` and `out`. Call it in a snapshot. */
export async function viewFlows(
  db: Queryable,
  rights: Rights,
  { date, bankAccountId }: FlowsQuery,
): Promise<DayFlowsView> {
  const { tenantId } = rights;
  const positions = await positionsOf(
    db,
    tenantId,
    askedAmong(rights.bankAccountIds, bankAccountId),
  );
  const assets = new Map(positions.map(({ bankAccount: { id, asset } }) => [id, asset]));
  const [lines, all] = await Promise.all([
    db.query(LINES_OF_DAY, [tenantId, [...assets.keys()], date]),
    readFlows(db, tenantId, positions),
  ]);
  const foreseen = all.filter((flow) => flow.date === date);
  const size = ({ units }: CashFlow): bigint => BigInt(units.replace('-', ''));
  const flows = [...lines, ...foreseen]
    .sort((a, b) => Number(size(b) - size(a)))
    .slice(0, MAX_FLOWS);
  return {
    count: (lines[0]?.count ?? 0) + foreseen.length,
    flows: flows.map(
      ({
        kind,
        bankAccountId,
        units,
        counterparty = null,
        text = null,
        lineId = null,
        paymentId = null,
        planId = null,
        expectedId = null,
      }) => {
        const asset = assets.get(bankAccountId) ?? '';
        return {
          kind,
          bankAccountId,
          asset,
          amount: formatUnits(units, asset),
          counterparty,
          text,
          lineId,
          paymentId,
          planId,
          expectedId,
        };
      },
    ),
  };
}

async function positionsOf(
  db: Queryable,
  tenantId: string,
  ids: string[] | null,
): Promise<Position[]> {
  const bankAccounts = await db.find(BankAccount, {
    where: { tenantId, ...(ids && { id: Any(ids) }) },
    order: { id: 'ASC' },
  });
  return readPositions(db, tenantId, bankAccounts, new Date());
}

function datesOf(query: CashQuery): string[] {
  const today = dayIn(UTC, new Date());
  const { from = addDays(today, -DAYS_BACK), to = addDays(today, DAYS_AHEAD) } = query;
  if (to <= from)
    throw invalidField('to', `must be after ${from}, since it is the day after the last`);
  if (daysBetween(from, to) > MAX_DAYS)
    throw invalidField('to', `must be at most ${MAX_DAYS} days after ${from}`);
  return daysInRange(from, to);
}

/** Exact, and then rounded once to the nearest minor unit. */
function totalIn(currency: string, parts: Money[], market: Market): string {
  const sums = totalsOf(parts);
  const [held, owed] = [1n, -1n].map((sign) =>
    market.worth(
      sums.flatMap(({ asset, units }) => (sign * units > 0n ? { asset, units: sign * units } : [])),
      currency,
    ),
  ) as [Fraction, Fraction];
  const [numerator, denominator] = [
    held.numerator * owed.denominator - owed.numerator * held.denominator,
    held.denominator * owed.denominator,
  ];
  const half = numerator < 0n ? -denominator : denominator;
  return formatUnits(
    (2n * numerator * unitsPerWhole(currency) + half) / (2n * denominator),
    currency,
  );
}
