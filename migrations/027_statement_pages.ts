import type { MigrationInterface, QueryRunner } from 'typeorm';

const CREATE = `
  CREATE TABLE statement_pages (
    id                   uuid PRIMARY KEY,
    statement_account_id uuid NOT NULL CONSTRAINT statement_pages_account REFERENCES statement_accounts,
    number               text NOT NULL,
    bic                  text NOT NULL,
    bank_code            text NOT NULL,
    type                 text NOT NULL,
    message_id           text,
    name                 text NOT NULL,
    paging               json,
    opening              numeric(60, 0),
    closing              numeric(60, 0),
    opening_date         date,
    closing_date         date,
    total                numeric(60, 0) NOT NULL,
    day_totals           json NOT NULL,
    line_count           integer NOT NULL,
    first_day            date,
    last_day             date,
    day                  date NOT NULL,
    sequence             text NOT NULL,
    fingerprint          uuid NOT NULL,
    digest               uuid,
    is_restated          boolean NOT NULL DEFAULT false
  );
  CREATE INDEX statement_pages_by_account ON statement_pages (statement_account_id);

  CREATE TABLE page_entries (
    page_id  uuid NOT NULL,
    day      date NOT NULL,
    part     integer NOT NULL,
    entries  json NOT NULL,
    line_ids uuid[] NOT NULL,
    PRIMARY KEY (page_id, day, part)
  );

  CREATE TABLE assigned_numbers (
    tenant_id       uuid NOT NULL,
    asset           text NOT NULL,
    number          text NOT NULL,
    bic             text NOT NULL,
    bank_code       text NOT NULL,
    bank_account_id uuid NOT NULL,
    PRIMARY KEY (tenant_id, asset, number, bic, bank_code),
    CONSTRAINT assigned_numbers_bank_account FOREIGN KEY (tenant_id, bank_account_id) REFERENCES bank_accounts
  );

  ALTER TABLE statement_accounts ADD bic text NOT NULL DEFAULT '', ADD bank_code text NOT NULL DEFAULT '';
  DROP INDEX statement_accounts_one_per_number;
  CREATE UNIQUE INDEX statement_accounts_one_per_number ON statement_accounts (tenant_id, asset, number, bic, bank_code)
    WHERE bank_account_id IS NULL;

  ALTER TABLE bank_accounts DROP CONSTRAINT bank_accounts_one_per_number;
  CREATE INDEX bank_accounts_by_number ON bank_accounts (tenant_id, asset, number);

  ALTER TABLE bank_lines ADD value_date date, ADD counterparty_account text, ADD reason text, ADD reason_text text,
    ADD other_words text[]`;

// A statement showed the lines that it made, and of equal ones that others made as many as it has a count for.
const FILL = `
  CREATE TEMPORARY TABLE shown AS
    SELECT page_id, booked_on AS day, line_id, amount, entry,
           (row_number() OVER (PARTITION BY page_id, booked_on ORDER BY line_id) - 1) / 1000 AS part
    FROM (
      SELECT l.booked_on, l.id AS line_id, l.amount, coalesce(c.page::uuid, l.statement_id) AS page_id, c.count::int,
             row_number() OVER (PARTITION BY l.statement_account_id, l.booked_on, l.key, c.page
                                ORDER BY l.statement_id::text = c.page DESC, l.ordinal) AS rank,
             json_strip_nulls(json_build_object(
               'units', l.amount::text, 'key', l.key, 'reference', l.reference, 'counterparty', l.counterparty,
               'text', l.text, 'remittance', l.remittance, 'endToEndId', l.end_to_end_id, 'ids', l.ids,
               'items', CASE WHEN l.item -> 'amount' IS NOT NULL THEN json_build_array(l.item) END)) AS entry
      FROM bank_lines l LEFT JOIN repeated_lines r USING (statement_account_id, booked_on, key)
      LEFT JOIN LATERAL json_each_text(r.counts) AS c (page, count) ON true
      WHERE l.kind = 'entry') AS candidates
    WHERE count IS NULL OR rank <= count;

  INSERT INTO page_entries (page_id, day, part, entries, line_ids)
    SELECT page_id, day, part, json_agg(entry ORDER BY line_id), array_agg(line_id ORDER BY line_id)
    FROM shown GROUP BY 1, 2, 3;

  INSERT INTO statement_pages (id, statement_account_id, number, bic, bank_code, type, message_id, name, opening, closing,
      opening_date, closing_date, total, day_totals, line_count, first_day, last_day, day, sequence, fingerprint)
    SELECT s.id, a.id, a.number, '', '', type, message_id, '', opening, closing, opening_date, closing_date, total,
           coalesce(day_totals, '{}'), line_count, first_day, last_day, day, sequence, fingerprint
    FROM bank_statements s JOIN statement_accounts a ON a.id = s.statement_account_id
    LEFT JOIN (SELECT page_id, json_object_agg(day, total::text ORDER BY day) AS day_totals
               FROM (SELECT page_id, day, sum(amount) AS total FROM shown GROUP BY 1, 2) AS days GROUP BY 1) AS totals
      ON page_id = s.id;
  DROP TABLE shown;

  -- What a looser rule gave to a bank account stays there.
  INSERT INTO assigned_numbers (tenant_id, asset, number, bic, bank_code, bank_account_id)
    SELECT a.tenant_id, a.asset, a.number, '', '', b.id
    FROM statement_accounts a JOIN bank_accounts b ON (b.tenant_id, b.id) = (a.tenant_id, a.bank_account_id)
    WHERE a.number <> regexp_replace(b.number, '[^A-Z0-9]', '', 'g')
      AND EXISTS (SELECT FROM bank_statements WHERE statement_account_id = a.id)
    ON CONFLICT DO NOTHING;

  UPDATE bank_lines SET reason = item #>> '{reasons,0,code}', reason_text = item ->> 'reasonText'
    WHERE item ->> 'kind' = 'return'`;

const DROP_OLD = `
  DROP TABLE repeated_lines;
  ALTER TABLE bank_lines DROP statement_id, DROP key, DROP ordinal, DROP item;
  CREATE INDEX bank_lines_by_reference ON bank_lines (statement_account_id, reference) WHERE reference IS NOT NULL;
  CREATE INDEX bank_lines_reworded ON bank_lines (statement_account_id, amount) WHERE other_words IS NOT NULL;
  ALTER TABLE bank_statements DROP type, DROP message_id, DROP opening_date, DROP first_day, DROP last_day,
    DROP sequence, DROP fingerprint, ADD awaits_pages boolean NOT NULL DEFAULT false`;

const RESTORE = `
  ALTER TABLE bank_statements DROP awaits_pages, ADD type text, ADD message_id text, ADD opening_date date,
    ADD first_day date, ADD last_day date, ADD sequence text, ADD fingerprint uuid;
  UPDATE bank_statements s SET (type, message_id, opening_date, first_day, last_day, sequence, fingerprint)
    = (p.type, p.message_id, p.opening_date, p.first_day, p.last_day, p.sequence, p.fingerprint)
    FROM statement_pages p WHERE p.id = s.id;
  ALTER TABLE bank_statements ALTER type SET NOT NULL, ALTER sequence SET NOT NULL, ALTER fingerprint SET NOT NULL;

  CREATE TEMPORARY TABLE shown AS
    SELECT page_id, day, line_ids[place] AS line_id, (entry ->> 'key')::uuid AS key, entry #> '{items,0}' AS item
    FROM page_entries, json_array_elements(entries) WITH ORDINALITY AS e (entry, place);
  DROP INDEX bank_lines_by_reference;
  ALTER TABLE bank_lines DROP value_date, DROP counterparty_account, DROP reason, DROP reason_text, DROP other_words,
    ADD statement_id uuid, ADD key uuid, ADD ordinal integer, ADD item json;
  UPDATE bank_lines l SET (statement_id, key, ordinal, item) = (n.page_id, n.key, n.ordinal, n.item) FROM (
    SELECT l.id, coalesce(page_id, l.id) AS page_id, coalesce(first.key, l.id) AS key, first.item,
           row_number() OVER (PARTITION BY statement_account_id, booked_on, coalesce(first.key, l.id) ORDER BY l.id) AS ordinal
    FROM bank_lines l LEFT JOIN (SELECT DISTINCT ON (line_id) * FROM shown ORDER BY line_id, page_id) AS first ON line_id = l.id) AS n
    WHERE n.id = l.id;
  ALTER TABLE bank_lines ALTER statement_id SET NOT NULL, ALTER key SET NOT NULL, ALTER ordinal SET NOT NULL,
    ADD CONSTRAINT bank_lines_once UNIQUE (statement_account_id, key, booked_on, ordinal);

  CREATE TABLE repeated_lines (
    statement_account_id uuid NOT NULL,
    booked_on            date NOT NULL,
    key                  uuid NOT NULL,
    counts               json NOT NULL,
    PRIMARY KEY (statement_account_id, booked_on, key)
  );
  INSERT INTO repeated_lines
    SELECT statement_account_id, day, key, json_object_agg(page_id, count) FROM (
      SELECT statement_account_id, day, l.key, page_id, count(*) FROM shown JOIN bank_lines l ON l.id = line_id GROUP BY 1, 2, 3, 4) AS counts
    GROUP BY 1, 2, 3 HAVING count(*) > 1;
  DROP TABLE shown, page_entries, statement_pages, assigned_numbers;

  DROP INDEX bank_accounts_by_number;
  ALTER TABLE bank_accounts ADD CONSTRAINT bank_accounts_one_per_number UNIQUE (tenant_id, asset, number);
  ALTER TABLE statement_accounts DROP bic, DROP bank_code;
  CREATE UNIQUE INDEX statement_accounts_one_per_number ON statement_accounts (tenant_id, asset, number)
    WHERE bank_account_id IS NULL`;

export class StatementPages implements MigrationInterface {
  name = '027_statement_pages_1798156800027';

  async up(queryRunner: QueryRunner): Promise<void> {
    for (const sql of [CREATE, FILL, DROP_OLD]) await queryRunner.query(sql);
  }

  // It fails, and changes nothing, if one number is at two banks.
  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(RESTORE);
  }
}
