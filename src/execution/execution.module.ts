import { Module } from '@nestjs/common';
import { FilesModule } from '../banking/files/files.module.js';
import { EventsModule } from '../events/events.module.js';
import { AuthModule } from '../identity/auth.module.js';
import { PlansModule } from '../plans/plans.module.js';
import { ExecutionRecorder } from './execution-recorder.js';
import { ExecutionController } from './execution.controller.js';
import { Executor } from './executor.js';
import { PlanAnnouncer } from './plan-announcer.js';
import { PlanProgress } from './plan-progress.js';
import { Simulator } from './simulator.js';
import { PlanSignals } from './stream/plan-signals.js';
import { PlanWatcher } from './stream/plan-watcher.js';
import { StatusStreamController } from './stream/status-stream.controller.js';

@Module({
  imports: [PlansModule, FilesModule, EventsModule, AuthModule],
  controllers: [ExecutionController, StatusStreamController],
  providers: [
    Executor,
    ExecutionRecorder,
    Simulator,
    PlanProgress,
    PlanAnnouncer,
    PlanSignals,
    PlanWatcher,
  ],
  exports: [PlanProgress, Simulator],
})
export class ExecutionModule {}
