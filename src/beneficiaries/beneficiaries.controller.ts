import { Controller, Delete, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Database } from '../platform/database/database.js';
import type { Queryable } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { Access } from '../platform/http/access.js';
import { Operation } from '../platform/http/operation.js';
import { type Page, toPage } from '../platform/http/paging.js';
import { PathParameter, Reply, ValidBody, ValidQuery } from '../platform/http/parameters.js';
import { Tx } from '../platform/writes/write.js';
import { WithinAccounts } from '../rights/route-rights.js';
import {
  AddBeneficiaryDto,
  BeneficiariesQuery,
  BeneficiaryNoteDto,
  DeleteBeneficiaryDto,
  RegisteredView,
  VerifyBeneficiaryDto,
  viewBeneficiaries,
} from './beneficiaries.dto.js';
import {
  addBeneficiaries,
  blockBeneficiary,
  deleteBeneficiary,
  findBeneficiary,
  pageOfBeneficiaries,
  verifyBeneficiary,
} from './beneficiaries.js';
import { Beneficiary } from './beneficiary.entity.js';
import { Register } from './register.js';

const BeneficiaryId = (): ParameterDecorator => PathParameter('beneficiaryId', 'beneficiary');

@ApiTags('Beneficiaries')
@Controller('api/beneficiaries')
@WithinAccounts()
export class BeneficiariesController {
  constructor(private readonly database: Database) {}

  @Post()
  @Access('plans')
  @Operation({
    summary: 'Add a beneficiary to the register',
    description: 'It starts unverified.',
    status: 201,
    answer: RegisteredView,
    errors: ['beneficiary_exists'],
  })
  async add(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(AddBeneficiaryDto) fields: AddBeneficiaryDto,
    @Reply() reply: FastifyReply,
  ): Promise<RegisteredView> {
    const [entry] = await addBeneficiaries(tx, caller, [fields]);
    if (!entry) {
      const held = (await Register.read(tx, caller.tenantId, [fields])).at(fields);
      const detail = `This account is in the register already${held?.status === 'blocked' ? ', and is blocked' : ''}.`;
      throw new Refusal('beneficiary_exists', detail, { beneficiaryId: held?.id });
    }
    reply.header('location', `/api/beneficiaries/${entry.id}`);
    return viewOne(tx, entry);
  }

  @Get()
  @Operation({ summary: 'List or search beneficiaries', answer: [RegisteredView] })
  async list(
    @CurrentCaller() { tenantId }: Caller,
    @ValidQuery(BeneficiariesQuery) query: BeneficiariesQuery,
  ): Promise<Page<RegisteredView>> {
    const db = this.database.for(tenantId);
    const entries = await pageOfBeneficiaries(db, tenantId, query);
    return toPage(entries, query, await viewBeneficiaries(db, entries));
  }

  @Get(':beneficiaryId')
  @Operation({ summary: 'Read a beneficiary', answer: RegisteredView })
  async read(
    @CurrentCaller() { tenantId }: Caller,
    @BeneficiaryId() id: string,
  ): Promise<RegisteredView> {
    const db = this.database.for(tenantId);
    return viewOne(db, await findBeneficiary(db, tenantId, id));
  }

  @Post(':beneficiaryId/verify')
  @Access('approve')
  @Operation({
    summary: "Record that a beneficiary's account was confirmed",
    description: 'It also ends a block.',
    answer: RegisteredView,
    errors: ['four_eyes_required', 'changed_meanwhile'],
  })
  async verify(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @BeneficiaryId() id: string,
    @ValidBody(VerifyBeneficiaryDto) fields: VerifyBeneficiaryDto,
  ): Promise<RegisteredView> {
    return viewOne(tx, await verifyBeneficiary(tx, caller, id, fields));
  }

  @Post(':beneficiaryId/block')
  @Access('plans', 'approve')
  @Operation({
    summary: 'Block a beneficiary',
    description: 'No plan can then pay its account. Payments that are queued already stay.',
    answer: RegisteredView,
  })
  async block(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @BeneficiaryId() id: string,
    @ValidBody(BeneficiaryNoteDto) { note }: BeneficiaryNoteDto,
  ): Promise<RegisteredView> {
    return viewOne(tx, await blockBeneficiary(tx, caller, id, note));
  }

  @Delete(':beneficiaryId')
  @Access('plans', 'approve')
  @Operation({
    summary: 'Delete a beneficiary',
    description: 'For a blocked one, `beneficiary_blocked` is a 409.',
    answer: RegisteredView,
    errors: ['beneficiary_blocked'],
  })
  async remove(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @BeneficiaryId() id: string,
    @ValidBody(DeleteBeneficiaryDto, { required: false }) { note }: DeleteBeneficiaryDto,
  ): Promise<RegisteredView> {
    return viewOne(tx, await deleteBeneficiary(tx, caller, id, note));
  }
}

async function viewOne(db: Queryable, entry: Beneficiary): Promise<RegisteredView> {
  return (await viewBeneficiaries(db, [entry]))(entry);
}
