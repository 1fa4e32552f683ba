import { toUnits } from '../money/amounts.js';
import { duplicateKeysOf } from '../payments/duplicates/duplicate-keys.js';
import { textOf } from '../payments/instruction.js';
import { accountKeyOf, likenessKey } from '../payments/lookups/lookup-keys.js';
import { mostCompared } from '../payments/lookups/similar-payments.js';
import { firstIdAt } from '../platform/database/ids.js';
import { rowSet } from '../platform/database/row-set.js';
import { type Queryable, prepared } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { groupBy } from '../platform/group-by.js';
import type { DraftStep } from './draft-step.entity.js';
import type { PayStep } from './dto/pay-step.dto.js';
import type { StepAmount } from './dto/step-amount.js';
import type { Step } from './dto/steps.dto.js';
import type { Plan } from './plan.entity.js';

/** A `pay` step is stored under these, so a change needs a migration. */
export interface DraftKeys {
  byLikeness: string;
  byReference: string | undefined;
}

/** Its `id` is its draft's. */
type FoundStep = Pick<DraftStep, 'key' | 'text'> & { id: string };

const ROWS = rowSet<DraftStep>(1, {
  plan_id: ['uuid', ({ planId }) => planId],
  key: ['uuid', ({ key }) => key],
  text: ['text', ({ text }) => text],
});

const INSERT = prepared(
  `INSERT INTO draft_steps (plan_id, key, text) SELECT * FROM ${ROWS.sql} AS s ON CONFLICT DO NOTHING`,
);

const DELETE = prepared('DELETE FROM draft_steps WHERE plan_id = ANY ($1)');

const EARLIER = prepared<FoundStep>(`
  SELECT s.key, plan_id AS id, text FROM json_to_recordset($1) AS s (key text, most int), LATERAL (
    SELECT * FROM draft_steps WHERE key = s.key::uuid AND plan_id >= $2 AND plan_id < $3
    ORDER BY plan_id DESC LIMIT s.most) AS d`);

export function draftKeysOf(accountKey: string, step: PayStep, steps: Step[]): DraftKeys {
  return {
    byLikeness: likenessKey(accountKey, amountAsWritten(step.asset, step.amount, steps), step),
    byReference: duplicateKeysOf(accountKey, step).byReference,
  };
}

/** An amount that depends on a rate is named by what is sold for it. */
function amountAsWritten(asset: string, amount: StepAmount | undefined, steps: Step[]): string {
  const source = typeof amount === 'object' ? steps[amount.step] : undefined;
  if (!source) return `${asset} ${toUnits(typeof amount === 'string' ? amount : '0', asset)}`;
  if (source.type !== 'swap') return amountAsWritten(asset, source.amount, steps);
  return source.amount === undefined
    ? amountAsWritten(asset, source.buyAmount, steps)
    : `${asset} for ${amountAsWritten(source.from, source.amount, steps)}`;
}

export function storeDraftSteps(
  tx: Transaction,
  tenantId: string,
  plans: Pick<Plan, 'id' | 'terms'>[],
): void {
  const rows = plans.flatMap(({ id: planId, terms: { steps } }) =>
    steps.flatMap((one) => {
      if (one.type !== 'pay') return [];
      const { byLikeness, byReference } = draftKeysOf(
        accountKeyOf(tenantId, one.beneficiary),
        one,
        steps,
      );
      return [byLikeness, byReference].flatMap((key) =>
        key ? { planId, key, text: textOf(one) } : [],
      );
    }),
  );
  if (rows.length > 0) tx.send(INSERT, ROWS.values(rows));
}

export function dropDraftSteps(tx: Transaction, planIds: string[]): void {
  if (planIds.length > 0) tx.send(DELETE, [planIds]);
}

/** By key, the steps of the drafts that were made since then and before the plan, newest first. */
export async function earlierDraftSteps(
  db: Queryable,
  keys: string[],
  { since, planId }: { since: Date; planId: string },
): Promise<Map<string, FoundStep[]>> {
  const asked = [...groupBy(keys, (key) => key)].map(([key, same]) => ({
    key,
    most: mostCompared(same.length),
  }));
  const rows = await db.query(EARLIER, [JSON.stringify(asked), firstIdAt(since.getTime()), planId]);
  return groupBy(rows, ({ key }) => key);
}
