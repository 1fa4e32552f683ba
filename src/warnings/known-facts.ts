import { verifiedEntries } from '../beneficiaries/register.js';
import type { Party } from '../parties/party.js';
import { digitsOf } from '../payments/duplicates/alike.js';
import { textOf } from '../payments/instruction.js';
import { likenessKey, payeeKeys } from '../payments/lookups/lookup-keys.js';
import { type PaidBefore, paidBefore } from '../payments/lookups/paid-before.js';
import { similarPayments } from '../payments/lookups/similar-payments.js';
import {
  type RefundedPayment,
  refundedSince,
  refundedWithReference,
} from '../payments/refunds/refunds.js';
import { draftKeysOf, earlierDraftSteps } from '../plans/draft-steps.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Queryable } from '../platform/database/statement.js';
import { groupBy } from '../platform/group-by.js';
import type { Rights } from '../rights/rights.js';
import { hiddenAmong } from '../rights/withhold.js';
import type { PlannedPayment } from './planned-payment.js';

const DAY_MS = 86_400_000;
const PAYMENTS_WITHIN_DAYS = 14;
// A text with a digit is likely an invoice's number, which is rarely paid twice on purpose.
const NUMBERED_PAYMENTS_WITHIN_DAYS = 365;
const DRAFTS_WITHIN_DAYS = 30;
const REFUNDS_WITHIN_DAYS = 90;

/** Something earlier with a step's amount, and the digits of its text. Whether their words are alike is yet to be seen. */
export type Earlier = { id: string; text: string };

/** What the tenant's records say that bears on one planned payment. Each list is newest first. */
export interface KnownFacts extends PaidBefore {
  /** The same for steps that pay one account one amount, with the same digits. */
  likeness: string;
  /** The account that the register has verified for the name. */
  verifiedForName: Party | undefined;
  paymentsToAccount: Earlier[];
  paymentsToName: Earlier[];
  refunded: RefundedPayment[];
  refundedWithReference: RefundedPayment | undefined;
  drafts: Earlier[];
  draftWithReference: string | undefined;
}

/** One for each payment, in their order. It takes a fixed number of queries, however many there are. */
export async function readKnownFacts(
  db: Queryable,
  rights: Rights,
  { tenantId, id: planId, terms }: StoredPlan,
  planned: PlannedPayment[],
  now: Date,
): Promise<KnownFacts[]> {
  const daysAgo = (days: number): Date => new Date(now.getTime() - days * DAY_MS);
  const sought = planned.map(({ instruction, units }) => {
    const { asset } = instruction;
    const keys = payeeKeys(tenantId, instruction);
    const { byLikeness, byReference } = draftKeysOf(keys.accountKey, instruction, terms.steps);
    const isNumbered = digitsOf(textOf(instruction)) !== '';
    // No payment is of nothing, so an amount that is not known finds none.
    const amount = String(units ?? 0n);
    const likeness =
      units === undefined
        ? byLikeness
        : likenessKey(keys.accountKey, `${asset} ${amount}`, instruction);
    const since = daysAgo(isNumbered ? NUMBERED_PAYMENTS_WITHIN_DAYS : PAYMENTS_WITHIN_DAYS);
    return {
      ...keys,
      asset,
      amount,
      since,
      isNumbered,
      likeness,
      byReference,
      draftKeys: [...new Set([likeness, byLikeness])],
    };
  });
  const numbered = sought.filter(({ isNumbered }) => isNumbered);
  const draftKeys = sought.flatMap((one) => one.draftKeys.concat(one.byReference ?? []));
  const [paid, verified, toAccounts, toNames, refunds, referenced, draftSteps] = await Promise.all([
    paidBefore(db, rights, sought),
    verifiedEntries(db, sought),
    similarPayments(db, tenantId, 'accountKey', sought),
    similarPayments(
      db,
      tenantId,
      'nameKey',
      numbered.map((one) => ({ ...one, since: undefined })),
    ),
    refundedSince(
      db,
      tenantId,
      numbered.map(({ likeness }) => likeness),
      daysAgo(REFUNDS_WITHIN_DAYS),
    ),
    refundedWithReference(
      db,
      tenantId,
      sought.flatMap(({ byReference }) => byReference ?? []),
      daysAgo(REFUNDS_WITHIN_DAYS),
    ),
    earlierDraftSteps(db, draftKeys, { since: daysAgo(DRAFTS_WITHIN_DAYS), planId }),
  ]);

  const found = [
    ...new Set([
      ...toAccounts,
      ...toNames,
      ...refunds.values(),
      ...referenced.values(),
      ...draftSteps.values(),
    ]),
  ];
  const hidden = await hiddenAmong(
    db,
    rights,
    found.flatMap((items) => items.map(({ id }) => id)),
  );
  const seen = <Item extends { id: string }>(items: Item[] = []): Item[] =>
    items.filter(({ id }) => !hidden.has(id));
  const [verifiedAt, verifiedAs] = [
    groupBy(verified, ({ accountKey }) => accountKey),
    groupBy(verified, ({ nameKey }) => nameKey),
  ];
  const toNameOf = new Map(numbered.map((one, index) => [one, toNames[index]]));
  return sought.map((one, index) => ({
    ...(paid[index] as PaidBefore),
    // A verified name and account count as paid before.
    ...(verifiedAt.has(one.accountKey) && { isAccountPaid: true }),
    ...(verifiedAt.get(one.accountKey)?.[0]?.nameKey === one.nameKey && {
      isNamePaidAtAccount: true,
    }),
    verifiedForName: verifiedAs.get(one.nameKey)?.[0]?.party,
    likeness: one.likeness,
    paymentsToAccount: seen(toAccounts[index]).filter(({ createdAt }) => createdAt >= one.since),
    paymentsToName: seen(toNameOf.get(one)).filter(
      ({ accountKey }) => accountKey !== one.accountKey,
    ),
    refunded: one.isNumbered ? seen(refunds.get(one.likeness)) : [],
    refundedWithReference: seen(referenced.get(one.byReference ?? ''))[0],
    drafts: one.draftKeys.flatMap((key) => seen(draftSteps.get(key))),
    draftWithReference: seen(draftSteps.get(one.byReference ?? ''))[0]?.id,
  }));
}
