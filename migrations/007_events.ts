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
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE webhook_deliveries, webhooks, events;
    `);
  }
}
