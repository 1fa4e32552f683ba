import { Module } from '@nestjs/common';
import { EventsModule } from '../../events/events.module.js';
import { ExecutionModule } from '../../execution/execution.module.js';
import { PlansModule } from '../../plans/plans.module.js';
import { JobsModule } from '../../platform/jobs/jobs.module.js';
import { ApprovalQueue } from './approval-queue.js';
import { ApprovalsController } from './approvals.controller.js';
import { ApprovalsService } from './approvals.service.js';
import { DraftAnnouncer } from './draft-announcer.js';
import { PolicyController } from './policy.controller.js';
import { WarningWatch } from './warning-watch.js';

@Module({
  imports: [PlansModule, ExecutionModule, EventsModule, JobsModule],
  controllers: [ApprovalsController, PolicyController],
  providers: [ApprovalsService, ApprovalQueue, DraftAnnouncer, WarningWatch],
  exports: [ApprovalQueue],
})
export class ApprovalsModule {}
