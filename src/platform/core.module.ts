import { type DynamicModule, Module } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Settings } from './config/settings.js';
import { Database } from './database/database.js';
import { SchemaWatch } from './database/schema-watch.js';
import { LOGGER, type Logger } from './observability/logger.js';
import { Metrics } from './observability/metrics.js';

export interface Core {
  settings: Settings;
  logger: Logger;
  dataSource: DataSource;
}

/** What every module may inject. The caller opens the data source and closes it last. */
@Module({})
export class CoreModule {
  static of({ settings, logger, dataSource }: Core): DynamicModule {
    return {
      module: CoreModule,
      global: true,
      providers: [
        { provide: Settings, useValue: settings },
        { provide: LOGGER, useValue: logger },
        { provide: DataSource, useValue: dataSource },
        Database,
        SchemaWatch,
        Metrics,
      ],
      exports: [Settings, LOGGER, Database, SchemaWatch, Metrics],
    };
  }
}
