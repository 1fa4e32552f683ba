import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { PolicyDto } from '../approvals/policy.dto.js';
import { setPolicy } from '../approvals/set-policy.js';
import { type TenantControls, setControls } from '../identity/tenants.js';
import { parseJson } from '../platform/validation/json.js';
import { readDto } from '../platform/validation/read-dto.js';
import { approvalCount, onOrOff, share, tenantName } from './arguments.js';
import { withDatabase } from './installation.js';
import { operatorIn } from './operator.js';

export function tenantsCommand(): Command {
  const tenants = new Command('tenants').description('manage tenants');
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
