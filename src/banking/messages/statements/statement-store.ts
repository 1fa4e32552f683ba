import { newId } from '../../../platform/database/ids.js';
import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import { inPieces } from '../../../platform/threads/packed.js';
import type { StatementFacts, BankReport } from '../../formats/bank-report.js';
import type { BankStatement } from './bank-statement.entity.js';
import { earliestOf, inOrder, startOf } from './statement-order.js';
import { StatementRuns } from './statement-runs.js';

// The driver would turn a date into a time in the process's zone.
export const asDay = (column: string): string => `to_char(${column}, 'YYYY-MM-DD')`;

const OF_ACCOUNT = prepared<BankStatement>(`
  SELECT id, opening, closing, total, line_count AS "lineCount", sequence, fingerprint, position,
         ${asDay('opening_date')} AS "openingDate", ${asDay('closing_date')} AS "closingDate",
         ${asDay('first_day')} AS "firstDay", ${asDay('last_day')} AS "lastDay", ${asDay('day')} AS day
  FROM bank_statements WHERE statement_account_id = $1`);

const INSERT = prepared(`
  INSERT INTO bank_statements (statement_account_id, id, type, message_id, opening, closing, opening_date,
    closing_date, total, line_count, first_day, last_day, day, sequence, fingerprint)
  SELECT $1, s.* FROM json_to_recordset($2) AS s (
    id uuid, type text, "messageId" text, opening numeric, closing numeric, "openingDate" date,
    "closingDate" date, total numeric, "lineCount" int, "firstDay" date, "lastDay" date, day date,
    sequence text, fingerprint uuid)`);

const SET_POSITIONS = prepared(`
  UPDATE bank_statements SET position = p.position
  FROM json_to_recordset($1) AS p (id uuid, position int) WHERE bank_statements.id = p.id`);

// The opening line has its account's id. Once it exists it stays, as bookings may be tied to it.
const SET_OPENING = prepared(`
  WITH before AS (SELECT amount, dismissed FROM bank_lines WHERE id = $1),
  line AS (
    INSERT INTO bank_lines AS l (id, statement_account_id, key, ordinal, kind, statement_id, booked_on, amount, open)
    SELECT $1, $1, $1, 1, 'opening', $2, $3, $4, $4 WHERE $4::numeric <> 0 OR EXISTS (SELECT FROM before)
    ON CONFLICT (id) DO UPDATE SET statement_id = $2, booked_on = $3, amount = $4,
      open = CASE WHEN l.dismissed THEN 0 ELSE l.open + $4 - l.amount END
    WHERE (l.booked_on, l.amount) <> ($3, $4) RETURNING dismissed)
  UPDATE statement_accounts SET line_total = line_total + $4 - coalesce((SELECT amount FROM before), 0)
  WHERE id = $1 AND EXISTS (SELECT FROM line WHERE NOT dismissed)`);

/** All of one account's statements, without their lines. */
export class StatementSeries {
  readonly runs = new StatementRuns();
  private readonly statements: BankStatement[] = [];
  private readonly byFingerprint = new Map<string, BankStatement>();
  private readonly unsaved: BankStatement[] = [];

  private constructor(readonly statementAccountId: string) {}

  static async read(tx: Transaction, statementAccountId: string): Promise<StatementSeries> {
    const series = new StatementSeries(statementAccountId);
    for (const statement of await tx.query(OF_ACCOUNT, [statementAccountId]))
      series.hold(statement);
    return series;
  }

  /** A statement that was sent before is the same one, whatever its message is called. */
  add(facts: StatementFacts, { type, messageId }: BankReport): BankStatement {
    const known = this.byFingerprint.get(facts.fingerprint);
    if (known) return known;
    const { statementAccountId } = this;
    const statement = {
      ...facts,
      id: newId(),
      statementAccountId,
      type,
      messageId: messageId ?? null,
      position: 0,
    };
    this.hold(statement);
    this.unsaved.push(statement);
    return statement;
  }

  insertNew(tx: Transaction): void {
    for (const piece of inPieces(this.unsaved.splice(0)))
      tx.send(INSERT, [this.statementAccountId, JSON.stringify(piece)]);
  }

  /** Stores their order, and the opening line that follows from it. */
  saveOrder(tx: Transaction): void {
    const ordered = inOrder(this.statements);
    const moved = [...groupBy(ordered, ({ day }) => day).values()].flatMap((ofDay) =>
      ofDay.flatMap(({ id, position: before }, position) =>
        position === before ? [] : { id, position },
      ),
    );
    if (moved.length > 0) tx.send(SET_POSITIONS, [JSON.stringify(moved)]);
    const earliest = earliestOf(ordered);
    if (earliest)
      tx.send(SET_OPENING, [
        this.statementAccountId,
        earliest.id,
        startOf(earliest),
        earliest.opening,
      ]);
  }

  private hold(statement: BankStatement): void {
    this.statements.push(statement);
    this.byFingerprint.set(statement.fingerprint, statement);
    this.runs.add(statement);
  }
}
