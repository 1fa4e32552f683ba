import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Events implements MigrationInterface {
  name = '007_events_1798156800007';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      CREATE TABLE events (
        id         uuid PRIMARY KEY,
        tenant_id  uuid NOT NULL,
        serial     bigint GENERATED ALWAYS AS IDENTITY,
        position   bigint,
        type       text NOT NULL,
        data       json NOT NULL,
        created_at timestamptz NOT NULL
      );
      CREATE UNIQUE INDEX events_feed ON events (tenant_id, position) WHERE position IS NOT NULL;
      CREATE INDEX events_unplaced ON events (tenant_id, serial) WHERE position IS NULL;

      CREATE TABLE webhooks (
        tenant_id  uuid NOT NULL CONSTRAINT webhooks_tenant REFERENCES tenants,
        id         uuid NOT NULL,
        url        text NOT NULL,
        types      text[],
        secret     text NOT NULL,
        created_at timestamptz NOT NULL,
        PRIMARY KEY (tenant_id, id)
      );

      CREATE TABLE webhook_deliveries (
        webhook_id       uuid NOT NULL,
        id               uuid NOT NULL,
        type             text NOT NULL,
        status           text NOT NULL DEFAULT 'pending',
        attempts         integer NOT NULL DEFAULT 0,
        last_status_code integer,
        last_error       text,
        last_attempt_at  timestamptz,
        created_at       timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (webhook_id, id)
      );

      -- Adds a delivery and its job for each event that a webhook wants. It is a function so that a
      -- tenant with no webhooks pays for one index probe and no more.
      CREATE FUNCTION queue_webhook_deliveries(
        p_tenant_id uuid, p_events json, p_task text, p_max_attempts integer
      ) RETURNS void LANGUAGE plpgsql AS $$
      DECLARE
        jobs json;
      BEGIN
        IF NOT EXISTS (SELECT FROM webhooks WHERE tenant_id = p_tenant_id) THEN
          RETURN;
        END IF;

        WITH deliveries AS (
          INSERT INTO webhook_deliveries (webhook_id, id, type)
          SELECT w.id, e.id, e.type
          FROM webhooks w, json_to_recordset(p_events) AS e (id uuid, type text)
          WHERE w.tenant_id = p_tenant_id AND (w.types IS NULL OR e.type = ANY (w.types))
          RETURNING webhook_id, id
        )
        SELECT json_agg(json_build_object(
          'identifier', p_task,
          'payload', json_build_object('tenantId', p_tenant_id, 'webhookId', webhook_id, 'eventId', id),
          -- A queue runs one job at a time, so a slow receiver occupies one worker at most.
          'queue_name', 'webhook:' || webhook_id,
          'max_attempts', p_max_attempts
        ) ORDER BY id) INTO jobs FROM deliveries;

        IF jobs IS NOT NULL THEN
          PERFORM graphile_worker.add_jobs(ARRAY(
            SELECT job FROM json_populate_recordset(NULL::graphile_worker.job_spec, jobs) AS job));
        END IF;
      END $$;
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP FUNCTION queue_webhook_deliveries;
      DROP TABLE webhook_deliveries, webhooks, events;
    `);
  }
}
