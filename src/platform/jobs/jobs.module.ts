import { Module } from '@nestjs/common';
import { ClockWatch } from './clock-watch.js';
import { JobRunner } from './job-runner.js';
import { TaskRegistry } from './task-registry.js';

@Module({ providers: [TaskRegistry, JobRunner, ClockWatch], exports: [TaskRegistry, ClockWatch] })
export class JobsModule {}
