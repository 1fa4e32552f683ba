import { type LinkProps, linkOptions } from '@tanstack/react-router';
import type { BankAccount, Payment, Person, PolicyRule, Proposal, Schemas } from '../api/types';
import { formatAmount, formatMoney, isLess, type Money } from '../format/amounts';
import { formatDay } from '../format/dates';
import { accountNumberOf, counted, firstFewOf } from '../format/text';
import { changesInWords } from '../history/history-words';
import { DOUBTS } from '../payments/doubts';
import { PAYMENT_STATUSES, bookedMoneyOf } from '../payments/payment-words';
import { roleInWords } from '../people/role-words';
import { ruleInSentence } from '../policy/policy-words';
import type { StatusWords } from '../ui/status';

export const PROPOSAL_STATUSES: Record<Proposal['status'], StatusWords> = {
  pending: { label: 'Waiting', tone: 'busy' },
  approved: { label: 'Approved', tone: 'good' },
  rejected: { label: 'Rejected' },
};

/** All that may need a second person. */
export const PROPOSED: Record<Proposal['action'], string> = {
  'payment.resolve': 'resolve a payment',
  'rule.create': 'make a rule for debits',
  'policy.set': 'change the policy',
  'person.add': 'add a person',
  'person.change': 'change a person',
  'bank_account.change': 'take an account off a bank account, or raise its overdraft',
  'expected.create': 'expect a debit',
  'period.reopen': 'reopen a period',
};

interface ProposalWords {
  title: string;
  /** What approving it does. */
  effect: string;
  /** What could be overlooked in it. */
  risk?: string | false;
  facts: Record<string, string | string[] | false | null | undefined>;
  totals: Money[];
  /** To the page of what it is about. */
  link: LinkProps;
}

type Resolution = Pick<
  Payment,
  | 'account'
  | 'asset'
  | 'amount'
  | 'debit'
  | 'beneficiary'
  | 'remittance'
  | 'creditorReference'
  | 'executionDate'
> &
  Schemas['ResolveDto'] & { old: Pick<Payment, 'status' | 'attentionReason'> };
type NewExpected = Schemas['CreateExpectedDto'];
type OldAndNew<Fields> = Record<'old' | 'new', Fields>;

const ANSWERS = { settled: 'as paid', rejected: 'as not paid', unchanged: 'as right as it stands' };

function resolutionInWords(paymentId: string, detail: Resolution): ProposalWords {
  const { status, note, account, asset, amount, beneficiary, old } = detail;
  const [money, wasRefunded] = [
    formatMoney(bookedMoneyOf(detail)),
    old.status === 'rejected' || old.status === 'cancelled',
  ];
  const effects = {
    unchanged: 'Its flag is cleared, and no money moves.',
    settled: wasRefunded
      ? `The refund of ${money} is taken back from ${account}.`
      : 'It counts as paid for good.',
    rejected: wasRefunded
      ? 'It stays refunded.'
      : `${money} goes back to ${account}, and the invoice can be paid again. If the bank did pay it, that would pay it twice.`,
  };
  return {
    title: `Resolve the payment to ${beneficiary.name} ${ANSWERS[status]}`,
    effect: effects[status],
    facts: {
      'Their account': accountNumberOf(beneficiary),
      Message: detail.creditorReference ?? detail.remittance,
      'Pay on': formatDay(detail.executionDate),
      'Its status then': PAYMENT_STATUSES[old.status].label,
      'Its flag then': old.attentionReason && DOUBTS[old.attentionReason].label,
      Note: note,
    },
    totals: [{ asset, amount }],
    link: linkOptions({ to: '/payments/$paymentId', params: { paymentId } }),
  };
}

const mostOf = (rules: PolicyRule[]): number =>
  Math.max(0, ...rules.map(({ approvals = 0 }) => approvals));

export function proposalInWords({
  action,
  subject,
  detail,
}: Pick<Proposal, 'action' | 'subject' | 'detail'>): ProposalWords {
  switch (action) {
    case 'payment.resolve':
      return resolutionInWords(subject, detail as unknown as Resolution);
    case 'rule.create': {
      const { bankAccountId, text, account, maxAmount, code } = detail as Schemas['CreateRuleDto'];
      return {
        title: `Book debits with “${text}” by a rule`,
        effect: `Every later debit with this party or text is taken from ${account}, and nobody is asked to look at it.`,
        facts: {
          Code: code,
          'Up to':
            maxAmount === undefined
              ? 'Any amount'
              : `${formatAmount(String(maxAmount))}, in the bank account's currency`,
        },
        totals: [],
        link: linkOptions({
          to: '/reconciliation/$bankAccountId',
          params: { bankAccountId },
          search: { view: 'rules' },
        }),
      };
    }
    case 'policy.set': {
      const { old, new: next } = detail as OldAndNew<Schemas['PolicyDto']>;
      const lacking = (rules: PolicyRule[], others: PolicyRule[]): string[] =>
        rules.map(ruleInSentence).filter((rule) => !others.map(ruleInSentence).includes(rule));
      return {
        title: 'Change the policy',
        risk:
          mostOf(next.rules) < mostOf(old.rules) &&
          (mostOf(next.rules) === 0
            ? 'Afterwards no rule asks for any approval. Unless whoever runs this service has required one, a single person can then pay, and change these controls.'
            : 'Afterwards the largest plans need fewer approvals.'),
        effect: 'The new policy applies at once, to existing drafts too.',
        facts: {
          Removed: lacking(old.rules, next.rules),
          Added: lacking(next.rules, old.rules),
          'All its rules afterwards':
            next.rules.length > 0 ? next.rules.map(ruleInSentence) : 'No rules.',
        },
        totals: [],
        link: linkOptions({ to: '/policy' }),
      };
    }
    case 'person.add': {
      const { email, roles, groups = [], accounts } = detail as Schemas['AddPersonDto'];
      return {
        title: `Add ${email}`,
        effect: 'Whoever reads mail at this address can then sign in.',
        risk:
          roles.includes('approver') &&
          'They will be an approver. Make sure that this is not another address of somebody who is here already.',
        facts: {
          Roles: roles.map(roleInWords),
          Groups: groups.join(', '),
          Accounts: accounts?.join(', ') ?? 'All',
        },
        totals: [],
        link: linkOptions({ to: '/people' }),
      };
    }
    case 'person.change': {
      const { email, old, new: next } = detail as OldAndNew<Partial<Person>> & { email: string };
      return {
        title: `Change what ${email} may do`,
        effect: 'It holds at once, also where they are signed in.',
        facts: { Changes: changesInWords(old, next) },
        totals: [],
        link: linkOptions({ to: '/people' }),
      };
    }
    case 'bank_account.change':
      return bankAccountChangeInWords(subject, detail as OldAndNew<Partial<BankAccount>>);
    case 'expected.create':
      return expectedInWords(
        (detail as { items?: NewExpected[] }).items ?? [detail as NewExpected],
      );
    case 'period.reopen': {
      const { through, closedThrough, note } = detail as Record<string, string | null>;
      return {
        title: 'Reopen a closed period',
        effect:
          'The journal of those days can then change, though it may have been handed on already.',
        facts: {
          'Closed through': closedThrough && formatDay(closedThrough),
          'Afterwards closed through': through ? formatDay(through) : 'No day',
          Note: note,
        },
        totals: [],
        link: linkOptions({
          to: '/reconciliation/$bankAccountId',
          params: { bankAccountId: subject },
          search: { view: 'journal' },
        }),
      };
    }
  }
}

function bankAccountChangeInWords(
  bankAccountId: string,
  { old, new: next }: OldAndNew<Partial<BankAccount>>,
): ProposalWords {
  const removed = old.accounts?.filter((account) => !next.accounts?.includes(account)) ?? [];
  const raisesOverdraft = isLess(old.overdraft ?? '0', next.overdraft ?? '0');
  return {
    title:
      removed.length > 0
        ? `Take ${firstFewOf(removed)} off a bank account`
        : "Raise a bank account's overdraft",
    effect: [
      removed.length > 0 &&
        "The policy's rules for those accounts then no longer cover what this bank account pays for others.",
      raisesOverdraft &&
        'Plans may then spend that far below zero. Check that the bank has granted it.',
    ]
      .filter(Boolean)
      .join(' '),
    facts: { Changes: changesInWords(old, next).join(' · ') },
    totals: [],
    link: linkOptions({ to: '/reconciliation/$bankAccountId', params: { bankAccountId } }),
  };
}

function expectedInWords(items: NewExpected[]): ProposalWords {
  return {
    title:
      items.length === 1
        ? `Expect a debit with “${items[0]?.reference}”`
        : `Expect ${counted(items.length, 'item')}, with debits among them`,
    effect: 'A line that fits is booked by itself, and nobody is asked to look at it.',
    facts: {
      "Items, in their bank account's currency": items.map(
        ({ amount, date, reference, counterparty, account }) =>
          `${formatAmount(amount)} on ${formatDay(date)}, ${[reference, counterparty].filter(Boolean).join(', ')}, in ${account}`,
      ),
    },
    totals: [],
    link: linkOptions({ to: '/expected' }),
  };
}
