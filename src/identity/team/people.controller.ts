import {
  Controller,
  Delete,
  Get,
  Headers,
  Module,
  Patch,
  Post,
  StreamableFile,
} from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { MayBeProposed, Proposals, type Submit } from '../../approvals/proposals/proposals.js';
import { ProposedView } from '../../approvals/proposals/proposals.views.js';
import { Database } from '../../platform/database/database.js';
import { newId } from '../../platform/database/ids.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { ForPeople } from '../../platform/http/access.js';
import { CSV_CONTENT, wantsCsv } from '../../platform/http/csv.js';
import { Operation } from '../../platform/http/operation.js';
import { AFTER_EVERY_ID, type Page, PageQuery, toPage } from '../../platform/http/paging.js';
import {
  EmptyBody,
  PathParameter,
  Reply,
  ValidBody,
  ValidQuery,
} from '../../platform/http/parameters.js';
import { Tx } from '../../platform/writes/write.js';
import { exportCsv } from '../../rights/csv-export.js';
import { type Caller, CurrentCaller } from '../caller.js';
import { MEMBERS, type Member } from '../people/members.js';
import {
  AddPersonDto,
  ChangePersonDto,
  PeopleQuery,
  PersonView,
  viewPeople,
} from './people.dto.js';
import { type NewPerson, type PersonChange, Team, findPerson, viewOne } from './team.js';

const PersonId = (): ParameterDecorator => PathParameter('personId', 'person');
const PAGE = statement<Member>(
  `${MEMBERS} AND p.tenant_id = $1 AND p.id < $2 ORDER BY p.id DESC LIMIT $3`,
);

@ApiTags('People')
@Controller('api/people')
export class PeopleController {
  private readonly submitNew: Submit<NewPerson, PersonView>;
  private readonly submitChange: Submit<PersonChange, PersonView>;

  constructor(
    private readonly database: Database,
    private readonly team: Team,
    proposals: Proposals,
  ) {
    this.submitNew = proposals.register(team.adding);
    this.submitChange = proposals.register(team.changing);
  }

  @Get()
  @ApiHeader({ name: 'accept', required: false })
  @Operation({
    summary: 'List people',
    description: 'With `Accept: text/csv`, all of them come as one file.',
    answer: [PersonView],
    content: CSV_CONTENT,
  })
  list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(PeopleQuery) query: PeopleQuery,
    @Headers('accept') accept: string = '',
  ): Promise<Page<PersonView> | StreamableFile> {
    const db = this.database.for(caller.tenantId);
    async function readPage(paging: PageQuery): Promise<Page<PersonView>> {
      const people = await db.query(PAGE, [
        caller.tenantId,
        paging.cursor ?? AFTER_EVERY_ID,
        paging.limit + 1,
      ]);
      return toPage(people, paging, await viewPeople(db, caller.tenantId, people));
    }
    if (!wantsCsv(accept)) return readPage(query);
    return exportCsv(db, caller, {
      name: 'people',
      bom: query.bom,
      columns: ['personId', 'email', 'roles', 'groups', 'accounts', 'lastSignedInAt', 'createdAt'],
      readPage,
      rowOf: (person) => ({
        ...person,
        roles: person.roles.join(' '),
        groups: person.groups.join(' '),
        accounts: person.accounts?.join(' '),
      }),
    });
  }

  @Get(':personId')
  @Operation({ summary: 'Read a person', answer: PersonView })
  async read(@CurrentCaller() { tenantId }: Caller, @PersonId() id: string): Promise<PersonView> {
    const db = this.database.for(tenantId);
    return viewOne(db, await findPerson(db, tenantId, id));
  }

  @Post()
  @ForPeople('admin')
  @MayBeProposed()
  @Operation({
    summary: 'Add a person',
    description: 'Only a person can. With mail, they are invited.',
    status: 201,
    answer: PersonView,
    errors: ['person_exists', 'unknown_account'],
  })
  async add(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @ValidBody(AddPersonDto) fields: AddPersonDto,
    @Reply() reply: FastifyReply,
  ): Promise<PersonView | ProposedView> {
    const answer = await this.submitNew(tx, caller, reply, { ...fields, personId: newId() });
    if ('personId' in answer) reply.header('location', `/api/people/${answer.personId}`);
    return answer;
  }

  @Patch(':personId')
  @ForPeople('admin')
  @MayBeProposed()
  @Operation({
    summary: "Change a person's roles, groups or accounts",
    description: 'Only a person can.',
    answer: PersonView,
    errors: ['changed_meanwhile', 'last_of_role', 'unknown_account'],
  })
  change(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PersonId() personId: string,
    @ValidBody(ChangePersonDto) changes: ChangePersonDto,
    @Reply() reply: FastifyReply,
  ): Promise<PersonView | ProposedView> {
    return this.submitChange(tx, caller, reply, { ...changes, personId });
  }

  @Delete(':personId')
  @ForPeople('admin')
  @Operation({
    summary: 'Remove a person',
    description:
      'Only a person can. It ends their sessions, links, approvals and proposals at once.',
    status: 204,
    errors: ['last_of_role'],
  })
  async remove(
    @Tx() tx: Transaction,
    @CurrentCaller() caller: Caller,
    @PersonId() id: string,
    @EmptyBody() _body: object,
  ): Promise<object> {
    await this.team.remove(tx, caller, id);
    return {};
  }
}

@Module({ controllers: [PeopleController], providers: [Team] })
export class TeamModule {}
