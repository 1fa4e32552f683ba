import { Command } from 'commander';
import { DatabaseError } from 'pg';
import { OperatorError } from '../platform/config/operator-error.js';
import { PACKAGE } from '../platform/config/package-info.js';
import { unwrapped } from '../platform/database/database-errors.js';
import { Refusal } from '../platform/errors/refusal.js';
import { auditCommand } from './audit.command.js';
import { connectionsCommand } from './connections.command.js';
import { holdCommand, resumeCommand } from './hold.command.js';
import { keysCommand } from './keys.command.js';
import { migrateCommand } from './migrate.command.js';
import { peopleCommand } from './people.command.js';
import { serveCommand } from './serve.command.js';
import { tenantsCommand } from './tenants.command.js';

export async function runCli(argv: string[]): Promise<void> {
  const program = new Command('currencicombo')
    .description(PACKAGE.description)
    .version(PACKAGE.version);
  for (const command of [
    serveCommand,
    migrateCommand,
    keysCommand,
    peopleCommand,
    tenantsCommand,
    connectionsCommand,
    holdCommand,
    resumeCommand,
    auditCommand,
  ]) {
    program.addCommand(command());
  }
  try {
    await program.parseAsync(argv);
  } catch (error) {
    console.error(describe(unwrapped(error)));
    process.exitCode = 1;
  }
}

/** Only a fault in this program earns a stack trace. */
function describe(error: unknown): unknown {
  if (error instanceof Refusal && error.cause instanceof Error) {
    return `error: The database is unavailable: ${error.cause.message}`;
  }
  if (error instanceof DatabaseError) return `error: PostgreSQL refused: ${error.message}`;
  return error instanceof OperatorError || error instanceof Refusal
    ? `error: ${error.message}`
    : error;
}
