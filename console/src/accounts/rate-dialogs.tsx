import { Button, Group, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { fileBody } from '../api/client';
import { FieldFault } from '../api/errors';
import type { Schemas } from '../api/types';
import { counted } from '../format/text';
import { asTyped, readRate } from '../format/typed-amount';
import { ActionDialog } from '../forms/action-dialog';
import { AmountField, AssetField, Fields, TextField } from '../forms/fields';
import { FileDrop } from '../forms/file-drop';
import type { Subject } from '../forms/subject';
import type { Sending } from '../forms/use-action-form';
import { useSearch } from '../ui/use-search';

const EFFECT = 'Later swaps and loans use these rates. What is already booked stays as it is.';
const BLANK_ROW = { asset: '', rate: '' };

export function EditRates({ current }: { current?: Schemas['RatesView'] }): ReactNode {
  const rows = Object.entries(current?.rates ?? {}).map(([asset, rate]) => ({
    asset,
    rate: asTyped(rate),
  }));
  const initial = {
    base: current?.base ?? '',
    spreadBps: String(current?.spreadBps ?? 0),
    rows: rows.length > 0 ? rows : [BLANK_ROW],
  };

  async function send(
    { base, spreadBps, rows: typed }: typeof initial,
    { write, version }: Sending<unknown>,
  ): Promise<string> {
    const rates: Record<string, string> = {};
    for (const [index, { asset, rate }] of typed.entries()) {
      if (!asset || asset in rates)
        throw new FieldFault(`rows.${index}.asset`, 'must be chosen, and only once');
      rates[asset] = readRate(rate, `rows.${index}.rate`);
    }
    if (!/^\d+$/.test(spreadBps.trim()))
      throw new FieldFault('spreadBps', 'must be a whole number');
    await write.PUT('/api/rates', { body: { base, rates, spreadBps: Number(spreadBps), version } });
    return 'The rates are replaced.';
  }
  function fieldAt(path: string, values: typeof initial): string {
    const index = values.rows.findIndex(({ asset }) => path === `rates.${asset}`);
    return index < 0 ? path : `rows.${index}.rate`;
  }

  return (
    <ActionDialog
      name="edit"
      label="Edit rates"
      title="Edit rates"
      confirm="Replace rates"
      initial={initial}
      subject={current && subjectOf(current)}
      fieldAt={fieldAt}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            {EFFECT} Every rate below counts as current from now, so check them all.
          </Text>
          <Fields>
            <AssetField form={form} path="base" label="Base" />
            <TextField
              form={form}
              path="spreadBps"
              label="Spread in basis points"
              inputMode="numeric"
            />
          </Fields>
          {form.values.rows.map((_, index) => (
            <Group key={index} gap="xs" align="flex-start" wrap="nowrap" grow>
              <AssetField form={form} path={`rows.${index}.asset`} label="Currency" />
              <AmountField
                form={form}
                path={`rows.${index}.rate`}
                label={`For 1 ${form.values.base}`}
              />
              <Button variant="subtle" mt={26} onClick={() => form.removeListItem('rows', index)}>
                Remove
              </Button>
            </Group>
          ))}
          <Button variant="default" onClick={() => form.insertListItem('rows', BLANK_ROW)}>
            Add a rate
          </Button>
        </>
      )}
    </ActionDialog>
  );
}

function subjectOf({ base, spreadBps, rates, version }: Schemas['RatesView']): Subject {
  const facts = { Base: base, Spread: counted(spreadBps, 'basis point'), ...rates };
  return { version, facts };
}

export function UploadRates(): ReactNode {
  const [file, setFile] = useState<File>();
  // The button outlives its dialog, which must not open with an earlier day's file.
  const [{ dialog }] = useSearch();
  if (file && dialog !== 'upload') setFile(undefined);
  async function send(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    if (!file) throw new FieldFault('file', 'must be chosen');
    await write.PUT('/api/rates', fileBody(file, 'application/xml'));
    return 'The rates are replaced.';
  }
  return (
    <ActionDialog
      name="upload"
      label="Upload ECB file"
      title="Load the ECB's daily rates"
      confirm="Replace rates"
      initial={{}}
      send={send}
    >
      {() => (
        <>
          <Text size="sm">{EFFECT} The spread is kept.</Text>
          <FileDrop
            label={file?.name ?? 'Choose or drop the file'}
            hint="eurofxref-daily.xml, as the European Central Bank publishes it."
            accept=".xml"
            onFiles={([chosen]) => setFile(chosen)}
          />
        </>
      )}
    </ActionDialog>
  );
}
