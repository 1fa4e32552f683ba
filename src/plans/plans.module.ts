import { Module } from '@nestjs/common';
import { PlanCreator } from './create-plans.js';
import { PlansController } from './plans.controller.js';
import { PlansService } from './plans.service.js';

@Module({
  controllers: [PlansController],
  providers: [PlansService, PlanCreator],
  exports: [PlansService, PlanCreator],
})
export class PlansModule {}
