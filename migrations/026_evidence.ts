import type { MigrationInterface, QueryRunner } from 'typeorm';

const CREATE = `
  CREATE TABLE evidence (
    file_id    uuid NOT NULL,
    payment_id uuid NOT NULL,
    position   integer NOT NULL,
    line_id    uuid,
    evidence   json NOT NULL,
    PRIMARY KEY (file_id, payment_id, position)
  );
  CREATE INDEX evidence_of_line ON evidence (line_id) WHERE line_id IS NOT NULL;

  CREATE TABLE waiting_debits (
    id          uuid PRIMARY KEY,
    file_id     uuid NOT NULL,
    line_id     uuid,
    item        json NOT NULL,
    origin      json NOT NULL,
    misdirected uuid[] NOT NULL,
    has_flagged boolean NOT NULL
  );
  CREATE INDEX waiting_debits_of_file ON waiting_debits (file_id);
  CREATE INDEX waiting_debits_of_line ON waiting_debits (line_id) WHERE line_id IS NOT NULL;

  ALTER TABLE bank_files ADD was_downloaded boolean NOT NULL DEFAULT false;
  ALTER TABLE ties ADD rule_id uuid;
  CREATE INDEX ties_by_rules ON ties (statement_account_id, amount) WHERE rule_id IS NOT NULL`;

// What was known of each payment, and last its present state, so that nothing earlier can change it.
// A return on a line was both a mention and one of the payment's returns, and counts in two series.
const FILL_EVIDENCE = `
  WITH known AS (
    SELECT file_id, payment_id, 1 AS part, row_number() OVER (ORDER BY m.id) AS place, line_id, json_build_object(
      'source', CASE WHEN is_by_hand THEN 'person' WHEN line_id IS NULL THEN 'advice' ELSE 'line' END,
      'says', CASE role WHEN 'debit' THEN 'debit' WHEN 'return' THEN 'return' WHEN 'unclear' THEN 'returnMismatch' ELSE 'named' END,
      'series', CASE WHEN line_id IS NULL THEN source END,
      'reference', CASE WHEN line_id IS NULL THEN m.reference WHEN role = 'return' THEN l.reference END,
      'date', CASE WHEN role = 'return' THEN l.booked_on END,
      'units', CASE WHEN role <> 'other' THEN units::text END) AS evidence
    FROM mentions m LEFT JOIN bank_lines l ON l.id = line_id WHERE payment_id IS NOT NULL
    UNION ALL
    SELECT file_id, id, 2, place, NULL, json_build_object(
      'source', 'advice', 'says', CASE WHEN told ->> 'units' = '0' THEN 'returnMismatch' ELSE 'return' END,
      'series', told ->> 'type', 'reference', nullif(told ->> 'id', ''), 'date', nullif(told ->> 'date', ''),
      'units', told ->> 'units')
    FROM payments, jsonb_array_elements(returns) WITH ORDINALITY AS r (told, place)),
  pieces AS (
    SELECT file_id, payment_id, part, place, line_id, json_strip_nulls(evidence) AS evidence FROM known
    UNION ALL
    SELECT file_id, id, 3, 1, NULL, json_build_object('source', 'records', 'says', 'state', 'state', json_build_object(
      'status', status, 'attention', attention, 'reason', reason, 'reasonText', reason_text,
      'returnedAmount', returned_amount::text, 'note', note))
    FROM payments WHERE id IN (SELECT payment_id FROM known))
  INSERT INTO evidence (file_id, payment_id, position, line_id, evidence)
  SELECT file_id, payment_id, row_number() OVER (PARTITION BY payment_id ORDER BY part, place), line_id, evidence FROM pieces`;

const FILL_WAITING = `
  INSERT INTO waiting_debits (id, file_id, line_id, item, origin, misdirected, has_flagged)
  SELECT id, file_id, line_id, waiting -> 'item', json_strip_nulls(json_build_object(
           'series', waiting #> '{origin,type}', 'lineId', line_id, 'reference', reference,
           'numbers', json_build_array(coalesce(waiting #>> '{origin,number}', '')),
           'bankAccountIds', waiting #> '{origin,bankAccountIds}')),
         '{}', (waiting ->> 'isTold')::boolean
  FROM mentions WHERE role = 'waiting'`;

// A rule books a whole line before anybody else can, so its booking is the line's first.
const FILL_RULES = `
  UPDATE ties t SET rule_id = (h.detail ->> 'ruleId')::uuid FROM history h
  WHERE made_by = 'book' AND t.reference = 'line/' || t.line_id || '/1'
    AND (h.tenant_id, h.subject, h.action) = (t.tenant_id, t.line_id::text, 'line.booked') AND h.detail ->> 'ruleId' IS NOT NULL`;

const RESTORE = `
  ALTER TABLE payments ADD returns jsonb NOT NULL DEFAULT '[]';
  ALTER TABLE payments ALTER returns DROP DEFAULT;
  UPDATE payments p SET returns = told.returns FROM (
    SELECT payment_id, jsonb_agg(jsonb_build_object(
             'type', coalesce(evidence ->> 'series', 'line'), 'units', evidence ->> 'units',
             'id', coalesce(line_id::text, evidence ->> 'reference', ''), 'date', coalesce(evidence ->> 'date', ''))
           ORDER BY position) AS returns
    FROM evidence WHERE evidence ->> 'says' IN ('return', 'reverse') GROUP BY 1) AS told
  WHERE told.payment_id = p.id AND p.status IN ('returned', 'rejected');

  CREATE TABLE mentions (
    id         uuid PRIMARY KEY,
    file_id    uuid NOT NULL,
    payment_id uuid,
    line_id    uuid,
    source     text NOT NULL,
    reference  text,
    role       text NOT NULL,
    is_by_hand boolean NOT NULL,
    units      numeric(60, 0),
    waiting    json
  );
  CREATE INDEX mentions_of_file ON mentions (file_id);
  CREATE INDEX mentions_on_line ON mentions (line_id) WHERE line_id IS NOT NULL;
  INSERT INTO mentions
    SELECT gen_random_uuid(), file_id, payment_id, line_id, coalesce(evidence ->> 'series', 'line'),
           CASE WHEN line_id IS NULL THEN evidence ->> 'reference' END,
           CASE WHEN evidence ->> 'says' IN ('debit', 'matchDebit') THEN 'debit'
                WHEN evidence ->> 'says' = 'return' THEN 'return'
                WHEN evidence ->> 'says' = 'returnMismatch' THEN 'unclear' ELSE 'other' END,
           evidence ->> 'source' = 'person', (evidence ->> 'units')::numeric, NULL
    FROM evidence
    WHERE evidence ->> 'source' <> 'records' AND (line_id IS NOT NULL OR evidence ->> 'says' = 'debit');
  INSERT INTO mentions
    SELECT id, file_id, NULL, line_id, source, origin ->> 'reference', 'waiting', false, NULL, json_build_object(
             'item', item, 'isTold', has_flagged,
             'origin', origin::jsonb || jsonb_build_object('source', source, 'type', replace(source, 'line', 'camt.053')))
    FROM waiting_debits, LATERAL (SELECT CASE WHEN line_id IS NULL THEN origin ->> 'series' ELSE 'line' END AS source) AS s;

  UPDATE ties SET made_by = 'book', payment_id = NULL WHERE made_by = 'reversal';
  ALTER TABLE ties DROP rule_id;
  ALTER TABLE bank_files DROP was_downloaded;
  DROP TABLE evidence, waiting_debits`;

export class Evidence implements MigrationInterface {
  name = '026_evidence_1798156800026';

  async up(queryRunner: QueryRunner): Promise<void> {
    for (const sql of [CREATE, FILL_EVIDENCE, FILL_WAITING, FILL_RULES])
      await queryRunner.query(sql);
    await queryRunner.query('DROP TABLE mentions; ALTER TABLE payments DROP returns');
  }

  // Statuses and money stay as they are. A match that was made can no longer be undone.
  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(RESTORE);
  }
}
