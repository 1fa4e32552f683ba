import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { PolicyDto } from '../approvals/policy.dto.js';
import { setPolicy } from '../approvals/set-policy.js';
import { commandLineActor } from '../history/actor.js';
import { savePerson } from '../identity/people/people.js';
import type { PersonRole } from '../identity/people/roles.js';
import { createSignInLink, signInUrl } from '../identity/sessions/sign-in-links.js';
import { type TenantControls, ensureTenant, setControls } from '../identity/tenants.js';
import { createStartingAccounts } from '../ledger/accounts/accounts.js';
import { OperatorError } from '../platform/config/operator-error.js';
import { readSettings } from '../platform/config/settings.js';
import { publicUrlOf } from '../platform/config/sign-in-settings.js';
import { parseJson } from '../platform/validation/json.js';
import { readDto } from '../platform/validation/read-dto.js';
import { approvalCount, emailAddress, onOrOff, share, tenantName } from './arguments.js';
import { withDatabase } from './installation.js';
import { operatorIn } from './operator.js';

export function tenantsCommand(): Command {
  const tenants = new Command('tenants').description('manage tenants');
  tenants
    .command('create')
    .description('make a tenant with two people and one approval required, and print their links')
    .argument('<name>', 'the tenant', tenantName)
    .requiredOption(
      '--admin <address>',
      'who sets it up, prepares plans and reconciles',
      emailAddress,
    )
    .requiredOption('--approver <address>', 'who approves what the admin does', emailAddress)
    .action(create);
  tenants
    .command('set')
    .description('set the controls that no API key can loosen, and show them')
    .argument('<name>', 'the tenant', tenantName)
    .option('--four-eyes <on|off>', 'refuse execution by whoever created the plan', onOrOff)
    .option('--approvals <count>', 'how many people must approve a plan', approvalCount)
    .option('--max-ltv <share>', 'the most an account may owe, as a share of its collateral', share)
    .option('--policy <file>', 'a JSON file of the rules on who must approve', policyFile)
    .action(set);
  return tenants;
}

function create(
  name: string,
  { admin, approver }: { admin: string; approver: string },
): Promise<void> {
  if (admin === approver)
    throw new OperatorError(
      'The admin and the approver must be two people, since nobody approves their own work.',
    );
  const team: [string, PersonRole[]][] = [
    [admin, ['preparer', 'accountant', 'admin']],
    [approver, ['approver']],
  ];
  return withDatabase(async (database) => {
    const links = await database.transaction(async (tx) => {
      const actor = commandLineActor();
      const { tenantId, isNew } = await ensureTenant(tx, name, actor);
      if (!isNew)
        throw new OperatorError(
          `The tenant "${name}" exists already. "currencicombo people link" prints a new link for one of its people.`,
        );
      const operator = { tenantId, tenantName: name, actor };
      await createStartingAccounts(tx, tenantId);
      await setControls(tx, operator, { approvals: 1 });
      const lines = [];
      for (const [email, roles] of team) {
        const token = createSignInLink(
          tx,
          operator,
          await savePerson(tx, operator, email, { roles }),
        );
        lines.push(
          `${email} (${roles.join(', ')})\n${signInUrl(publicUrlOf(readSettings(process.env)), token)}`,
        );
      }
      return lines;
    });
    console.log(
      [
        `Made ${name}, where each plan needs one approval. Each link works once, and for 15 minutes.`,
        ...links,
      ].join('\n\n'),
    );
  }, 'create');
}

function policyFile(path: string): PolicyDto {
  try {
    return readDto(PolicyDto, parseJson(readFileSync(path)));
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message.replace(/^The body/, 'The file'));
  }
}

function set(
  name: string,
  { policy, ...changes }: Partial<TenantControls> & { policy?: PolicyDto },
): Promise<void> {
  return withDatabase(async (database) => {
    const tenant = await database.transaction(async (tx) => {
      const operator = await operatorIn(tx, name);
      if (policy) await setPolicy(tx, operator, policy);
      return setControls(tx, operator, changes);
    });
    const shown = [`four-eyes ${tenant.fourEyes ? 'on' : 'off'}`, `max LTV ${tenant.maxLtv}`];
    if (tenant.approvals > 0 || changes.approvals === 0)
      shown.push(`approvals ${tenant.approvals}`);
    if (tenant.rules.length > 0 || policy) shown.push(`policy rules ${tenant.rules.length}`);
    console.log(`${name}: ${shown.join(', ')}`);
  });
}
