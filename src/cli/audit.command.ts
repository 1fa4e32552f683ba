import { Command } from 'commander';
import { audit } from '../audit/audit.js';
import { maintenanceDataSource } from '../platform/database/data-source.js';
import { ensureSchema, withConnection, withInstallation } from './installation.js';

export function auditCommand(): Command {
  return new Command('audit')
    .description('recompute the books from their entries; exits 1 if anything differs')
    .action(() =>
      withInstallation(async (installation) => {
        await ensureSchema(installation);
        const dataSource = await maintenanceDataSource(installation.settings);
        for (const { rule, differences } of await withConnection(dataSource, audit)) {
          console.log(`${differences.length === 0 ? 'ok    ' : 'FAILED'}  ${rule}`);
          for (const difference of differences) console.log(`        ${difference}`);
          if (differences.length > 0) process.exitCode = 1;
        }
      }, 'refuse'),
    );
}
