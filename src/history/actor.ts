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
