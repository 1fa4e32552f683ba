import { linkOptions, type LinkProps } from '@tanstack/react-router';
import { api, bodyOf, queryClient } from '../api/client';
import { BANK_ACCOUNTS } from '../api/lookups';
import type { BankAccount, BankFile, Line, Me, Payment, Schemas } from '../api/types';
import { isWithheld } from '../api/withheld';
import { type Task, planTask, proposalTask } from '../approvals/task';
import { isInTrouble } from '../files/connections';
import { moneyIn } from '../format/amounts';
import { formatDay } from '../format/dates';
import { bankAccountTitle, counted } from '../format/text';
import { actorInWords } from '../history/history-words';
import { DOUBTS } from '../payments/doubts';
import { PAYMENT_STATUSES, bankReason } from '../payments/payment-words';
import { stepCountsInWords } from '../plans/plan-words';
import { lineTitle } from '../reconciliation/line-words';
import { UNASSIGNED } from '../reconciliation/statement-words';
import { may } from '../session/session';
import type { StatusWords } from '../ui/status';

type Waiting = Schemas['WaitingView'];
type WaitingPlan = Schemas['WaitingPlan'];

const MOST_LINES = 4;
const ASK_THE_BANK: StatusWords = { label: 'Ask the bank', tone: 'warning' };
const RECONCILE: StatusWords = { label: 'Reconcile', tone: 'warning' };

/** The first few of a kind, and how many more there are, which the API has counted. */
function firstFew<Item>(
  { count, first }: { count: number; first: Item[] },
  taskOf: (item: Item) => Task,
  rest: { one: string; many: string; link: LinkProps },
): Task[] {
  const more = count - first.length;
  const title = counted(more, `more ${rest.one}`, `more ${rest.many}`);
  return [
    ...first.map(taskOf),
    ...(more > 0
      ? [{ kind: { label: 'More' }, title, detail: '', totals: [], link: rest.link }]
      : []),
  ];
}

function waitingPlanTask(plan: WaitingPlan, kind: StatusWords, remark?: string): Task {
  const { urgent, stepCounts, account, createdBy, payouts, unpricedCount } = plan;
  const unpriced =
    unpricedCount > 0 && `Also ${counted(unpricedCount, 'payment')} with no rate to price it`;
  const about =
    remark ?? `${stepCountsInWords(stepCounts)} from ${account}, by ${actorInWords(createdBy)}`;
  return planTask(plan, kind, moneyIn(payouts), [urgent && !remark && 'Urgent', about, unpriced]);
}

function decisions({ proposals, ownProposals, toVerify }: Waiting): Task[] {
  const verify: Task = {
    kind: { label: 'Verify', tone: 'busy' },
    title: `${counted(toVerify.count, 'beneficiary is', 'beneficiaries are')} not verified`,
    detail: 'Confirm each account with a contact that you already have',
    totals: [],
    link: linkOptions({ to: '/beneficiaries', search: { status: 'unverified' } }),
  };
  return [
    ...firstFew(proposals, (proposal) => proposalTask(proposal), {
      one: 'proposal',
      many: 'proposals',
      link: linkOptions({ to: '/approvals' }),
    }),
    ...(toVerify.count > 0 ? [verify] : []),
    ...firstFew(ownProposals, (proposal) => proposalTask(proposal, { label: 'Your proposal' }), {
      one: 'proposal of yours',
      many: 'proposals of yours',
      link: linkOptions({ to: '/approvals', search: { view: 'proposals', status: 'pending' } }),
    }),
  ];
}

function paymentTask(payment: Payment, kind: StatusWords, detail = ''): Task {
  const { paymentId, beneficiary, asset, amount } = payment;
  return {
    kind,
    title: isWithheld(beneficiary) ? 'A confidential payment' : `Payment to ${beneficiary.name}`,
    detail,
    totals: [{ asset, amount }],
    link: linkOptions({ to: '/payments/$paymentId', params: { paymentId } }),
  };
}

function plans({ toApprove, toExecute, turnedDown, ownDrafts }: Waiting): Task[] {
  const having = (status: string): LinkProps => linkOptions({ to: '/plans', search: { status } });
  return [
    ...firstFew(toApprove, (plan) => waitingPlanTask(plan, { label: 'Approve', tone: 'busy' }), {
      one: 'plan to approve',
      many: 'plans to approve',
      link: linkOptions({ to: '/approvals' }),
    }),
    ...firstFew(toExecute, (plan) => waitingPlanTask(plan, { label: 'Execute', tone: 'busy' }), {
      one: 'plan to execute',
      many: 'plans to execute',
      link: having('draft'),
    }),
    ...firstFew(
      turnedDown,
      (plan) =>
        waitingPlanTask(
          plan,
          { label: 'Turned down', tone: 'bad' },
          `Aborted by ${actorInWords(plan.abortedBy)}${plan.reason ? `: ${plan.reason}` : ''}`,
        ),
      {
        one: 'plan that was turned down',
        many: 'plans that were turned down',
        link: having('aborted'),
      },
    ),
    ...firstFew(ownDrafts, (plan) => waitingPlanTask(plan, { label: 'Your draft' }), {
      one: 'draft of yours',
      many: 'drafts of yours',
      link: having('draft'),
    }),
  ];
}

function payments({ cameBack, needingAttention }: Waiting, me: Me): Task[] {
  const refunded = firstFew(
    cameBack,
    (payment) => paymentTask(payment, PAYMENT_STATUSES[payment.status], bankReason(payment)),
    {
      one: 'payment that came back',
      many: 'payments that came back',
      link: linkOptions({ to: '/payments', search: { status: cameBack.first.at(-1)?.status } }),
    },
  );
  if (!may(me, 'reconcile') && !may(me, 'simulate')) return refunded;
  const inDoubt = firstFew(
    needingAttention,
    (payment) =>
      paymentTask(
        payment,
        ASK_THE_BANK,
        payment.attentionReason ? DOUBTS[payment.attentionReason].label : '',
      ),
    {
      one: 'payment that needs attention',
      many: 'payments that need attention',
      link: linkOptions({ to: '/payments', search: { status: 'attention' } }),
    },
  );
  return [...refunded, ...inDoubt];
}

function filesToRelease({ toRelease }: Waiting, bankAccounts: BankAccount[]): Task[] {
  const link = linkOptions({ to: '/files', search: { status: 'queued' } });
  const taskOf = (file: BankFile): Task => ({
    kind: { label: 'Release', tone: 'busy' },
    title: `A file of ${counted(file.count, 'payment')}`,
    detail: withBankAccount(
      file.lastError ?? `To be paid on ${formatDay(file.executionDate)}`,
      file,
      bankAccounts,
    ),
    totals: moneyIn(file.totals),
    link,
  });
  return firstFew(toRelease, taskOf, { one: 'file to release', many: 'files to release', link });
}

function heldFiles({ held: { count, totals } }: Waiting): Task[] {
  if (count === 0) return [];
  return [
    {
      kind: ASK_THE_BANK,
      title: `${counted(count, 'file is', 'files are')} held`,
      detail: 'A held file never leaves by itself, and the bank may have it already',
      totals: moneyIn(totals),
      link: linkOptions({ to: '/files', search: { view: 'held' } }),
    },
  ];
}

function banksMessages({ unassignedStatements, unmatchedItems }: Waiting): Task[] {
  const tasks: [count: number, Task][] = [
    [
      unassignedStatements.count,
      {
        kind: RECONCILE,
        title: `${counted(unassignedStatements.count, 'statement belongs', 'statements belong')} to no bank account`,
        detail: 'Assign each to one, have its bank account added, or dismiss its lines',
        totals: [],
        link: linkOptions({ to: '/reconciliation', search: UNASSIGNED }),
      },
    ],
    [
      unmatchedItems.count,
      {
        kind: RECONCILE,
        title: `${counted(unmatchedItems.count, 'bank report')} matched no payment`,
        detail: 'Apply each to a payment, or put it aside',
        totals: [],
        link: linkOptions({ to: '/reconciliation', search: { view: 'unmatched' } }),
      },
    ],
  ];
  return tasks.flatMap(([count, task]) => (count > 0 ? [task] : []));
}

async function openLines(
  { openLines: { count } }: Waiting,
  bankAccounts: BankAccount[],
): Promise<Task[]> {
  if (count === 0) return [];
  const query = { open: 'true', limit: MOST_LINES } as const;
  const { data: first } = await bodyOf(api.GET('/api/bank/lines', { params: { query } }));
  const taskOf = (line: Line): Task => ({
    kind: { label: 'Reconcile', tone: 'busy' },
    title: lineTitle(line),
    detail: withBankAccount(
      `Open statement line of ${formatDay(line.bookedOn)}`,
      line,
      bankAccounts,
    ),
    totals: [{ asset: line.asset, amount: line.open }],
    link: line.bankAccountId
      ? linkOptions({
          to: '/reconciliation/$bankAccountId',
          params: { bankAccountId: line.bankAccountId },
          search: { line: line.lineId },
        })
      : linkOptions({ to: '/reconciliation', search: UNASSIGNED }),
  });
  const link = linkOptions({ to: '/reconciliation', search: { view: 'lines' } });
  return firstFew({ count, first }, taskOf, { one: 'open line', many: 'open lines', link });
}

function withBankAccount(detail: string, of: BankFile | Line, bankAccounts: BankAccount[]): string {
  const found = bankAccounts.find(({ bankAccountId }) => bankAccountId === of.bankAccountId);
  return found ? `${detail} · ${bankAccountTitle(found)}` : detail;
}

async function connections(): Promise<Task[]> {
  const { data } = await bodyOf(api.GET('/api/bank/connections'));
  return data.filter(isInTrouble).map(({ name, lastError, unreadableCount }) => ({
    kind: { label: 'Connection', tone: 'bad' },
    title: `${name} ${lastError ? 'is failing' : 'has files that cannot be read'}`,
    detail: lastError ?? counted(unreadableCount, 'file'),
    totals: [],
    link: linkOptions({ to: '/files', search: { view: 'connections' } }),
  }));
}

export async function readTasks(me: Me): Promise<Task[]> {
  const [waiting, bankAccounts, failing] = await Promise.all([
    bodyOf(api.GET('/api/waiting')),
    queryClient.fetchQuery(BANK_ACCOUNTS),
    may(me, 'seeAll') ? connections() : [],
  ]);
  return [
    ...heldFiles(waiting),
    ...failing,
    ...plans(waiting),
    ...decisions(waiting),
    ...(may(me, 'release') ? filesToRelease(waiting, bankAccounts) : []),
    ...payments(waiting, me),
    ...(may(me, 'reconcile')
      ? [...banksMessages(waiting), ...(await openLines(waiting, bankAccounts))]
      : []),
  ];
}
