import type { MigrationInterface, QueryRunner } from 'typeorm';

// Version 0.1 listed these, and they stayed listed when their camt.052 was read into lines.
const HAND_OVER_TO_LINES = `
  UPDATE unmatched_items u SET is_line = true
  WHERE type = 'camt.052' AND item ->> 'status' = 'BOOK' AND EXISTS (
    SELECT FROM statement_accounts a
    JOIN bank_statements s ON s.statement_account_id = a.id
    JOIN bank_lines l ON l.statement_account_id = a.id AND l.booked_on BETWEEN s.first_day AND s.last_day
    WHERE (a.tenant_id, s.type, s.message_id) = (u.tenant_id, u.type, u.message_id)
      AND concat_ws(' ', l.item ->> 'kind', l.item ->> 'endToEndId', l.item #>> '{amount,value}')
        = concat_ws(' ', u.item ->> 'kind', u.item ->> 'endToEndId', u.item #>> '{amount,value}'))`;

export class DismissedItems implements MigrationInterface {
  name = '022_dismissed_items_1798156800022';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(
      'ALTER TABLE unmatched_items ADD dismissed_at timestamptz, ADD note text',
    );
    await queryRunner.query(HAND_OVER_TO_LINES);
  }

  // What was put aside is listed again, and the history keeps its notes.
  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query('ALTER TABLE unmatched_items DROP dismissed_at, DROP note');
  }
}
