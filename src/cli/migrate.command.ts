import { Command } from 'commander';
import type { DataSource } from 'typeorm';
import { maintenanceDataSource } from '../platform/database/data-source.js';
import { migrationStates } from '../platform/database/migrations.js';
import { choiceOf } from './arguments.js';
import { withConnection, withInstallation } from './installation.js';
import { migrateDown, migrateUp } from './schema.js';

const ACTIONS = {
  async up(dataSource: DataSource, databaseUrl: string): Promise<void> {
    for (const name of await migrateUp(dataSource, databaseUrl)) console.log(`Applied ${name}`);
    console.log('The database is up to date.');
  },
  async down(dataSource: DataSource): Promise<void> {
    const name = await migrateDown(dataSource);
    console.log(name ? `Reverted ${name}` : 'There is nothing to revert.');
  },
  async status(dataSource: DataSource): Promise<void> {
    for (const { name, applied } of await migrationStates(dataSource)) {
      console.log(`${applied ? 'applied' : 'pending'}\t${name}`);
    }
  },
};

export function migrateCommand(): Command {
  return new Command('migrate')
    .description('apply pending migrations, revert the last one, or list them')
    .argument('[action]', 'up, down or status', choiceOf(['up', 'down', 'status']), 'up')
    .action((action: keyof typeof ACTIONS) =>
      withInstallation(
        async ({ settings }) =>
          withConnection(await maintenanceDataSource(settings), (dataSource) =>
            ACTIONS[action](dataSource, settings.databaseUrl),
          ),
        'create',
      ),
    );
}
