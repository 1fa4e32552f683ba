// Only this file and the migration 005 know graphile-worker's private tables. The service does not.
export const ENGINE_VERSION = '0.17.3';

const TASKS = 'graphile_worker._private_tasks';

export const useUpTaskIds = (world) =>
  world.sql(`SELECT setval(pg_get_serial_sequence('${TASKS}', 'id'), 2147483647)`);

export const cyclingSequences = async (world) =>
  (
    await world.sql(`
      SELECT refobjid::regclass::text AS owner FROM pg_sequence JOIN pg_depend ON objid = seqrelid
      WHERE seqcycle AND refobjid::regclass::text ~ '^graphile_worker\\._private_' ORDER BY 1`)
  ).map(({ owner }) => owner.split('_private_')[1]);

/** The engine cannot look its tasks up until the result is called. */
export async function hideTasks(world) {
  await world.sql(`ALTER TABLE ${TASKS} RENAME TO away`);
  return () => world.sql('ALTER TABLE graphile_worker.away RENAME TO _private_tasks');
}

/** As if that long had passed for every job, and for every claim on a file or a connection. */
export const passSeconds = (world, seconds) => {
  const earlier = (...columns) =>
    columns.map((column) => `${column} = ${column} - interval '${seconds} s'`);
  return world.sql(`
    UPDATE bank_files SET ${earlier('sending_until')} WHERE sending_until IS NOT NULL;
    UPDATE bank_connections SET ${earlier('busy_until')};
    UPDATE graphile_worker._private_jobs SET ${earlier('run_at', 'locked_at')}`);
};
