import { Module } from '@nestjs/common';
import { EventsModule } from '../../events/events.module.js';
import { JobsModule } from '../../platform/jobs/jobs.module.js';
import { FilesModule } from '../files/files.module.js';
import { InboxModule } from '../inbox/inbox.module.js';
import { ConnectionGauges } from './connections/connection-status.js';
import { ConnectionsController } from './connections/connections.controller.js';
import { OutageWatch } from './connections/outage-watch.js';
import { Dispatcher } from './dispatcher.js';
import { GatewaySender } from './gateway/gateway-sender.js';
import { InboxPoller } from './sync/inbox-poller.js';
import { OutboxSender } from './sync/outbox-sender.js';
import { SyncRunner } from './sync/sync-runner.js';

@Module({
  imports: [FilesModule, InboxModule, JobsModule, EventsModule],
  controllers: [ConnectionsController],
  providers: [
    Dispatcher,
    GatewaySender,
    SyncRunner,
    OutboxSender,
    InboxPoller,
    ConnectionGauges,
    OutageWatch,
  ],
})
export class ChannelsModule {}
