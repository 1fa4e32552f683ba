import 'reflect-metadata';
import { openInstallation, withConnection } from './src/cli/installation.js';
import { requireNoTenant } from './src/cli/schema.js';
import { maintenanceDataSource } from './src/platform/database/data-source.js';

// For TypeORM's CLI. It works on DATABASE_URL, or else on the sandbox's database.
const { settings, sandbox } = await openInstallation('create');
// That CLI ends with process.exit(), so only synchronous clean-up can run.
if (sandbox?.wasStartedHere) process.on('exit', () => sandbox.stop('fast'));

if (process.argv.includes('migration:revert'))
  await withConnection(await maintenanceDataSource(settings), requireNoTenant);

export default await maintenanceDataSource(settings);
