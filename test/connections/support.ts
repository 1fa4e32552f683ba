import { test, vi } from 'vitest';
import { connectionsCommand } from '../../dist/src/cli/connections.command.js';
import { customerOf } from '../support/connections.ts';

/** Gives each test a `customer` of its own, so that those which mostly wait can run side by side. */
export const testWithCustomer = (it) =>
  test.extend({
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async customer({}, use) {
      const customer = await customerOf(it);
      await use(customer);
      await customer.disconnect();
    },
  });

/** Runs `connections ...args` without the cost of a process, one at a time. Gives what it printed. */
export async function connectionsCli({ databaseUrl }, ...args) {
  const command = connectionsCommand();
  for (const each of command.commands) each.exitOverride().configureOutput({ writeErr() {} });
  vi.stubEnv('DATABASE_URL', databaseUrl);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  try {
    await command.parseAsync(args, { from: 'user' });
    return log.mock.calls.join('\n');
  } finally {
    log.mockRestore();
    vi.unstubAllEnvs();
  }
}

export const cliOf =
  ({ world }, { tenant }) =>
  (verb, ...args) =>
    connectionsCli(world, verb, 'house', '--tenant', tenant, ...args);
