import type { MigrationInterface, QueryRunner } from 'typeorm';
import { KeyBatches } from './010_key_batches.js';

const ANYBODY = "'00000000-0000-0000-0000-000000000000'";

export class KeyOwners implements MigrationInterface {
  name = '023_key_owners_1798156800023';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE idempotency_keys
        ADD owner uuid NOT NULL DEFAULT ${ANYBODY},
        DROP CONSTRAINT idempotency_keys_unique,
        ADD CONSTRAINT idempotency_keys_unique UNIQUE (tenant_id, method, path, key, owner);

      DROP FUNCTION find_idempotency_keys, claim_idempotency_keys;

      -- Takes all the keys until the transaction ends, or raises IK001 with the positions of those
      -- that are held or have a live record. A volatile function takes a new snapshot for each
      -- statement: one statement alone could win a lock and yet miss its last holder's record.
      CREATE FUNCTION claim_idempotency_keys(
        p_tenant_id uuid, p_owners uuid[], p_methods text[], p_paths text[], p_keys text[],
        p_is_known_blocked boolean
      ) RETURNS void LANGUAGE plpgsql VOLATILE SET lock_timeout = '1s' AS $$
      DECLARE
        taken text;
        expired uuid[];
      BEGIN
        FOR i IN 1..cardinality(p_keys) LOOP
          IF NOT pg_try_advisory_xact_lock(hashtextextended(
            p_owners[i]::text || ' ' || p_methods[i] || ' ' || p_paths[i] || ' ' || p_keys[i], 0)
          ) THEN
            taken := concat_ws(',', taken, i);
          END IF;
        END LOOP;
        IF taken IS NOT NULL THEN
          RAISE 'an idempotency key is in use' USING ERRCODE = 'IK001', DETAIL = taken;
        END IF;

        IF p_is_known_blocked THEN
          SET LOCAL lock_timeout = '5ms';
        END IF;
        SELECT string_agg(wanted.i::text, ',') FILTER (WHERE is_live), array_agg(id) INTO taken, expired
        FROM unnest(p_owners, p_methods, p_paths, p_keys)
          WITH ORDINALITY AS wanted (owner, method, path, key, i), LATERAL (
          SELECT id, expires_at > clock_timestamp() AS is_live FROM idempotency_keys
          WHERE (tenant_id, method, path, key) = (p_tenant_id, wanted.method, wanted.path, wanted.key)
            AND (owner = wanted.owner OR owner = ${ANYBODY}) OFFSET 0) AS record;
        IF taken IS NOT NULL THEN
          RAISE 'an idempotency key has a record' USING ERRCODE = 'IK001', DETAIL = taken;
        END IF;

        -- The lock that the later INSERT needs, taken here under the one-second limit.
        LOCK TABLE idempotency_keys IN ROW EXCLUSIVE MODE;
        IF expired IS NOT NULL THEN
          BEGIN
            -- The table is ours to write, so any wait here is for the purge, and no sign of a fault.
            SET LOCAL lock_timeout = '4s';
            DELETE FROM idempotency_keys WHERE id = ANY (expired);
          EXCEPTION WHEN lock_not_available THEN
            RAISE 'an expired idempotency key is being purged' USING ERRCODE = 'IK002';
          END;
        END IF;
      END $$;

      -- Gives each key's record, even if it has expired.
      -- Only a claim waits for a locked table. Lookups that did too would take the whole pool.
      CREATE FUNCTION find_idempotency_keys(p_wanted json) RETURNS TABLE (
        index int, "requestHash" char(64), "statusCode" int, "responseHeaders" jsonb,
        "responseBody" jsonb, "remainingMs" float8
      ) LANGUAGE plpgsql SET lock_timeout = '5ms' AS $$
      BEGIN
        RETURN QUERY
        SELECT wanted.index, request_hash, status_code, response_headers, response_body,
          1000 * date_part('epoch', expires_at - clock_timestamp())
        FROM json_to_recordset(p_wanted)
          AS wanted (index int, "tenantId" uuid, owner uuid, method text, path text, key text), LATERAL (
            SELECT * FROM idempotency_keys
            WHERE (tenant_id, method, path, key) = (wanted."tenantId", wanted.method, wanted.path, wanted.key)
              AND (owner = wanted.owner OR owner = ${ANYBODY}) OFFSET 0) AS record;
      END $$;

      ALTER TABLE plans ADD key_digest uuid, ADD key_body_digest uuid, ADD key_expires_at timestamptz;

      -- So that a retry from before the upgrade is safe too, should it meet a broken key table.
      UPDATE plans p SET key_expires_at = k.expires_at, key_body_digest = left(k.request_hash, 32)::uuid,
        key_digest = left(encode(sha256(convert_to(concat_ws(' ', p.tenant_id,
          coalesce((SELECT id FROM people WHERE id = p.created_by), p.tenant_id),
          k.method, k.path, k.key), 'UTF8')), 'hex'), 32)::uuid
      FROM idempotency_keys k
      WHERE (k.method, k.path) = ('POST', '/api/plans') AND k.expires_at > now()
        AND (p.tenant_id, p.id) = (k.tenant_id, (k.response_body ->> 'planId')::uuid);

      CREATE UNIQUE INDEX plans_one_per_key ON plans (key_digest) WHERE key_digest IS NOT NULL;
    `);
  }

  // Where several people have used one key, the first one's record stays.
  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE plans DROP key_digest, DROP key_body_digest, DROP key_expires_at;
      DELETE FROM idempotency_keys later USING idempotency_keys k
      WHERE (later.tenant_id, later.method, later.path, later.key) = (k.tenant_id, k.method, k.path, k.key)
        AND (later.created_at, later.id) > (k.created_at, k.id);
      ALTER TABLE idempotency_keys
        DROP owner,
        ADD CONSTRAINT idempotency_keys_unique UNIQUE (tenant_id, method, path, key);
      DROP FUNCTION find_idempotency_keys, claim_idempotency_keys;
    `);
    await new KeyBatches().up(queryRunner);
  }
}
