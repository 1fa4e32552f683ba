import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Connection } from '../../banking/channels/connections/connection.entity.js';
import { attach, createConnection } from '../../banking/channels/connections/connections.js';
import { type Author, SYSTEM_ACTOR } from '../../history/actor.js';
import type { Settings } from '../../platform/config/settings.js';
import { publicUrlOf } from '../../platform/config/sign-in-settings.js';
import type { Database } from '../../platform/database/database.js';
import { SANDBOX_TENANT } from '../sample-data.js';
import {
  CONTROLLED_DOMAIN,
  CONTROLLED_TENANT,
  addControlledSamples,
  addControlledTenant,
} from './controlled-tenant.js';
import { addSampleGroup } from './sample-group.js';
import { addLimitedClerk, addSamplePeople, sampleLinks } from './sample-people.js';
import { SampleStaff } from './sample-staff.js';

const CONNECTION_NAME = 'sample-bank';

/** The file is there from a sandbox's first start until its sample group is whole. It holds the day. */
const unfinishedFile = (dataDir: string): string => join(dataDir, 'samples-unfinished');

/** Only a new sandbox gets the group: one that is in use keeps its books as they are. */
export function orderSampleGroup(dataDir: string): void {
  writeFileSync(unfinishedFile(dataDir), new Date().toISOString().slice(0, 10));
}

/** What gives the console something to show: people, a group of companies, and a second tenant with controls. */
export class ConsoleSamples {
  private readonly author: Author;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    tenantId: string,
  ) {
    this.author = { tenantId, actor: SYSTEM_ACTOR };
  }

  addPeople(): Promise<void> {
    return this.database.transaction((tx) => addSamplePeople(tx, this.author));
  }

  async addGroupIfOrdered(app: INestApplicationContext): Promise<void> {
    const file = unfinishedFile(this.settings.dataDir);
    if (!existsSync(file)) return;

    const server = app.get(HttpAdapterHost).httpAdapter.getInstance<FastifyInstance>();
    const { origin } = new URL(publicUrlOf(this.settings));
    const [staff, controlled] = [
      new SampleStaff(server, origin),
      new SampleStaff(server, origin, CONTROLLED_DOMAIN),
    ];
    await staff.signIn(await this.links(SANDBOX_TENANT, this.settings.port));
    const today = readFileSync(file, 'utf8');
    try {
      await addSampleGroup({ staff, today, connect: (id) => this.connect(id) });
      await this.database.transaction((tx) => addLimitedClerk(tx, this.author));
      await this.database.transaction(addControlledTenant);
      await controlled.signIn(await this.links(CONTROLLED_TENANT, this.settings.port));
      await addControlledSamples(controlled);
    } catch (error) {
      // Someone has changed what the samples rest on. The sandbox is of use without them.
      server.log.warn({ err: error }, 'The sample group was left unfinished');
    }
    rmSync(file);
  }

  /** A new sign-in link for each sample person, by address. */
  links(tenantName: string, port: number): Promise<Map<string, string>> {
    const url = publicUrlOf({ ...this.settings, port });
    return this.database.transaction((tx) => sampleLinks(tx, tenantName, url));
  }

  private connect(bankAccountId: string): Promise<void> {
    const folder = join(this.settings.dataDir, 'sftp');
    const read = (name: string): string => readFileSync(join(folder, name), 'utf8').trim();
    const { tenantId } = this.author;
    const edit = { ...this.author, name: CONNECTION_NAME };
    return this.database.transaction(async (tx) => {
      const [made] = await tx.find(Connection, { where: { tenantId, name: CONNECTION_NAME } });
      if (made) return;
      await createConnection(tx, edit, {
        host: '127.0.0.1',
        port: Number(read('port')),
        hostKey: read('host-key'),
        username: 'sandbox',
        keyFile: join(folder, 'key'),
        outbox: '/outbox',
        inbox: '/inbox',
        staging: null,
        bankPgpKeyFile: null,
        ownPgpKeyFile: null,
        pollSeconds: 60,
        daysAhead: 2,
      });
      await attach(tx, edit, bankAccountId);
    });
  }
}
