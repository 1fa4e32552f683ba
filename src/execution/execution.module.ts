import { Module } from '@nestjs/common';
import { PaymentsModule } from '../payments/payments.module.js';
import { PlansModule } from '../plans/plans.module.js';
import { ExecutionController } from './execution.controller.js';
import { ExecutionService } from './execution.service.js';
import { PlanProgress } from './plan-progress.js';

@Module({
  imports: [PlansModule, PaymentsModule],
  controllers: [ExecutionController],
  providers: [ExecutionService, PlanProgress],
})
export class ExecutionModule {}
