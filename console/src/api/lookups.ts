import { type UseQueryResult, queryOptions, useQueries, useQuery } from '@tanstack/react-query';
import { bankAccountTitle } from '../format/text';
import type { Loading } from '../ui/loaded';
import { api, bodyOf, useApi } from './client';
import type { Account, BankAccount, Expected, Page, Payment } from './types';

const LARGEST_PAGE = 500;

/** Reads page after page, until enough items fit or the list ends. */
export async function readList<Item>(
  read: (query: { limit: number; cursor?: string }) => Promise<{ data?: Page<Item> }>,
  { fits, enough = Infinity }: { fits?: (item: Item) => boolean; enough?: number } = {},
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await bodyOf(read({ limit: LARGEST_PAGE, cursor }));
    items.push(...page.data.filter((item) => fits?.(item) ?? true));
    cursor = page.nextCursor ?? undefined;
  } while (cursor && items.length < enough);
  return items.slice(0, enough);
}

/** All of them, by name: for choosing one, and for totals. */
export function useAccounts(): UseQueryResult<Account[]> {
  return useQuery({
    queryKey: ['accounts'],
    async queryFn() {
      const accounts = await readList((query) => api.GET('/api/accounts', { params: { query } }));
      return accounts.sort((one, other) => one.name.localeCompare(other.name));
    },
  });
}

export const STARTING_ACCOUNTS = ['main', 'treasury'];

/** Each with its company's name. The two that every tenant starts with are left out until they are used, or `chosen`. */
export function useAccountChoices(
  chosen: string[],
): { value: string; label: string; isOwn: boolean }[] {
  const [accounts, bankAccounts] = [useAccounts().data ?? [], useBankAccounts().data ?? []];
  const holdersOf = (name: string): string[] => [
    ...new Set(
      bankAccounts.filter((bank) => bank.accounts.includes(name)).map((bank) => bank.name),
    ),
  ];
  const isUnused = ({ name, balances }: Account): boolean =>
    STARTING_ACCOUNTS.includes(name) &&
    !chosen.includes(name) &&
    balances !== null &&
    Object.keys(balances).length + holdersOf(name).length === 0;
  const hasCompanies = accounts.length > STARTING_ACCOUNTS.length;
  return accounts
    .filter((account) => !hasCompanies || !isUnused(account))
    .map(({ name, balances }) => ({
      value: name,
      label: [name, ...holdersOf(name)].slice(0, 2).join(' · '),
      isOwn: balances !== null,
    }));
}

export const BANK_ACCOUNTS = queryOptions({
  queryKey: ['bank-accounts'],
  queryFn: () => readList((query) => api.GET('/api/bank-accounts', { params: { query } })),
});

export function useBankAccounts(): UseQueryResult<BankAccount[]> {
  return useQuery(BANK_ACCOUNTS);
}

export function useBankAccountChoices(): { value: string; label: string }[] {
  return (useBankAccounts().data ?? []).map((one) => ({
    value: one.bankAccountId,
    label: bankAccountTitle(one),
  }));
}

export function useBankAccountFinder(): (id: string | null | undefined) => BankAccount | undefined {
  const { data } = useBankAccounts();
  return (id) => data?.find(({ bankAccountId }) => bankAccountId === id);
}

export function useBankAccount(id: string | null | undefined): BankAccount | undefined {
  return useBankAccountFinder()(id);
}

/** All that are open, the earliest first. */
export function useOpenExpected(bankAccountId?: string): UseQueryResult<Expected[]> {
  return useQuery({
    queryKey: ['expected', bankAccountId],
    async queryFn() {
      const items = await readList((query) =>
        api.GET('/api/expected', {
          params: { query: { ...query, bankAccountId, status: 'open' } },
        }),
      );
      return items.sort((one, other) => one.date.localeCompare(other.date));
    },
  });
}

export function readPayment(paymentId: string): Promise<Payment> {
  return bodyOf(api.GET('/api/payments/{paymentId}', { params: { path: { paymentId } } }));
}

/** For a few payments, as each is a request. */
export function usePayments(paymentIds: string[]): Loading<Payment[]> {
  const results = useQueries({
    queries: paymentIds.map((paymentId) => ({
      queryKey: ['payment', paymentId],
      queryFn: () => readPayment(paymentId),
    })),
  });
  const payments = results.flatMap(({ data }) => data ?? []);
  return {
    data: payments.length === paymentIds.length ? payments : undefined,
    error: results.find(({ error }) => error)?.error,
    refetch: () => Promise.all(results.map(({ refetch }) => refetch())),
  };
}

/** Those that some account holds come first, as they are the likely choice. */
export function useAssetCodes(payableOnly = false): string[] {
  const assets = useApi('get', '/api/assets', {}, { staleTime: Infinity }).data?.data ?? [];
  const held = new Set(useAccounts().data?.flatMap(({ balances }) => Object.keys(balances ?? {})));
  const codes = assets.filter(({ payable }) => payable || !payableOnly).map(({ code }) => code);
  return [...codes.filter((code) => held.has(code)), ...codes.filter((code) => !held.has(code))];
}
