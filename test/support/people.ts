import { randomUUID } from 'node:crypto';
import { setPolicy } from '../../dist/src/approvals/set-policy.js';
import { operatorIn } from '../../dist/src/cli/operator.js';
import { createApiKey } from '../../dist/src/identity/api-keys.js';
import { lockMember } from '../../dist/src/identity/people/members.js';
import { savePerson } from '../../dist/src/identity/people/people.js';
import { createSignInLink } from '../../dist/src/identity/sessions/sign-in-links.js';
import { dismiss } from '../../dist/src/identity/team/team.js';
import { setControls } from '../../dist/src/identity/tenants.js';
import { KEY_SCOPES } from '../../dist/src/platform/http/access.js';
import { client } from './client.ts';
import { ok } from './requests.ts';

export const newAddress = (role = 'person') => `${role}-${randomUUID().slice(0, 8)}@example.com`;

export const cookiesOf = ({ headers }) =>
  (headers['set-cookie'] ?? []).map((line) => line.split(';')[0]).join('; ');

/** A client that sends the cookie, from the service's own origin. */
export function withCookie(url, cookie, origin = url) {
  const plain = client(url);
  const methods = ['get', 'post', 'put', 'patch', 'delete'].map((method) => [
    method,
    (path, body?, options?) =>
      plain[method](path, body, { ...options, headers: { cookie, origin, ...options?.headers } }),
  ]);
  return { url, cookie, ...Object.fromEntries(methods) };
}

/** What the `people` and `tenants` commands do for one tenant, without the cost of a process. */
export function staffOf(world, url, tenant) {
  const run = async (work) =>
    (await (world.database ??= world.openDatabase())).transaction(async (tx) =>
      work(tx, await operatorIn(tx, tenant)),
    );
  const staff = {
    add: (email, ...roles) => run((tx, operator) => savePerson(tx, operator, email, { roles })),
    remove: (email) =>
      run(async (tx, operator) => dismiss(tx, operator, await lockMember(tx, email))),
    /** Limits the person to these accounts. */
    limit: (person, ...accounts) =>
      run(async (tx, operator) => {
        await savePerson(tx, operator, person.email, {
          ...(await lockMember(tx, person.email)),
          accounts,
        });
        return person;
      }),
    /** Makes the person an approver, of just these groups. */
    appoint: (email, ...groups) =>
      run((tx, operator) => savePerson(tx, operator, email, { roles: ['approver'], groups })),
    keyOf: async (owner) =>
      client(
        url,
        await run((tx, { tenantId, actor }) =>
          createApiKey(tx, tenantId, KEY_SCOPES, actor, owner),
        ),
      ),
    policy: (...rules) => run((tx, operator) => setPolicy(tx, operator, { rules })),
    link: (email) =>
      run(async (tx, operator) => createSignInLink(tx, operator, await lockMember(tx, email))),
    set: (controls) => run((tx, operator) => setControls(tx, operator, controls)),
    async signIn(email) {
      const answer = await client(url).post('/auth/link', { token: await staff.link(email) });
      return { ...withCookie(url, cookiesOf(answer)), email, id: ok(answer).actor.id };
    },
    /** A new person with these roles, signed in. */
    async hire(...roles) {
      return staff.signIn((await staff.add(newAddress(roles[0]), ...roles)).email);
    },
  };
  return staff;
}
