import type { Actor, Makers } from '../history/actor.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import { PERSON_ACTOR } from './people/members.js';

/** SQL for the actor that a row of `api_keys` is. Its name is as `keys list` shows it. */
export const KEY_ACTOR = `json_build_object('type', 'key', 'id', k.id, 'name', '...' || k.last_characters)`;

const FIND = statement<{ actor: Actor }>(`
  SELECT ${KEY_ACTOR} AS actor FROM api_keys k WHERE id = ANY($1)
  UNION ALL SELECT ${PERSON_ACTOR} FROM people p WHERE id = ANY($1)`);

/** Looks up the ids that plans and executions hold. Revoked keys and removed people keep their rows. */
export async function findActors(db: Queryable, ids: string[]): Promise<(id: string) => Actor> {
  const rows = ids.length > 0 ? await db.query(FIND, [[...new Set(ids)]]) : [];
  const actors = new Map(rows.map(({ actor }) => [actor.id, actor]));
  // Reverting the migration that made `people` loses their addresses, but not their plans.
  return (id) => actors.get(id) ?? { type: 'person', id, name: 'unknown' };
}

const REMOVED = statement<object>(
  'SELECT FROM people WHERE id = ANY ($1) AND removed_at IS NOT NULL',
);

/** A revoked key does not count, since keys are replaced as a matter of course. Its owner does. */
export async function isMakerRemoved(
  db: Queryable,
  { createdBy, ownedBy }: Makers,
): Promise<boolean> {
  return (await db.query(REMOVED, [[createdBy, ownedBy]])).length > 0;
}
