import type { Queryable } from '../../../platform/database/statement.js';
import { linesNamingPayments } from '../../matching/evidence-store.js';
import { type Line, readLines } from '../../statements/lines/line-store.js';
import { ownCreditsAmong } from './own-credits.js';

/** Those of the lines that a rule or an expected item may book: they name no payment, and no person has taken them over. */
export async function unclaimedLines(
  db: Queryable,
  tenantId: string,
  ids: string[],
): Promise<Line[]> {
  const [lines, naming, credits] = await Promise.all([
    readLines(db, tenantId, ids),
    linesNamingPayments(db, ids),
    ownCreditsAmong(db, ids),
  ]);
  for (const id of credits) naming.add(id);
  return lines.filter(({ id, byHand, isClosed }) => !byHand && !isClosed && !naming.has(id));
}
