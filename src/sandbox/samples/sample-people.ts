import { type Author, SYSTEM_ACTOR } from '../../history/actor.js';
import type { Member } from '../../identity/people/members.js';
import { listPeople, savePerson } from '../../identity/people/people.js';
import { PERSON_ROLES, type PersonRole } from '../../identity/people/roles.js';
import { createSignInLink, signInUrl } from '../../identity/sessions/sign-in-links.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { CONTROLLED_DOMAIN } from './controlled-tenant.js';

const LIMITED_CLERK = 'uk-clerk@example.com';

export const addressOf = (role: PersonRole): string => `${role}@example.com`;

/** One for each role, in a sandbox that has nobody. After that, its people are its owner's affair. */
export async function addSamplePeople(tx: Transaction, author: Author): Promise<void> {
  if ((await listPeople(tx)).length > 0) return;
  for (const role of PERSON_ROLES) await savePerson(tx, author, addressOf(role), { roles: [role] });
}

/** Once the company is there. */
export async function addLimitedClerk(tx: Transaction, author: Author): Promise<void> {
  await savePerson(tx, author, LIMITED_CLERK, {
    roles: ['preparer', 'accountant'],
    accounts: ['trading-uk'],
  });
}

/** A new link for each sample person that the tenant has, by address. */
export async function sampleLinks(
  tx: Transaction,
  tenantName: string,
  url: string,
): Promise<Map<string, string>> {
  const people = (await listPeople(tx, tenantName)).filter(({ email }) => isSample(email));
  const rank = ({ roles }: Member): number =>
    PERSON_ROLES.findIndex((role) => roles.includes(role));
  return new Map(
    people
      .toSorted((one, other) => rank(one) - rank(other))
      .map((person) => [
        person.email,
        signInUrl(
          url,
          createSignInLink(tx, { tenantId: person.tenantId, actor: SYSTEM_ACTOR }, person),
        ),
      ]),
  );
}

function isSample(email: string): boolean {
  return (
    email === LIMITED_CLERK ||
    email.endsWith(`@${CONTROLLED_DOMAIN}`) ||
    PERSON_ROLES.some((role) => email === addressOf(role))
  );
}
