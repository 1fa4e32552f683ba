import { join } from 'node:path';
import { findPostgresPrograms } from '../../dist/src/sandbox/postgres-programs.js';
import { scratchFolder, withParts } from '../support/cluster.ts';
import { runToEnd } from '../support/processes.ts';

/** Their names are also their sessions' `application_name`. */
export const BACKUP_PROGRAMS = ['pg_dump', 'dropdb', 'createdb', 'pg_restore'];

async function run(program, ...args) {
  const { code, stderr } = await runToEnd(join(findPostgresPrograms(), program), args);
  if (code !== 0) throw new Error(`${program} ended with ${code}: ${stderr}`);
}

/** Dumps the run's own database. `restore` puts an empty one in its place, and fills that. */
export async function backUp({ world, database }) {
  const folder = scratchFolder();
  world.onClose(folder.remove);
  const [{ url }, file] = [database.primary, join(folder.path, 'backup.dump')];
  await run('pg_dump', '--format=custom', `--file=${file}`, url);
  return {
    async restore() {
      const name = new URL(url).pathname.slice(1);
      const fromOutside = `--maintenance-db=${withParts(url, { pathname: '/template1' })}`;
      await run('dropdb', fromOutside, '--force', name);
      await run('createdb', fromOutside, '--template=template0', name);
      await run('pg_restore', '--no-owner', '--exit-on-error', `--dbname=${url}`, file);
      folder.remove();
    },
  };
}
