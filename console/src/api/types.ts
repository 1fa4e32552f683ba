import type { components, paths } from '../../generated/api';

// A list is CSV only when asked for as such, and is then read as a blob.
type WithoutCsv<Answer> = Answer extends { content: infer Content }
  ? { content: Omit<Content, 'text/csv'> }
  : Answer;
type JsonOperation<Operation> = Operation extends { responses: infer Answers }
  ? Omit<Operation, 'responses'> & {
      responses: { [Status in keyof Answers]: WithoutCsv<Answers[Status]> };
    }
  : Operation;

export type Routes = {
  [Path in keyof paths]: { [Method in keyof paths[Path]]: JsonOperation<paths[Path][Method]> };
};

export type Schemas = components['schemas'];

export type Problem = Schemas['Problem'];

export type Plan = Schemas['PlanView'];
export type Step = Plan['steps'][number];
export type Payment = Schemas['PaymentView'];
export type BankFile = Schemas['FileView'];
export type BankAccount = Schemas['BankAccountDetailsView'];
export type Account = Schemas['AccountView'];
export type Line = Schemas['LineView'];
export type LineDetails = Schemas['LineDetailsView'];
export type Statement = Schemas['StatementView'];
export type Expected = Schemas['ExpectedView'];
export type Proposal = Schemas['ProposalView'];
export type Registered = Schemas['RegisteredView'];
export type PolicyRule = Schemas['PolicyRuleDto'];
export type Person = Schemas['PersonView'];
export type Me = Schemas['MeView'];
export type Scope = Me['scopes'][number];
export type Actor = Me['actor'];
export type HistoryEntry = Schemas['HistoryView'];

export interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
}
