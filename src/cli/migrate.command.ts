import { Command } from 'commander';
import type { DataSource } from 'typeorm';
import type { Settings } from '../platform/config/settings.js';
import { maintenanceDataSource } from '../platform/database/data-source.js';
import { migrationStates } from '../platform/database/migrations.js';
import { choiceOf } from './arguments.js';
import { withConnection, withInstallation } from './installation.js';
import { migrateDown, migrateUp, requireNoTenant } from './schema.js';

interface Options {
  settings: Settings;
  dropData?: true;
}

const ACTIONS = {
  async up(dataSource: DataSource, { settings }: Options): Promise<void> {
    for (const name of await migrateUp(dataSource, settings)) console.log(`Applied ${name}`);
    console.log('The database is up to date.');
  },
  async down(dataSource: DataSource, { dropData }: Options): Promise<void> {
    if (!dropData) await requireNoTenant(dataSource);
    const name = await migrateDown(dataSource);
    console.log(name ? `Reverted ${name}` : 'There is nothing to revert.');
  },
  async status(dataSource: DataSource): Promise<void> {
    for (const { name, state } of await migrationStates(dataSource)) {
      console.log(`${state}\t${name}`);
      if (state !== 'applied') process.exitCode = 1;
    }
  },
};

export function migrateCommand(): Command {
  return new Command('migrate')
    .description(
      'apply pending migrations, revert the last one, or list them; status exits 1 unless all are applied',
    )
    .argument('[action]', 'up, down or status', choiceOf(['up', 'down', 'status']), 'up')
    .option('--drop-data', 'let "down" revert a database that has a tenant')
    .action((action: keyof typeof ACTIONS, { dropData }: Pick<Options, 'dropData'>) =>
      withInstallation(
        async ({ settings }) =>
          withConnection(await maintenanceDataSource(settings), (dataSource) =>
            ACTIONS[action](dataSource, { settings, dropData }),
          ),
        'create',
      ),
    );
}
