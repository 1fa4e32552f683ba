import { EventView, viewEvent } from '../events/event.view.js';
import { membersWithIds, rightsOf } from '../identity/people/members.js';
import type { Queryable } from '../platform/database/statement.js';
import { withholdFrom } from '../rights/withhold.js';
import type { DueDelivery, Turn } from './delivery-queue.js';

/** Each event as the webhook's maker may see it now, or undefined if they have been removed, or no longer have its account. */
export async function eventsFor(
  db: Queryable,
  { personId }: Turn,
  events: DueDelivery[],
): Promise<(EventView | undefined)[]> {
  const views = events.map(viewEvent);
  if (personId === null) return views;
  const [person] = await membersWithIds(db, [personId]);
  if (!person) return views.map(() => undefined);
  const rights = rightsOf(person);
  const seen = await withholdFrom(db, rights, views);
  return seen.map((view) =>
    rights.accounts && !(view.data as { planId?: string | null }).planId ? undefined : view,
  );
}
