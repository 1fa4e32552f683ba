import { EventView, viewEvent } from '../events/event.view.js';
import { membersWithIds, rightsOf } from '../identity/people/members.js';
import { Person } from '../identity/people/person.entity.js';
import type { Queryable } from '../platform/database/statement.js';
import { leastRights, type Rights } from '../rights/rights.js';
import { withholdFrom } from '../rights/withhold.js';
import type { DueDelivery, Turn } from './delivery-queue.js';

/** Each event as the webhook's maker may see it now, or undefined if it is of an account that they no longer have. */
export async function eventsFor(
  db: Queryable,
  { tenantId, personId }: Turn,
  events: DueDelivery[],
): Promise<(EventView | undefined)[]> {
  const views = events.map(viewEvent);
  if (personId === null) return views;
  // A leaver's webhook may be the company's, so it goes on, with no payroll and no account that they lacked.
  const [person] = await membersWithIds(db, [personId]);
  const rights = person ? rightsOf(person) : await rightsOfLeaver(db, tenantId, personId);
  const seen = await withholdFrom(db, rights, views);
  return seen.map((view) =>
    rights.accounts && !(view.data as { planId?: string | null }).planId ? undefined : view,
  );
}

async function rightsOfLeaver(db: Queryable, tenantId: string, id: string): Promise<Rights> {
  const [leaver] = await db.find(Person, { where: { id } });
  return { ...leastRights(tenantId, ''), ...(leaver && { accounts: leaver.accounts }) };
}
