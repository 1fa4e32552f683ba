import { Module } from '@nestjs/common';
import { PaymentsModule } from '../../payments/payments.module.js';
import { JobsModule } from '../../platform/jobs/jobs.module.js';
import { BankFilesController } from './bank-files.controller.js';
import { FileActions } from './file-actions.js';
import { FileWriter } from './file-writer.js';
import { OverdueWatch } from './sending/overdue-watch.js';

@Module({
  imports: [PaymentsModule, JobsModule],
  controllers: [BankFilesController],
  providers: [FileWriter, FileActions, OverdueWatch],
  exports: [OverdueWatch, FileWriter, FileActions],
})
export class FilesModule {}
