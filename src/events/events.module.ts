import { Module } from '@nestjs/common';
import { EventFeed } from './event-feed.js';
import { EventLog } from './event-log.js';
import { EventsController } from './events.controller.js';

@Module({ controllers: [EventsController], providers: [EventLog, EventFeed], exports: [EventLog] })
export class EventsModule {}
