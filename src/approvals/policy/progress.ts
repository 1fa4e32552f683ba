import { ApiProperty } from '@nestjs/swagger';
import { Actor } from '../../history/actor.js';
import type { Need } from './need.js';

export interface Approver {
  actor: Actor;
  groups: string[];
}

/** How far the approvals that count go to meet a need. */
export class ProgressView {
  @ApiProperty({ description: 'How many people must approve.' }) required!: number;
  @ApiProperty({ description: 'The fewest further approvals that would do.' }) missing!: number;
  @ApiProperty({ type: [String], description: 'The groups of which somebody must still approve.' })
  missingGroups!: string[];
  @ApiProperty({ description: 'Whether the people who may still approve are enough.' })
  satisfiable!: boolean;
  @ApiProperty({ type: [Actor], description: 'Those whose approval would help.' })
  awaiting!: Actor[];
}

export function missingGroupsOf({ groups }: Pick<Need, 'groups'>, counting: Approver[]): string[] {
  return groups.filter((group) => !counting.some((approver) => approver.groups.includes(group)));
}

/** `eligible` are all who may approve, whether or not they have. */
export function progressOf(need: Need, counting: Approver[], eligible: Approver[]): ProgressView {
  const others = eligible.filter(({ actor }) => !counting.some((one) => one.actor.id === actor.id));
  const missingGroups = missingGroupsOf(need, counting);
  const places = need.required - counting.length;
  const forGroups = fewestToCover(missingGroups, others);
  // The last places are kept for the missing groups, so that nobody is asked for an approval that leaves as many to get.
  const hasFreePlace = places > (forGroups ?? missingGroups.length);
  const helping = others.filter(
    ({ groups }) => hasFreePlace || groups.some((group) => missingGroups.includes(group)),
  );
  return {
    required: need.required,
    missing: Math.max(places, forGroups ?? missingGroups.length),
    missingGroups,
    satisfiable: forGroups !== undefined && others.length >= places,
    awaiting: helping.map(({ actor }) => actor),
  };
}

/** One person may be of several groups. A policy has few, so sets of them are bits. Undefined if a group has nobody. */
function fewestToCover(groups: string[], people: Approver[]): number | undefined {
  const bitsOf = (person: Approver): number =>
    groups.reduce(
      (bits, group, index) => (person.groups.includes(group) ? bits | (1 << index) : bits),
      0,
    );
  const kinds = [...new Set(people.map(bitsOf))];
  let reached = new Set([0]);
  for (let count = 0; count <= groups.length; count++) {
    if (reached.has(2 ** groups.length - 1)) return count;
    reached = new Set([...reached].flatMap((bits) => kinds.map((kind) => bits | kind)));
  }
  return undefined;
}

/** For what has been decided. */
export function nothingMissing(required: number): ProgressView {
  return { required, missing: 0, missingGroups: [], satisfiable: true, awaiting: [] };
}
