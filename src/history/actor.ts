import { userInfo } from 'node:os';
import { ApiProperty } from '@nestjs/swagger';

const ACTOR_TYPES = ['person', 'key', 'cli', 'system'] as const;

/** Whoever does something, however they signed in. */
export class Actor {
  @ApiProperty({ type: String, enum: ACTOR_TYPES }) type!: (typeof ACTOR_TYPES)[number];
  @ApiProperty() id!: string;

  @ApiProperty({
    description: "A person's address, a key's last characters, or the user who ran a command.",
  })
  name!: string;
}

/** An actor, at work in a tenant. */
export interface Author {
  tenantId: string;
  actor: Actor;
  /** The person who owns the actor, if that is an API key with an owner. */
  ownerId?: string | null;
  /** The proposal on whose approval this is done. */
  proposalId?: string;
}

/** Who made a plan, a proposal or a beneficiary: an actor, and its owner. */
export interface Makers {
  createdBy: string;
  ownedBy: string | null;
}

export function madeBy({ actor, ownerId = null }: Author): Makers {
  return { createdBy: actor.id, ownedBy: ownerId };
}

/** A key and its owner count as one, whichever of them made the thing. */
export function isMakerOf(
  { createdBy, ownedBy }: Makers,
  ...ids: (string | null | undefined)[]
): boolean {
  return ids.some((id) => id && (id === createdBy || id === ownedBy));
}

export const SYSTEM_ACTOR: Actor = { type: 'system', id: 'system', name: 'CurrenciCombo' };

export function commandLineActor(): Actor {
  return { type: 'cli', id: 'cli', name: operatingSystemUser() };
}

function operatingSystemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no name.
    return `uid ${process.getuid?.()}`;
  }
}
