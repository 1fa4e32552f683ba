import { Controller, Get, Header } from '@nestjs/common';
import { ApiProperty, ApiTags } from '@nestjs/swagger';
import { Database } from '../database/database.js';
import { statement } from '../database/statement.js';
import { Access } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Metrics } from '../observability/metrics.js';

// It locks no row, and yet a read-only server refuses it.
const PING = statement('SELECT FROM tenants WHERE false FOR KEY SHARE');

class HealthView {
  @ApiProperty({ example: 'ok' }) status!: string;
}

@ApiTags('Operations')
@Controller()
export class HealthController {
  constructor(
    private readonly database: Database,
    private readonly metrics: Metrics,
  ) {}

  @Get('health')
  @Access('public')
  @Operation({ summary: 'Check that the process is alive', answer: HealthView })
  health(): HealthView {
    return { status: 'ok' };
  }

  @Get('ready')
  @Access('public')
  @Operation({
    summary: 'Check that the database takes writes',
    answer: HealthView,
    errors: ['unavailable'],
  })
  async ready(): Promise<HealthView> {
    await this.database.query(PING);
    return { status: 'ok' };
  }

  @Get('metrics')
  @Access('public')
  @Header('content-type', 'text/plain; version=0.0.4; charset=utf-8')
  @Operation({
    summary: 'Read Prometheus metrics',
    content: { 'text/plain': { schema: { type: 'string' } } },
  })
  scrape(): Promise<string> {
    return this.metrics.registry.metrics();
  }
}
