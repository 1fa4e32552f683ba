import { NativeSelect, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useBankAccounts } from '../../api/lookups';
import { PayeeSuggestions } from '../../beneficiaries/payee-suggestions';
import {
  AccountField,
  AmountField,
  AssetField,
  ChoiceField,
  CodeField,
  type FieldProps,
  Fields,
  TextField,
} from '../../forms/fields';
import { AddressFields, NumberFields, type TypedParty } from '../../forms/party';
import { STEP_TYPES } from '../plan-words';
import { CHARGE_BEARERS, STEP_REFERENCE } from '../step-words';
import { SwapPrice } from './swap-price';
import { type TypedAmount, type TypedStep, isConverted } from './typed-step';

interface StepProps {
  form: FieldProps['form'] & {
    setFieldValue: (path: string, value: string | boolean | TypedParty) => void;
  };
  /** What the fields' paths start with. */
  at: string;
  step: TypedStep;
  earlier: TypedStep[];
  faultyPaths: string[];
}

export function StepFields(props: StepProps): ReactNode {
  const { form, at, step } = props;
  switch (step.type) {
    case 'pay':
      return <PayFields {...props} />;
    case 'swap':
      return <SwapFields {...props} />;
    case 'transfer':
      return (
        <Fields columns={3}>
          <AccountField form={form} path={`${at}to`} label="To account" ofAnybody />
          <AssetField form={form} path={`${at}asset`} label="Currency" />
          <StepAmount {...props} />
        </Fields>
      );
    case 'borrow':
    case 'repay':
      return <LoanFields {...props} />;
  }
}

/** A typed amount or, after the first step, the result of an earlier one. */
function StepAmount(
  props: Omit<StepProps, 'step'> & { step: TypedAmount; label?: string; sourceLabel?: string },
): ReactNode {
  const { form, at, step, earlier, label = 'Amount', sourceLabel = 'Take from' } = props;
  const sources = earlier.map(({ id, type }, index) => ({
    value: id,
    label: `Result of step ${index + 1} (${STEP_TYPES[type].noun})`,
  }));
  return (
    <>
      {sources.length > 0 && (
        <ChoiceField
          form={form}
          path={`${at}source`}
          label={sourceLabel}
          choices={[{ value: '', label: 'A fixed amount' }, ...sources]}
        />
      )}
      {!step.source && <AmountField form={form} path={`${at}amount`} label={label} />}
    </>
  );
}

const SIDES = [
  { value: 'sell', label: 'What is sold' },
  { value: 'buy', label: 'What is bought' },
  { value: 'deal', label: 'Both, in a deal with the bank' },
];

function SwapFields(props: StepProps): ReactNode {
  const { form, at, step } = props;
  const inAsset = (asset: string): string => asset && ` in ${asset}`;
  const [amount, limit] =
    step.side === 'sell'
      ? [`Amount${inAsset(step.from)}`, `Buy at least${inAsset(step.to)}`]
      : [`Amount${inAsset(step.to)}`, `Spend at most${inAsset(step.from)}`];
  return (
    <Stack gap="sm">
      <Fields columns={3}>
        <AssetField form={form} path={`${at}from`} label="Sell" />
        <AssetField form={form} path={`${at}to`} label="Buy" />
        <NativeSelect
          label="The amount is"
          data={SIDES}
          value={step.side}
          onChange={(event) => {
            // The limit would turn into one of the other currency.
            form.setFieldValue(`${at}limit`, '');
            if (event.currentTarget.value === 'deal') form.setFieldValue(`${at}source`, '');
            form.setFieldValue(`${at}side`, event.currentTarget.value);
          }}
        />
        {step.side === 'deal' ? (
          <>
            <AmountField form={form} path={`${at}amount`} label={`Sold${inAsset(step.from)}`} />
            <AmountField form={form} path={`${at}limit`} label={`Bought${inAsset(step.to)}`} />
            <TextField form={form} path={`${at}deal`} label="Bank's reference of the deal" />
          </>
        ) : (
          <>
            <StepAmount {...props} label={amount} />
            <AmountField form={form} path={`${at}limit`} label={`${limit} (optional)`} />
          </>
        )}
      </Fields>
      {step.from && step.to && step.from !== step.to && step.side !== 'deal' && (
        <SwapPrice step={step} />
      )}
    </Stack>
  );
}

function LoanFields(props: StepProps): ReactNode {
  const { form, at, step } = props;
  const [lender, security] = step.type === 'borrow' ? ['from', 'Pledge'] : ['to', 'Release'];
  return (
    <Fields columns={3}>
      <AccountField form={form} path={at + lender} label="Lender" />
      <AssetField form={form} path={`${at}asset`} label="Currency" />
      <StepAmount {...props} />
      <AssetField form={form} path={`${at}security.asset`} label={`${security} in (optional)`} />
      <StepAmount
        {...props}
        at={`${at}security.`}
        step={step.security}
        label={`${security} this much (optional)`}
        sourceLabel={`${security} what`}
      />
    </Fields>
  );
}

const PRIORITIES = [
  { value: '', label: 'Normal' },
  { value: 'urgent', label: 'Urgent' },
  { value: 'instant', label: 'Instant' },
];
const CHARGES = [
  { value: '', label: CHARGE_BEARERS.SHAR },
  { value: 'DEBT', label: CHARGE_BEARERS.DEBT },
  { value: 'CRED', label: CHARGE_BEARERS.CRED },
];
const RARE_FIELDS = /address|creditorReference|purpose|priority|chargeBearer/;

function PayFields(props: StepProps): ReactNode {
  const { form, at, step, faultyPaths } = props;
  const hasHiddenFault = faultyPaths.some((path) => path.startsWith(at) && RARE_FIELDS.test(path));
  return (
    <Stack gap="sm">
      <Fields columns={3}>
        <TextField form={form} path={`${at}beneficiary.name`} label="Beneficiary" />
        <AssetField form={form} path={`${at}asset`} label="Currency" payable />
        <StepAmount {...props} />
      </Fields>
      <ConversionFields {...props} />
      <PayeeSuggestions
        typed={step.beneficiary}
        onPick={(party) => form.setFieldValue(`${at}beneficiary`, party)}
      />
      <Fields columns={3}>
        <NumberFields form={form} at={`${at}beneficiary.`} party={step.beneficiary} isPayee />
      </Fields>
      <Fields columns={3}>
        <TextField
          form={form}
          path={`${at}remittance`}
          label="Message to the beneficiary (optional)"
          description="Goes to the bank with the payment."
        />
        <TextField
          form={form}
          path={`${at}reference`}
          label={`${STEP_REFERENCE} (optional)`}
          description="Never sent to the bank. It stops an invoice being paid twice."
        />
        <CodeField
          form={form}
          path={`${at}code`}
          description="In your general ledger. If left empty, the beneficiary's."
        />
      </Fields>
      <details ref={(details) => void (hasHiddenFault && details?.setAttribute('open', ''))}>
        <summary>Address, creditor reference, priority and charges</summary>
        <Stack gap="sm" mt="sm">
          <AddressFields form={form} at={`${at}beneficiary.`} columns={5} />
          <Fields columns={4}>
            <TextField
              form={form}
              path={`${at}creditorReference`}
              label="Creditor reference"
              description="RF, QR or Belgian, in place of a message."
            />
            <TextField
              form={form}
              path={`${at}purpose`}
              label="Purpose code"
              placeholder="SUPP"
              onInput={({ currentTarget: { value } }) => {
                // One salary makes the plan a payroll.
                if (value.trim().toUpperCase() === 'SALA' && !isConverted(step))
                  form.setFieldValue('batchBooking', true);
              }}
            />
            <ChoiceField form={form} path={`${at}priority`} label="Priority" choices={PRIORITIES} />
            <ChoiceField form={form} path={`${at}chargeBearer`} label="Charges" choices={CHARGES} />
          </Fields>
        </Stack>
      </details>
    </Stack>
  );
}

/** Offered wherever there is a bank account in another currency. */
function ConversionFields({ form, at, step }: StepProps): ReactNode {
  const held = useBankAccounts().data?.map(({ asset }) => asset) ?? [];
  const others = [...new Set([...held, step.fromAsset])]
    .filter((asset) => asset && asset !== step.asset)
    .sort();
  if (!step.asset || others.length === 0) return null;
  return (
    <>
      <Fields columns={3}>
        <ChoiceField
          form={form}
          path={`${at}fromAsset`}
          label="Bank converts from"
          choices={[{ value: '', label: `Nothing: pay from ${step.asset}` }, ...others]}
        />
        {isConverted(step) && (
          <AmountField
            form={form}
            path={`${at}limit`}
            label={`Set aside at most, in ${step.fromAsset} (optional)`}
          />
        )}
      </Fields>
      {isConverted(step) && (
        <SwapPrice step={{ ...step, from: step.fromAsset, to: step.asset, side: 'buy' }} />
      )}
    </>
  );
}
