import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Database } from '../platform/database/database.js';
import { Operation } from '../platform/http/operation.js';
import { WithinAccounts } from '../rights/route-rights.js';
import { type Caller, CurrentCaller } from './caller.js';
import { MeView, viewMe } from './me.view.js';

@ApiTags('People')
@Controller('api/me')
@WithinAccounts()
export class MeController {
  constructor(private readonly database: Database) {}

  @Get()
  @Operation({ summary: 'Read who is calling, and what they may do', answer: MeView })
  read(@CurrentCaller() caller: Caller): Promise<MeView> {
    return viewMe(this.database.for(caller.tenantId), caller);
  }
}
