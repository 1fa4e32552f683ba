import { type DataSource, MigrationExecutor } from 'typeorm';

// Two-number advisory locks never collide with the one-number locks on idempotency keys.
const MIGRATION_LOCK = '1, 0';

export interface MigrationState {
  name: string;
  /** `unknown` if a newer release applied it. */
  state: 'applied' | 'pending' | 'unknown';
}

/** TypeORM's runner takes no lock, so this makes machines that migrate at once take turns. */
export async function withMigrationLock<Result>(
  dataSource: DataSource,
  work: () => Promise<Result>,
): Promise<Result> {
  const runner = dataSource.createQueryRunner();
  try {
    await runner.query(`SELECT pg_advisory_lock(${MIGRATION_LOCK})`);
    return await work();
  } finally {
    await runner.query(`SELECT pg_advisory_unlock(${MIGRATION_LOCK})`).catch(() => undefined);
    await runner.release();
  }
}

/** Every migration of this release, oldest first, and then any that it does not know. It writes nothing. */
export async function migrationStates(dataSource: DataSource): Promise<MigrationState[]> {
  return statesOf(dataSource, await new MigrationExecutor(dataSource).getExecutedMigrations());
}

export function statesOf(
  { migrations }: DataSource,
  executed: { name: string }[],
): MigrationState[] {
  const known = migrations.map((migration) => migration.name ?? migration.constructor.name);
  const applied = executed.map(({ name }) => name);
  return [
    ...known.map((name): MigrationState => ({
      name,
      state: applied.includes(name) ? 'applied' : 'pending',
    })),
    ...applied
      .filter((name) => !known.includes(name))
      .sort()
      .map((name): MigrationState => ({ name, state: 'unknown' })),
  ];
}

/** Why this release cannot work on the database, if it cannot. */
export function schemaFault(states: MigrationState[]): string | undefined {
  const unknown = states.find(({ state }) => state === 'unknown');
  if (unknown)
    return `A newer release has migrated the database, with ${unknown.name}. Install that release.`;
  const pending = states.filter(({ state }) => state === 'pending').length;
  if (pending > 0)
    return `The database has ${pending} pending migration(s). Run: currencicombo migrate`;
  return undefined;
}
