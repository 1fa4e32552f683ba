import { type Author, isMakerOf, madeBy } from '../history/actor.js';
import { type Change, recordHistory } from '../history/history-log.js';
import { holdMember } from '../identity/people/members.js';
import { type Party, numberOf } from '../parties/party.js';
import { folded } from '../payments/lookups/folded.js';
import { accountKeyOf, nameKeyOf } from '../payments/lookups/lookup-keys.js';
import { newId } from '../platform/database/ids.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal, notFound } from '../platform/errors/refusal.js';
import { AFTER_EVERY_ID } from '../platform/http/paging.js';
import { changedMeanwhile, isStale } from '../platform/http/version.js';
import { BeneficiariesQuery, VerifyBeneficiaryDto, versionOfEntry } from './beneficiaries.dto.js';
import { Beneficiary } from './beneficiary.entity.js';

const COLUMNS = `tenant_id AS "tenantId", id, party, code, status, note, created_by AS "createdBy", owned_by AS "ownedBy", created_at AS "createdAt"`;

// In the order of their keys, so that two lists that are added at once cannot deadlock.
const INSERT_NEW = statement<Beneficiary>(`
  INSERT INTO beneficiaries (tenant_id, status, created_by, owned_by, created_at, id, party, code, account_key, name_key, search_text)
  SELECT $1, 'unverified', $2, $3, now(), b.*
  FROM json_to_recordset($4) AS b (id uuid, party json, code text, "accountKey" uuid, "nameKey" uuid, "searchText" text)
  ORDER BY "accountKey", id ON CONFLICT (account_key) DO NOTHING RETURNING ${COLUMNS}`);

const FIND = statement<Beneficiary>(
  `SELECT ${COLUMNS} FROM beneficiaries WHERE tenant_id = $1 AND id = $2`,
);
const LOCK = statement<Beneficiary>(`${FIND.text} FOR UPDATE`);
const SET_STATUS = statement(
  'UPDATE beneficiaries SET status = $3, note = $4 WHERE tenant_id = $1 AND id = $2',
);
const DELETE = statement('DELETE FROM beneficiaries WHERE tenant_id = $1 AND id = $2');

const PAGE = statement<Beneficiary>(`
  SELECT ${COLUMNS} FROM beneficiaries
  WHERE tenant_id = $1 AND id < $2 AND ($4::text IS NULL OR status = $4) AND strpos(search_text, $5) > 0
  ORDER BY id DESC LIMIT $3`);

/** Adds those whose accounts are not in the register, and gives their entries. */
export async function addBeneficiaries(
  tx: Transaction,
  author: Author,
  added: (Party & { code?: string })[],
): Promise<Beneficiary[]> {
  const [{ tenantId }, { createdBy, ownedBy }] = [author, madeBy(author)];
  const rows = added.map(({ code, ...party }) => ({
    id: newId(),
    party,
    code,
    accountKey: accountKeyOf(tenantId, party),
    nameKey: nameKeyOf(tenantId, party),
    searchText: [
      party.name,
      `${party.sortCode ?? party.routingNumber ?? ''}${numberOf(party)}`,
      code ?? '',
    ]
      .map(searchable)
      .join('\n'),
  }));
  const entries = await tx.query(INSERT_NEW, [tenantId, createdBy, ownedBy, JSON.stringify(rows)]);
  recordHistory(
    tx,
    author,
    entries.map(({ id, party, code }): Change => ({
      action: 'beneficiary.added',
      subject: id,
      detail: { ...party, code },
    })),
  );
  return entries;
}

export async function findBeneficiary(
  db: Queryable,
  tenantId: string,
  id: string,
): Promise<Beneficiary> {
  return onlyEntry(await db.query(FIND, [tenantId, id]));
}

/** Newest first, with one to spare. */
export function pageOfBeneficiaries(
  db: Queryable,
  tenantId: string,
  query: BeneficiariesQuery,
): Promise<Beneficiary[]> {
  const { cursor = AFTER_EVERY_ID, limit, status = null, q = '' } = query;
  return db.query(PAGE, [tenantId, cursor, limit + 1, status, searchable(q)]);
}

/** It also ends a block, so with a `version` it ends only one that was seen. */
export async function verifyBeneficiary(
  tx: Transaction,
  author: Author,
  id: string,
  { note, version }: VerifyBeneficiaryDto,
): Promise<Beneficiary> {
  const [person, entry] = await Promise.all([
    holdMember(tx, { id: author.actor.id }),
    lockEntry(tx, author, id),
  ]);
  if (!person?.approverTerm) throw new Refusal('forbidden', 'You are no longer an approver.');
  if (isMakerOf(entry, person.id))
    throw new Refusal('four_eyes_required', 'Whoever added a beneficiary may not verify it.');
  if (entry.status !== 'verified' && isStale(version, versionOfEntry(entry)))
    throw changedMeanwhile('The beneficiary');
  return setStatus(tx, author, entry, { status: 'verified', note });
}

export async function blockBeneficiary(
  tx: Transaction,
  author: Author,
  id: string,
  note: string,
): Promise<Beneficiary> {
  return setStatus(tx, author, await lockEntry(tx, author, id), { status: 'blocked', note });
}

/** Not a blocked one, or one person could end a block by deleting it. */
export async function deleteBeneficiary(
  tx: Transaction,
  author: Author,
  id: string,
  note: string | undefined,
): Promise<Beneficiary> {
  const entry = await lockEntry(tx, author, id);
  if (entry.status === 'blocked')
    throw new Refusal(
      'beneficiary_blocked',
      'A blocked beneficiary cannot be deleted. An approver can end the block by verifying it.',
      { status: 409 },
    );
  tx.send(DELETE, [author.tenantId, id]);
  recordHistory(tx, author, {
    action: 'beneficiary.deleted',
    subject: id,
    detail: { ...entry.party, note },
  });
  return entry;
}

function setStatus(
  tx: Transaction,
  author: Author,
  entry: Beneficiary,
  next: { status: 'verified' | 'blocked'; note: string },
): Beneficiary {
  const { status, note } = next;
  if (entry.status === status && entry.note === note) return entry;
  tx.send(SET_STATUS, [entry.tenantId, entry.id, status, note]);
  const endsBlock = (entry.status === 'blocked' && status === 'verified') || undefined;
  recordHistory(tx, author, {
    action: `beneficiary.${status}`,
    subject: entry.id,
    detail: { name: entry.party.name, note, endsBlock },
  });
  return { ...entry, ...next };
}

async function lockEntry(tx: Transaction, { tenantId }: Author, id: string): Promise<Beneficiary> {
  return onlyEntry(await tx.query(LOCK, [tenantId, id]));
}

function onlyEntry([entry]: Beneficiary[]): Beneficiary {
  if (!entry) throw notFound('beneficiary');
  return entry;
}

/** So that "Mueller" finds "Müller", and an IBAN is found however it is spaced. */
function searchable(text: string): string {
  return folded(text)
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/([aou])e/g, '$1');
}
