import { firstIdAt } from '../../platform/database/ids.js';
import { type Queryable, type Statement, prepared } from '../../platform/database/statement.js';
import { groupBy } from '../../platform/group-by.js';
import type { PayeeKeys } from './lookup-keys.js';

/** A payment that may be made. Its amount is in minor units. */
export type Sought = PayeeKeys & { asset: string; amount: string };

/** A live payment of the same amount, whose text has the same digits. */
export interface SimilarPayment {
  key: string;
  id: string;
  accountKey: string;
  text: string;
  createdAt: Date;
}

/** SQL for the text of the payment `p`, as `textOf` gives it. */
export const PAYMENT_TEXT =
  "coalesce(p.instruction ->> 'creditorReference', p.instruction ->> 'remittance', '')";

const similar = (condition: string): Statement<SimilarPayment> =>
  prepared(`
    SELECT s.key, p.id, replace(l.account_key::text, '-', '') AS "accountKey", ${PAYMENT_TEXT} AS text, p.created_at AS "createdAt"
    FROM json_to_recordset($2) AS s (key text, "accountKey" uuid, "nameKey" uuid, "textKey" uuid, asset text,
                                     amount numeric, "firstId" uuid, most int),
    LATERAL (SELECT payment_id, account_key FROM payment_lookups
             WHERE is_live AND ${condition} AND (asset, amount, text_key) = (s.asset, s.amount, s."textKey")
               AND payment_id >= s."firstId" ORDER BY asset DESC, amount DESC, text_key DESC, payment_id DESC LIMIT s.most) AS l,
    LATERAL (SELECT * FROM payments WHERE tenant_id = $1 AND id = l.payment_id OFFSET 0) AS p`);

const BY = {
  accountKey: similar('account_key = s."accountKey"'),
  nameKey: similar('name_key = s."nameKey"'),
};

/**
 * How many of the newest to compare with the steps that share a key. Those that share it differ only in
 * their words, so this finds an earlier run of the same list, and never reads a payee's whole past.
 */
export function mostCompared(steps: number): number {
  return 5 + 2 * steps;
}

/** For each of `sought`, the newest such payments to its account, or to its name. Those with one key share their list. */
export async function similarPayments(
  db: Queryable,
  tenantId: string,
  by: keyof typeof BY,
  sought: (Sought & { since?: Date })[],
): Promise<SimilarPayment[][]> {
  const keyOf = (one: Sought): string => [one[by], one.asset, one.amount, one.textKey].join();
  const asked = [...groupBy(sought, keyOf)].flatMap(([key, same]) =>
    same.slice(0, 1).map(({ accountKey, nameKey, textKey, asset, amount, since }) => {
      const firstId = firstIdAt(since?.getTime() ?? 0);
      return {
        key,
        accountKey,
        nameKey,
        textKey,
        asset,
        amount,
        firstId,
        most: mostCompared(same.length),
      };
    }),
  );
  const rows = asked.length > 0 ? await db.query(BY[by], [tenantId, JSON.stringify(asked)]) : [];
  const byKey = groupBy(rows, ({ key }) => key);
  return sought.map((one) => byKey.get(keyOf(one)) ?? []);
}
