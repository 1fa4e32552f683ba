import { type LinkProps, linkOptions } from '@tanstack/react-router';
import { api, bodyOf, queryClient } from '../api/client';
import { BANK_ACCOUNTS } from '../api/lookups';
import type { Me, Page } from '../api/types';
import { isInTrouble } from '../files/connections';
import { type Money, moneyIn, totalsByAsset } from '../format/amounts';
import { formatDay } from '../format/dates';
import { bankAccountTitle, counted } from '../format/text';
import { actorInWords } from '../history/history-words';
import { DOUBTS } from '../payments/doubts';
import { standingOf } from '../plans/approval-standing';
import { planTitle, stepsInWords } from '../plans/plan-words';
import { payoutsOf } from '../plans/step-amounts';
import { lineTitle } from '../reconciliation/line-words';
import { UNASSIGNED } from '../reconciliation/statement-words';
import { may } from '../session/session';
import type { StatusWords } from '../ui/status';

/** Something that waits for a person. */
export interface Task {
  kind: StatusWords;
  title: string;
  detail: string;
  totals: Money[];
  link: LinkProps;
}

const MOST_OF_A_KIND = 4;
// Among these, the ones that wait for this person are picked.
const DRAFTS_LOOKED_AT = 20;

/** The first few of a kind, and a way to the rest. */
function firstFew(
  tasks: Task[],
  page: Page<unknown>,
  rest: Pick<Task, 'title' | 'kind' | 'link'>,
): Task[] {
  const hasMore = tasks.length > MOST_OF_A_KIND || page.nextCursor !== null;
  return [
    ...tasks.slice(0, MOST_OF_A_KIND),
    ...(hasMore ? [{ ...rest, detail: '', totals: [] }] : []),
  ];
}

/** Gives the function that adds to a detail whose bank account it is about. */
async function bankAccountNamer(): Promise<(detail: string, id: string | null) => string> {
  const bankAccounts = await queryClient.fetchQuery(BANK_ACCOUNTS);
  return (detail, id) => {
    const found = bankAccounts.find(({ bankAccountId }) => bankAccountId === id);
    return found ? `${detail} · ${bankAccountTitle(found)}` : detail;
  };
}

async function drafts(me: Me): Promise<Task[]> {
  if (!may(me, 'simulate')) return [];
  const isApprover = may(me, 'approve');
  const query = {
    status: 'draft',
    limit: DRAFTS_LOOKED_AT,
    creator: isApprover ? undefined : me.actor.name,
  } as const;
  const page = await bodyOf(api.GET('/api/plans', { params: { query } }));

  const tasks = await Promise.all(
    page.data.map(async (plan): Promise<Task[]> => {
      const path = { planId: plan.planId };
      const approvals = await bodyOf(
        api.GET('/api/plans/{planId}/approvals', { params: { path } }),
      );
      const { missing, mayApprove, mayExecute } = standingOf(approvals, me);
      const label = missing > 0 ? mayApprove && 'Approve' : mayExecute && 'Execute';
      if (!label && approvals.createdBy.id !== me.actor.id) return [];
      return [
        {
          kind: label ? { label, tone: 'busy' } : { label: 'Your draft' },
          title: planTitle(plan),
          detail: `${stepsInWords(plan.steps)} from ${plan.account}, by ${actorInWords(approvals.createdBy)}`,
          totals: payoutsOf(plan.steps).totals,
          link: linkOptions({ to: '/plans/$planId', params: path }),
        },
      ];
    }),
  );
  const link = linkOptions({ to: '/plans', search: { status: 'draft' } });
  return firstFew(tasks.flat(), page, { kind: { label: 'More' }, title: 'All drafts', link });
}

async function files(me: Me): Promise<Task[]> {
  if (!may(me, 'release')) return [];
  const page = await bodyOf(
    api.GET('/api/bank/files', { params: { query: { status: 'queued' } } }),
  );
  const link = linkOptions({ to: '/files', search: { status: 'queued' } });
  const named = await bankAccountNamer();
  const tasks = page.data
    .filter(
      ({ held, connection, lastError }) => !held && (connection === null || lastError !== null),
    )
    .map((file): Task => ({
      kind: { label: 'Release', tone: 'busy' },
      title: `A file of ${counted(file.count, 'payment')}`,
      detail: named(
        file.lastError ?? `To be paid on ${formatDay(file.executionDate)}`,
        file.bankAccountId,
      ),
      totals: moneyIn(file.totals),
      link,
    }));
  return firstFew(tasks, page, { kind: { label: 'More' }, title: 'All queued files', link });
}

async function heldFiles(): Promise<Task[]> {
  const query = { held: 'true' } as const;
  const { data, nextCursor } = await bodyOf(api.GET('/api/bank/files', { params: { query } }));
  if (data.length === 0) return [];
  return [
    {
      kind: { label: 'Ask the bank', tone: 'warning' },
      title: `${nextCursor ? 'Over ' : ''}${counted(data.length, 'file is', 'files are')} held`,
      detail: 'A held file never leaves by itself, and the bank may have it already',
      totals: nextCursor ? [] : totalsByAsset(data.flatMap(({ totals }) => moneyIn(totals))),
      link: linkOptions({ to: '/files', search: { view: 'held' } }),
    },
  ];
}

async function doubts(me: Me): Promise<Task[]> {
  if (!may(me, 'reconcile') && !may(me, 'simulate')) return [];
  const query = { needsAttention: 'true', limit: MOST_OF_A_KIND } as const;
  const page = await bodyOf(api.GET('/api/payments', { params: { query } }));
  const tasks = page.data.map(
    ({ paymentId, beneficiary, attentionReason, asset, amount }): Task => ({
      kind: { label: 'Ask the bank', tone: 'warning' },
      title: `Payment to ${beneficiary.name}`,
      detail: attentionReason ? DOUBTS[attentionReason].label : '',
      totals: [{ asset, amount }],
      link: linkOptions({ to: '/payments/$paymentId', params: { paymentId } }),
    }),
  );
  const link = linkOptions({ to: '/payments', search: { status: 'attention' } });
  return firstFew(tasks, page, {
    kind: { label: 'More' },
    title: 'All payments that need attention',
    link,
  });
}

async function openLines(me: Me): Promise<Task[]> {
  if (!may(me, 'reconcile')) return [];
  const query = { open: 'true', limit: MOST_OF_A_KIND } as const;
  const page = await bodyOf(api.GET('/api/bank/lines', { params: { query } }));
  const all = linkOptions({ to: '/reconciliation', search: { view: 'lines' } });
  const named = await bankAccountNamer();
  const tasks = page.data.map(({ bankAccountId, lineId, ...line }): Task => ({
    kind: { label: 'Reconcile', tone: 'busy' },
    title: lineTitle(line),
    detail: named(`Open statement line of ${formatDay(line.bookedOn)}`, bankAccountId),
    totals: [{ asset: line.asset, amount: line.open }],
    link: bankAccountId
      ? linkOptions({
          to: '/reconciliation/$bankAccountId',
          params: { bankAccountId },
          search: { line: lineId },
        })
      : linkOptions({ to: '/reconciliation', search: UNASSIGNED }),
  }));
  return firstFew(tasks, page, {
    kind: { label: 'More' },
    title: 'All open lines',
    link: all,
  });
}

async function unassignedStatements(me: Me): Promise<Task[]> {
  if (!may(me, 'reconcile')) return [];
  const query = { assigned: 'false' } as const;
  const { data, nextCursor } = await bodyOf(api.GET('/api/bank/statements', { params: { query } }));
  if (data.length === 0) return [];
  return [
    {
      kind: { label: 'Reconcile', tone: 'warning' },
      title: `${nextCursor ? 'Over ' : ''}${counted(data.length, 'statement belongs', 'statements belong')} to no bank account`,
      detail: 'Assign each to one, or have its bank account added',
      totals: [],
      link: linkOptions({ to: '/reconciliation', search: UNASSIGNED }),
    },
  ];
}

async function unmatchedReports(me: Me): Promise<Task[]> {
  if (!may(me, 'reconcile')) return [];
  const { data, nextCursor } = await bodyOf(api.GET('/api/bank/unmatched'));
  if (data.length === 0) return [];
  return [
    {
      kind: { label: 'Reconcile', tone: 'warning' },
      title: `${nextCursor ? 'Over ' : ''}${counted(data.length, 'bank report')} matched no payment`,
      detail: 'Apply each to a payment, or put it aside',
      totals: [],
      link: linkOptions({ to: '/reconciliation', search: { view: 'unmatched' } }),
    },
  ];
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
  const kinds = [
    heldFiles,
    connections,
    drafts,
    files,
    doubts,
    unassignedStatements,
    unmatchedReports,
    openLines,
  ];
  return (await Promise.all(kinds.map((read) => read(me)))).flat();
}
