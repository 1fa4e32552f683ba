import type { DataSource } from 'typeorm';

// A small table is quick under any plan, and statistics taken that early mislead once it grows.
const SMALL_TABLE_BYTES = 32_768;

const TABLES_WITHOUT_STATISTICS = `
  SELECT c.oid::regclass::text AS name FROM pg_class c
  WHERE c.relkind = 'r' AND c.relnamespace = current_schema()::regnamespace AND NOT pg_is_in_recovery()
    AND pg_relation_size(c.oid) > ${SMALL_TABLE_BYTES}
    AND NOT EXISTS (SELECT FROM pg_stats WHERE (schemaname, tablename) = (current_schema(), c.relname))`;

/**
 * A restore or `pg_upgrade` leaves the planner with no statistics until autovacuum comes round. A join
 * over whole tables that is planned meanwhile takes quadratic time, and is never planned again.
 */
export async function gatherMissingStatistics(dataSource: DataSource): Promise<void> {
  for (const { name } of await dataSource.query<{ name: string }[]>(TABLES_WITHOUT_STATISTICS))
    await dataSource.query(`ANALYZE ${name}`);
}
