import { Module } from '@nestjs/common';
import { ReconciliationModule } from '../banking/reconciliation/reconciliation.module.js';
import { JournalController } from './journal.controller.js';
import { Periods } from './periods.js';

@Module({ imports: [ReconciliationModule], controllers: [JournalController], providers: [Periods] })
export class JournalModule {}
