import type { Book } from '../ledger/book/book.js';
import { dealOf } from '../plans/dto/steps.dto.js';
import type { StoredPlan } from '../plans/plans.service.js';
import { lockByName } from '../platform/database/named-lock.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { Deal } from './deal.entity.js';

const BOOKED = statement<Pick<Deal, 'reference' | 'planId'>>(
  'SELECT reference, plan_id AS "planId" FROM deals WHERE tenant_id = $1 AND reference = ANY ($2)',
);
const INSERT = statement(`
  INSERT INTO deals (tenant_id, plan_id, account, day, reference, booking_id, assets)
  SELECT $1, $2, $3, greatest($4::date, (now() AT TIME ZONE 'UTC')::date), d.*
  FROM json_to_recordset($5) AS d (reference text, "bookingId" uuid, assets text[])`);

/** By reference, the plan that has booked each deal. */
export type BookedDeals = Map<string | undefined, string>;

function dealsOf({ terms }: StoredPlan): string[] {
  return terms.steps.flatMap((step) => dealOf(step) ?? []);
}

/** Until the transaction ends, no other plan books a deal. Lock ledger accounts first. */
export function lockDeals(tx: Transaction, tenantId: string, plans: StoredPlan[]): void {
  if (plans.some((plan) => dealsOf(plan).length > 0)) lockByName(tx, `deals of ${tenantId}`);
}

export async function readDeals(
  db: Queryable,
  tenantId: string,
  plans: StoredPlan[],
): Promise<BookedDeals> {
  const references = plans.flatMap(dealsOf);
  const rows = references.length > 0 ? await db.query(BOOKED, [tenantId, references]) : [];
  return new Map(rows.map(({ reference, planId }) => [reference, planId]));
}

export function requireNewDeals({ terms }: StoredPlan, booked: BookedDeals): void {
  const step = booked.size > 0 ? terms.steps.findIndex((one) => booked.has(dealOf(one))) : -1;
  if (step >= 0)
    throw new Refusal(
      'duplicate_reference',
      `Step ${step} (swap): another plan has booked this deal already.`,
      { step, planId: booked.get(dealOf(terms.steps[step])) },
    );
}

/** Once the plan has run on the book. `booked` gains them too, for the plans that run next in the same transaction. */
export function bookDeals(
  tx: Transaction,
  plan: StoredPlan,
  book: Book,
  booked: BookedDeals,
): void {
  const { account, executionDate = null, steps } = plan.terms;
  const deals = steps.flatMap((step, index) => {
    const reference = dealOf(step);
    if (reference === undefined || step.type !== 'swap') return [];
    const booking = book.bookings.findLast(
      ({ cause }) => cause.id === plan.id && cause.part === index,
    );
    return { reference, bookingId: booking?.id, assets: [step.from, step.to] };
  });
  for (const { reference } of deals) booked.set(reference, plan.id);
  if (deals.length > 0)
    tx.send(INSERT, [plan.tenantId, plan.id, account, executionDate, JSON.stringify(deals)]);
}
