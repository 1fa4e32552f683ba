import { BOOKED_ENTRIES, type Invariant, differences } from '../ledger/invariants.js';

// Amounts are stored with exactly their asset's decimals, so their digits are minor units.
const unitsIn = (text: string): string => `replace(${text}, '.', '')::numeric`;

// What each executed step says that it did, from its plan's terms and its execution's results.
const STEPS = `
  SELECT tenant_id, plan_id, position - 1 AS step, account, terms ->> 'type' AS type,
         coalesce(terms ->> 'from', terms ->> 'to') AS counterparty,
         result #>> '{output,asset}' AS asset, ${unitsIn("result #>> '{output,amount}'")} AS output,
         result #>> '{input,asset}' AS sold, ${unitsIn("result #>> '{input,amount}'")} AS input,
         pledge ->> 'asset' AS pledged,
         ${unitsIn(`coalesce(results -> (pledge #>> '{amount,step}')::int #>> '{output,amount}',
                          pledge ->> 'amount')`)} AS collateral
  FROM (SELECT e.tenant_id, e.plan_id, e.steps::jsonb AS results,
               p.terms ->> 'account' AS account, p.terms::jsonb -> 'steps' AS steps
        FROM executions e JOIN plans p ON (p.tenant_id, p.id) = (e.tenant_id, e.plan_id)
        OFFSET 0) AS executed,
    LATERAL ROWS FROM (jsonb_array_elements(steps), jsonb_array_elements(results))
      WITH ORDINALITY AS s (terms, result, position),
    LATERAL (SELECT coalesce(terms -> 'collateral', terms -> 'release')) AS c (pledge)`;

// Written apart from the steps' own code, so that a fault there is not repeated here.
const EXPECTED_ENTRIES = `
  SELECT tenant_id, concat('plan ', plan_id, ' step ', step, ' ', e.account, ' ', bucket),
         e.asset, sum(amount)
  FROM (${STEPS}) AS s, LATERAL (VALUES
    ('transfer', account,      'available', asset,   -output),
    ('transfer', counterparty, 'available', asset,   output),
    ('swap',     account,      'available', sold,    -input),
    ('swap',     account,      'available', asset,   output),
    ('borrow',   account,      'available', pledged, -collateral),
    ('borrow',   account,      'pledged',   pledged, collateral),
    ('borrow',   counterparty, 'available', asset,   -output),
    ('borrow',   account,      'available', asset,   output),
    ('borrow',   account,      'owed',      asset,   output),
    ('repay',    account,      'owed',      asset,   -output),
    ('repay',    account,      'available', asset,   -output),
    ('repay',    counterparty, 'available', asset,   output),
    ('repay',    account,      'pledged',   pledged, -collateral),
    ('repay',    account,      'available', pledged, collateral),
    ('pay',      account,      'available', coalesce(sold, asset), -coalesce(input, output)),
    ('pay',      account,      'inFlight',  coalesce(sold, asset), coalesce(input, output))
  ) AS e (type, account, bucket, asset, amount)
  WHERE e.type = s.type GROUP BY 1, 2, 3`;

export const EXECUTION_INVARIANTS: Invariant[] = [
  {
    rule: 'Each executed step is booked once, as its execution says, and no other step is',
    sql: differences(
      EXPECTED_ENTRIES,
      `SELECT tenant_id, concat('plan ', cause_id, ' step ', part, ' ', account, ' ', bucket),
              asset, sum(amount)
       FROM ${BOOKED_ENTRIES} WHERE cause = 'step' GROUP BY 1, 2, 3`,
    ),
  },
];
