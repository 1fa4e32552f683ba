import escapeHtml from 'escape-html';
import type { Member } from '../identity/people/members.js';
import { Settings } from '../platform/config/settings.js';
import type { DueNotice } from './notice-queue.js';
import type { NoticeKind } from './notice.entity.js';

export interface Mail {
  subject: string;
  text: string;
  html: string;
}

/** One thing that a mail points to. */
interface Item {
  words: string;
  url: string;
}

interface Words {
  one: string;
  /** It follows a count. */
  many: string;
  advice: string;
  /** The page of one, and the page that lists them all. */
  paths: [one: (subject: string) => string, all: string];
}

const MOST_LISTED = 10;
const under =
  (section: string) =>
  (subject: string): string =>
    `/${section}/${subject}`;

const WORDS: Record<Exclude<NoticeKind, 'invitation' | 'sign_in'>, Words> = {
  plan_waits: {
    one: 'A plan waits for your approval',
    many: 'plans wait for your approval',
    advice: 'No money moves until a plan has its approvals, and is executed.',
    paths: [under('plans'), '/approvals'],
  },
  proposal_waits: {
    one: 'A proposal waits for your approval',
    many: 'proposals wait for your approval',
    advice: 'Nothing changes until a second person has approved.',
    paths: [under('proposals'), '/approvals'],
  },
  plan_turned_down: {
    one: 'Your plan was turned down',
    many: 'of your plans were turned down',
    advice: "A plan's page says who aborted it, and why.",
    paths: [under('plans'), '/plans?status=aborted'],
  },
  payment_came_back: {
    one: 'Your payment was rejected or returned',
    many: 'of your payments were rejected or returned',
    advice: "A payment's page has the bank's reason.",
    paths: [under('payments'), '/payments'],
  },
  payment_needs_attention: {
    one: 'A payment needs attention',
    many: 'payments need attention',
    advice: "A payment's page says what is in doubt, and what to ask the bank.",
    paths: [under('payments'), '/payments?status=attention'],
  },
  connection_failing: {
    one: 'A connection to a bank is failing',
    many: 'connections to banks are failing',
    advice: 'Files may not be leaving, nor statements arriving.',
    paths: [() => '/files?view=connections', '/files?view=connections'],
  },
};

/** It has amounts and links, and never a payee, a reference or a note: mail is read by more people than the console is. */
export function noticeMail(
  kind: keyof typeof WORDS,
  notices: DueNotice[],
  tenant: string,
  site: string,
): Mail {
  const {
    one,
    many,
    advice,
    paths: [pathOf, all],
  } = WORDS[kind];
  const items = notices.slice(0, MOST_LISTED).map(({ subject, totals }) => ({
    words:
      Object.entries(totals)
        .map(([asset, amount]) => `${asset} ${amount}`)
        .join(', ') ||
      (kind === 'connection_failing' && subject) ||
      'Open it',
    url: site + pathOf(subject ?? ''),
  }));
  if (notices.length > MOST_LISTED)
    items.push({ words: `And ${notices.length - MOST_LISTED} more`, url: site + all });
  return mailOf(
    `${notices.length === 1 ? one : `${notices.length} ${many}`} at ${tenant}`,
    advice,
    items,
  );
}

export function invitationMail(
  { tenantName, roles }: Member,
  site: string,
  { oidc, mailSignIn }: Settings,
): Mail {
  const how = oidc
    ? 'Sign in with your company account.'
    : mailSignIn
      ? 'To sign in, give this address, and you are sent a link.'
      : 'To sign in, ask whoever runs the service for a link.';
  return mailOf(
    `You have been added to CurrenciCombo at ${tenantName}`,
    `Your roles: ${roles.join(', ')}. ${how}`,
    [{ words: 'Sign in', url: `${site}/sign-in` }],
  );
}

export function signInMail(url: string): Mail {
  return mailOf(
    'Your link to sign in to CurrenciCombo',
    'It works once, and for 15 minutes. If you did not ask for it, do nothing, and pass it on to nobody.',
    [{ words: 'Sign in', url }],
  );
}

function mailOf(subject: string, advice: string, items: Item[]): Mail {
  const links = items.map(
    ({ words, url }) => `<li><a href="${escapeHtml(url)}">${escapeHtml(words)}</a></li>`,
  );
  return {
    subject,
    text: `${[`${subject}.`, ...items.map(({ words, url }) => `${words}\n${url}`), advice].join('\n\n')}\n`,
    html: `<p><strong>${escapeHtml(subject)}.</strong></p><ul>${links.join('')}</ul><p>${escapeHtml(advice)}</p>`,
  };
}
