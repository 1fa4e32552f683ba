import type { Author } from '../../history/actor.js';
import type { Member } from '../../identity/people/members.js';
import { addPerson, listPeople } from '../../identity/people/people.js';
import { PERSON_ROLES, type PersonRole } from '../../identity/people/roles.js';
import { createSignInLink, signInUrl } from '../../identity/sessions/sign-in-links.js';
import type { Transaction } from '../../platform/database/transaction.js';

export const addressOf = (role: PersonRole): string => `${role}@example.com`;

/** One for each role, in a sandbox that has nobody. After that, its people are its owner's affair. */
export async function addSamplePeople(tx: Transaction, author: Author): Promise<void> {
  if ((await listPeople(tx)).length > 0) return;
  for (const role of PERSON_ROLES) await addPerson(tx, author, addressOf(role), [role]);
}

async function samplePeople(tx: Transaction, { tenantId }: Author): Promise<Member[]> {
  const people = (await listPeople(tx)).filter((person) => person.tenantId === tenantId);
  return PERSON_ROLES.flatMap((role) => people.filter(({ email }) => email === addressOf(role)));
}

/** A new link for each sample person, by address. */
export async function sampleLinks(
  tx: Transaction,
  author: Author,
  url: string,
): Promise<Map<string, string>> {
  const people = await samplePeople(tx, author);
  return new Map(
    people.map((person) => [person.email, signInUrl(url, createSignInLink(tx, author, person))]),
  );
}
