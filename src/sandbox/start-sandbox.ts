import { join } from 'node:path';
import type { Core } from '../platform/core.module.js';
import { Database } from '../platform/database/database.js';
import { type Role, type Service, startService } from '../service.js';
import { deliverLateReturns } from './late-returns.js';
import { SANDBOX_TENANT, seedSandbox } from './sample-data.js';
import { ConsoleSamples, orderSampleGroup } from './samples/console-samples.js';
import { CONTROLLED_TENANT } from './samples/controlled-tenant.js';
import { SandboxSftp } from './sftp/sandbox-sftp.js';
import { SimulatedBank } from './simulated-bank.js';
import { deliverStatements } from './simulated-statements.js';
import { welcomeText } from './welcome.js';

/** The service, with sample data and, unless BANK_URL names another, the simulated bank. */
export async function startSandbox(core: Core, role: Role): Promise<Service> {
  const keyFile = join(core.settings.dataDir, 'api-key');
  const database = new Database(core.dataSource, core.settings);
  const tenantId = await seedSandbox(database, keyFile, () => {
    // Sample drafts must never be a click away from a real bank.
    if (role === 'all' && !core.settings.bank) orderSampleGroup(core.settings.dataDir);
  });
  const samples = new ConsoleSamples(database, core.settings, tenantId);
  await samples.addPeople();

  const bank = new SimulatedBank();
  const gateway = core.settings.bank ?? {
    url: await bank.start(),
    token: bank.token,
    tenant: SANDBOX_TENANT,
  };
  const settings = { ...core.settings, bank: gateway };
  const sftp = new SandboxSftp(join(settings.dataDir, 'sftp'), (file) => bank.take(file));
  if (role !== 'api') await sftp.start();
  const service = await startService({ ...core, settings }, role, async (app) => {
    deliverLateReturns(app, bank, tenantId);
    deliverStatements(app, bank, tenantId);
    if (role === 'all') await samples.addGroupIfOrdered(app);
  });
  if (service.url) {
    const port = settings.port || Number(new URL(service.url).port);
    const links = {
      sandbox: await samples.links(SANDBOX_TENANT, port),
      controlled: await samples.links(CONTROLLED_TENANT, port),
    };
    process.stdout.write(welcomeText(service.url, keyFile, links, settings.mail));
  }
  return {
    url: service.url,
    stop: () => service.stop().finally(() => [bank, sftp].forEach((server) => server.stop())),
  };
}
