import type { MigrationInterface, QueryRunner } from 'typeorm';

const ID = (action: string): string => `CASE WHEN action LIKE '${action}.%' THEN subject::uuid END`;

export class RightsAndNotices implements MigrationInterface {
  name = '032_rights_1798156800032';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE people ADD accounts text[];
      ALTER TABLE proposals ADD within text;

      ALTER TABLE plans ADD account text;
      UPDATE plans SET account = terms ->> 'account';
      ALTER TABLE plans ALTER account SET NOT NULL;
      CREATE INDEX plans_by_account ON plans (tenant_id, account, id) WHERE account IS NOT NULL;
      CREATE INDEX payments_by_account ON payments (account, tenant_id, id) WHERE account IS NOT NULL;

      CREATE TABLE payrolls (
        plan_id uuid NOT NULL CONSTRAINT payrolls_pkey PRIMARY KEY,
        makers uuid[] NOT NULL
      );
      INSERT INTO payrolls
      SELECT id, array_remove(ARRAY[created_by, owned_by], NULL) FROM plans
      WHERE terms::text LIKE '%SALA%' AND (terms ->> 'categoryPurpose' = 'SALA'
        OR EXISTS (SELECT FROM json_array_elements(terms -> 'steps') AS step WHERE step ->> 'purpose' = 'SALA'));

      ALTER TABLE webhooks ADD person_id uuid;
      UPDATE webhooks w SET person_id = (actor ->> 'id')::uuid FROM history h
      WHERE (h.tenant_id, h.subject, h.action) = (w.tenant_id, w.id::text, 'webhook.created') AND actor ->> 'type' = 'person';

      ALTER TABLE history ADD within text, DISABLE TRIGGER history_append_only;
      UPDATE history h SET within = CASE split_part(action, '.', 1)
        WHEN 'plan' THEN (SELECT account FROM plans WHERE (tenant_id, id) = (h.tenant_id, ${ID('plan')}))
        WHEN 'payment' THEN (SELECT account FROM payments WHERE (tenant_id, id) = (h.tenant_id, ${ID('payment')}))
        WHEN 'file' THEN (SELECT account FROM bank_files f JOIN plans p ON (p.tenant_id, p.id) = (f.tenant_id, f.plan_id)
                          WHERE (f.tenant_id, f.id) = (h.tenant_id, ${ID('file')}))
        WHEN 'line' THEN (SELECT bank_account_id::text FROM bank_lines l JOIN statement_accounts a ON a.id = l.statement_account_id
                          WHERE l.id = ${ID('line')})
        WHEN 'statement' THEN detail ->> 'bankAccountId'
        WHEN 'rule' THEN detail ->> 'bankAccountId'
        ELSE subject END
      WHERE action ~ '^(plan|payment|file|line|statement|rule|bank_account|account|deposit|withdrawal)\\.';
      ALTER TABLE history ENABLE TRIGGER history_append_only;
      CREATE INDEX history_within ON history (tenant_id, within, at, id) WHERE within IS NOT NULL;
      CREATE INDEX history_by_booked_account ON history (tenant_id, (detail ->> 'account'), at, id) WHERE action LIKE 'line.%';

      CREATE TABLE notices (
        id uuid NOT NULL DEFAULT gen_random_uuid() CONSTRAINT notices_pkey PRIMARY KEY,
        person_id uuid NOT NULL CONSTRAINT notices_person REFERENCES people,
        kind text NOT NULL,
        subject text,
        within text,
        totals json NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        due_at timestamptz NOT NULL,
        is_failing boolean NOT NULL DEFAULT false,
        sent_at timestamptz
      );
      CREATE INDEX notices_of_person ON notices (person_id, kind, sent_at);
      CREATE INDEX notices_unsent ON notices (due_at) WHERE sent_at IS NULL`);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE notices, payrolls;
      DROP INDEX history_by_booked_account, payments_by_account;
      ALTER TABLE history DROP within;
      ALTER TABLE webhooks DROP person_id;
      ALTER TABLE plans DROP account;
      ALTER TABLE proposals DROP within;
      UPDATE people SET roles = array_remove(roles, 'payroll');
      ALTER TABLE people DROP accounts`);
  }
}
