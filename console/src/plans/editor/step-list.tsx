import { ActionIcon, Button, Group, Paper, Text } from '@mantine/core';
import { ArrowDownIcon, ArrowUpIcon, PlusIcon } from 'lucide-react';
import { type ReactNode, memo, useCallback, useState } from 'react';
import type { Step } from '../../api/types';
import type { Form } from '../../forms/use-action-form';
import { STEP_TYPES } from '../plan-words';
import type { StartingPoint } from './starting-points';
import { StepFields } from './step-fields';
import {
  type TypedStep,
  blankStep,
  resultAssetOf,
  takesResultOf,
  withoutResultOf,
} from './typed-step';
import './step-list.css';

// The fields of a thousand steps would make every key press slow.
const MOST_OPEN_AT_FIRST = 10;

/** The steps of a plan that is being typed, which can be added, moved and removed. */
export function StepList({ form }: { form: Form<StartingPoint['initial']> }): ReactNode {
  const { steps } = form.values;
  const [folded, setFolded] = useState(
    () => new Set(steps.length > MOST_OPEN_AT_FIRST ? steps.map(({ id }) => id) : []),
  );
  const unfold = useCallback(
    (id: string) => setFolded((ids) => new Set([...ids].filter((other) => other !== id))),
    [],
  );
  const faultyPaths = Object.keys(form.errors);
  const faulty = steps.find(
    ({ id }, index) => folded.has(id) && faultyPaths[0]?.startsWith(`steps.${index}.`),
  );
  if (faulty) unfold(faulty.id);

  // Faults are kept by place, and would be left beside other steps.
  function rearrange(next: TypedStep[]): void {
    form.setValues({ steps: next });
    form.clearErrors();
  }

  function remove(removed: TypedStep): void {
    rearrange(
      steps.filter(({ id }) => id !== removed.id).map((step) => withoutResultOf(step, removed)),
    );
  }

  /** Undefined at either end, and where a step would come before the one whose result it takes. */
  function swapWithNext(index: number): (() => void) | undefined {
    const [upper, lower] = [steps[index], steps[index + 1]];
    if (!upper || !lower || takesResultOf(lower, upper)) return undefined;
    return () => rearrange(steps.toSpliced(index, 2, lower, upper));
  }

  function add(type: Step['type']): void {
    const last = steps.at(-1);
    form.insertListItem('steps', blankStep(type, last && resultAssetOf(last)));
  }

  return (
    <>
      <div className="typed-steps">
        {steps.map((step, index) =>
          folded.has(step.id) ? (
            <FoldedStep
              key={step.id}
              id={step.id}
              number={index + 1}
              words={inBrief(step)}
              unfold={unfold}
            />
          ) : (
            <Paper
              key={step.id}
              withBorder
              p="md"
              radius={8}
              role="group"
              aria-label={`Step ${index + 1}`}
            >
              <Group justify="space-between" wrap="nowrap" align="flex-start" mb="sm">
                <div>
                  <Text fw={600}>
                    {index + 1}. {STEP_TYPES[step.type].label}
                  </Text>
                  <Text size="xs" c="dimmed">
                    {STEP_TYPES[step.type].effect}{' '}
                    {step.earlier?.row && `Spreadsheet row ${step.earlier.row}.`}
                  </Text>
                </div>
                <Group gap={2} wrap="nowrap">
                  <Move label="Move up" Icon={ArrowUpIcon} move={swapWithNext(index - 1)} />
                  <Move label="Move down" Icon={ArrowDownIcon} move={swapWithNext(index)} />
                  <Button variant="subtle" flex="none" onClick={() => remove(step)}>
                    Remove
                  </Button>
                </Group>
              </Group>
              <StepFields
                form={form}
                at={`steps.${index}.`}
                step={step}
                earlier={steps.slice(0, index)}
                faultyPaths={faultyPaths}
              />
            </Paper>
          ),
        )}
      </div>
      <Group gap="xs">
        {(Object.keys(STEP_TYPES) as Step['type'][]).map((type) => (
          <Button
            key={type}
            variant="default"
            leftSection={<PlusIcon size={14} />}
            onClick={() => add(type)}
          >
            Add {STEP_TYPES[type].noun}
          </Button>
        ))}
      </Group>
    </>
  );
}

function Move({
  label,
  Icon,
  move,
}: {
  label: string;
  Icon: typeof ArrowUpIcon;
  move?: () => void;
}): ReactNode {
  return (
    <ActionIcon variant="subtle" aria-label={label} title={label} disabled={!move} onClick={move}>
      <Icon size={16} />
    </ActionIcon>
  );
}

function inBrief({
  type,
  beneficiary,
  from,
  to,
  amount,
  asset,
  remittance,
  earlier,
}: TypedStep): string {
  const what = `${STEP_TYPES[type].label} ${type === 'pay' ? beneficiary.name : [from, to].filter(Boolean).join(' to ')}`;
  return [what, amount && `${amount} ${asset}`, remittance, earlier?.row && `row ${earlier.row}`]
    .filter(Boolean)
    .join(' · ');
}

const FoldedStep = memo(function FoldedStep(props: {
  id: string;
  number: number;
  words: string;
  unfold: (id: string) => void;
}): ReactNode {
  return (
    <button
      type="button"
      className="folded-step"
      aria-expanded={false}
      onClick={() => props.unfold(props.id)}
    >
      <span>
        {props.number}. <bdi>{props.words}</bdi>
      </span>
      <span>Change</span>
    </button>
  );
});
