import { LRUCache } from 'lru-cache';
import { flowsOf } from '../../execution/step-outputs.js';
import { totalsOf } from '../../money/amounts.js';
import { PlanTerms } from '../../plans/dto/create-plan.dto.js';
import { type Step, needsRate } from '../../plans/dto/steps.dto.js';
import { spentAccountsOf } from '../../plans/plan-rights.js';
import { Plan } from '../../plans/plan.entity.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import { groupBy } from '../../platform/group-by.js';
import { Market } from '../../rates/market.js';
import type { Flow } from '../plan-facts.js';

const MAX_CACHED_STEPS = 200_000;
const READ_AT_ONCE = 200;

const TERMS = statement<Pick<Plan, 'id' | 'terms'>>(
  'SELECT id, terms FROM plans WHERE tenant_id = $1 AND id = ANY ($2)',
);

/** What the queue needs of a plan. */
export interface Outline {
  account: string;
  spentAccounts: string[];
  isUrgent: boolean;
  executionDate: string | undefined;
  flowsAt: (market: Market) => Flow[];
  size: number;
}

/** A plan never changes, so each is read once, however often the queue is. */
export class Outlines {
  private readonly cache = new LRUCache<string, Outline>({
    maxSize: MAX_CACHED_STEPS,
    sizeCalculation: ({ size }) => size,
  });

  async read(db: Queryable, tenantId: string, ids: string[]): Promise<Map<string, Outline>> {
    const outlines = new Map<string, Outline>();
    const unknown = ids.filter((id) => {
      const cached = this.cache.get(tenantId + id);
      return !(cached && outlines.set(id, cached));
    });
    for (let start = 0; start < unknown.length; start += READ_AT_ONCE) {
      for (const { id, terms } of await db.query(TERMS, [
        tenantId,
        unknown.slice(start, start + READ_AT_ONCE),
      ])) {
        const outline = outlineOf(terms);
        outlines.set(id, outline);
        this.cache.set(tenantId + id, outline);
      }
    }
    return outlines;
  }
}

export function isUrgent({ steps }: PlanTerms): boolean {
  return steps.some(
    (step) => step.type === 'pay' && (step.priority === 'urgent' || step.priority === 'instant'),
  );
}

function outlineOf(terms: PlanTerms): Outline {
  const { account, executionDate, steps } = terms;
  return {
    account,
    executionDate,
    spentAccounts: spentAccountsOf(terms),
    isUrgent: isUrgent(terms),
    ...(steps.some(needsRate) ? pricedAnew(steps) : fixed(steps)),
  };
}

function pricedAnew(steps: Step[]): Pick<Outline, 'flowsAt' | 'size'> {
  return { flowsAt: (market) => flowsOf(steps, market), size: steps.length };
}

/** With no conversion the amounts never change, so steps of a kind are summed, and a payroll is kept as one. */
function fixed(steps: Step[]): Pick<Outline, 'flowsAt' | 'size'> {
  const kinds = groupBy(
    flowsOf(steps, new Market(undefined, undefined)),
    ({ type, asset, lender }) => `${type} ${asset} ${lender}`,
  );
  const flows = [...kinds.values()].map((same) => ({
    ...(same[0] as Flow),
    output: totalsOf(same.flatMap(({ output }) => output ?? []))[0],
  }));
  return { flowsAt: () => flows, size: flows.length };
}
