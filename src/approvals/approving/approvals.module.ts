import { Module } from '@nestjs/common';
import { EventsModule } from '../../events/events.module.js';
import { ExecutionModule } from '../../execution/execution.module.js';
import { PlansModule } from '../../plans/plans.module.js';
import { ApprovalsController } from './approvals.controller.js';
import { ApprovalsService } from './approvals.service.js';

@Module({
  imports: [PlansModule, ExecutionModule, EventsModule],
  controllers: [ApprovalsController],
  providers: [ApprovalsService],
})
export class ApprovalsModule {}
