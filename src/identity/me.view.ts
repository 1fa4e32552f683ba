import { ApiProperty } from '@nestjs/swagger';
import { Actor } from '../history/actor.js';
import type { Queryable } from '../platform/database/statement.js';
import { isOnHold } from '../platform/hold/hold.js';
import { SCOPES, type Scope } from '../platform/http/access.js';
import type { Caller } from './caller.js';
import { PERSON_ROLES, type PersonRole } from './people/roles.js';
import { mostApprovals, readControls } from './tenants.js';

class ControlsView {
  @ApiProperty({
    description: 'How many people must approve every plan. The policy may ask for more.',
  })
  approvals!: number;
  @ApiProperty({ description: "Whether a plan's maker is kept from executing it." })
  fourEyes!: boolean;
  @ApiProperty() maxLtv!: string;
  @ApiProperty({
    description: 'Whether sensitive changes become proposals, for somebody else to approve.',
  })
  secondPerson!: boolean;
}

export class MeView {
  @ApiProperty() tenant!: string;
  @ApiProperty({ type: Actor }) actor!: Actor;
  @ApiProperty({ type: String, enum: SCOPES, isArray: true }) scopes!: Scope[];

  @ApiProperty({
    type: String,
    enum: PERSON_ROLES,
    isArray: true,
    description: 'An API key has none.',
  })
  roles!: PersonRole[];

  @ApiProperty({
    type: [String],
    nullable: true,
    description: 'The ledger accounts that a person is limited to. Null for all.',
  })
  accounts!: string[] | null;
  @ApiProperty({ type: ControlsView }) controls!: ControlsView;

  @ApiProperty({
    description: 'Whether nothing is paid or sent, as after a restore from a backup.',
  })
  onHold!: boolean;
}

export async function viewMe(db: Queryable, caller: Caller): Promise<MeView> {
  const { tenantId, tenantName: tenant, actor, scopes, accounts, roles = [] } = caller;
  const [controls, onHold] = await Promise.all([readControls(db, tenantId), isOnHold(db)]);
  const { approvals, fourEyes, maxLtv } = controls;
  const secondPerson = mostApprovals(controls) > 0;
  return {
    tenant,
    actor,
    scopes,
    roles,
    accounts,
    controls: { approvals, fourEyes, maxLtv, secondPerson },
    onHold,
  };
}
