import { asDay } from '../../platform/database/columns.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import { type Page, toPage } from '../../platform/http/paging.js';
import { isAmong } from '../../rights/rights-in-sql.js';
import type { Rights } from '../../rights/rights.js';
import type { BankStatement } from './bank-statement.entity.js';
import type { StatementsQuery } from './statements.dto.js';
import { type StatementView, viewStatement } from './statements.views.js';

type Row = BankStatement & Pick<StatementView, 'bankAccountId' | 'number' | 'asset'>;

const SELECT = `
  SELECT s.id, opening, closing, total, line_count AS "lineCount", awaits_pages AS "awaitsPages", ${asDay('day')} AS day,
         ${asDay('closing_date')} AS "closingDate", bank_account_id AS "bankAccountId", asset,
         (SELECT number FROM statement_pages WHERE id = s.id) AS number
  FROM statement_accounts a JOIN bank_statements s ON s.statement_account_id = a.id WHERE tenant_id = $1`;

const PAGE = statement<Row>(`${SELECT}
    AND ($2::uuid IS NULL OR bank_account_id = $2) AND ($6::boolean IS NULL OR (bank_account_id IS NOT NULL) = $6) AND ${isAmong('bank_account_id', '$7', 'uuid')}
    AND ($3::date IS NULL OR (day, position, s.id) < ($3, (SELECT position FROM bank_statements WHERE id = $4), $4))
  ORDER BY s.day DESC, position DESC, s.id DESC LIMIT $5`);

const ONE = statement<Row>(`${SELECT} AND s.id = $2`);

/** The latest first. */
export async function listStatements(
  db: Queryable,
  { tenantId, bankAccountIds }: Rights,
  query: StatementsQuery,
): Promise<Page<StatementView>> {
  const [day = null, id = null] = query.cursor?.split('_') ?? [];
  const { bankAccountId = null, assigned = null, limit } = query;
  const rows = await db.query(PAGE, [
    tenantId,
    bankAccountId,
    day,
    id,
    limit + 1,
    assigned,
    bankAccountIds,
  ]);
  return toPage(rows, query, viewStatement, (row) => `${row.day}_${row.id}`);
}

export async function findStatement(
  db: Queryable,
  tenantId: string,
  id: string,
): Promise<StatementView | undefined> {
  return (await db.query(ONE, [tenantId, id])).map(viewStatement)[0];
}
