import { validateSync } from 'class-validator';
import { type Fault, invalid } from '../errors/refusal.js';
import { type Dto, type DtoClass, type Place, type Rule, fieldsOf } from './field.js';
import { isJsonObject } from './json.js';
import { cacheConstraintsByClass } from './validator-cache.js';

cacheConstraintsByClass();

// Enough for several faults in each of 1,000 steps, and a bound on the size of the answer.
const MAX_LISTED_FAULTS = 10_000;

/** Turns input into a tidied, valid DTO, or throws a refusal that lists every fault. */
export function readDto<Instance extends object>(
  dtoClass: DtoClass<Instance>,
  input: unknown,
): Instance {
  if (!isJsonObject(input)) throw invalid([{ path: '', message: 'must be a JSON object' }]);
  const faults: Fault[] = [];
  const dto = buildDto(dtoClass, input, { path: '', faults });
  if (faults.length > 0) throw invalid(faults.slice(0, MAX_LISTED_FAULTS));
  return dto;
}

export function buildDto<Instance extends object>(
  dtoClass: DtoClass<Instance>,
  input: Record<string, unknown>,
  { path, faults }: Place,
): Instance {
  const fields = fieldsOf(dtoClass);
  const dto: Instance & Dto = new dtoClass();
  const values = dto as Record<string, unknown>;
  const pathOf = (name: string): string => (path && name ? `${path}.${name}` : path + name);

  for (const [name, { rule, options }] of fields) {
    let value = input[name];
    if (rule.tidy && !isBlank(value)) {
      value = rule.tidy(value, { path: pathOf(name), faults }, values);
    }
    if (isBlank(value)) value = options.default;
    if (value !== undefined) values[name] = value;
  }
  for (const { property, constraints } of validateSync(dto, { forbidUnknownValues: false })) {
    faults.push({ path: pathOf(property), message: constraints?.field ?? 'is not valid' });
  }
  for (const fault of dto.faultsBetweenFields?.() ?? []) {
    faults.push({ path: pathOf(fault.path), message: fault.message });
  }
  for (const name of Object.keys(input)) {
    if (fields.has(name) || faults.length >= MAX_LISTED_FAULTS) continue;
    faults.push({ path: pathOf(name), message: unknownField(name, [...fields.keys()]) });
  }
  return dto;
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && !value.trim());
}

function unknownField(name: string, known: string[]): string {
  const simplified = name.toLowerCase().replace(/[\s_-]/g, '');
  const meant = known.find((candidate) => candidate.toLowerCase() === simplified);
  return meant ? `is not a known field; write "${meant}"` : 'is not a known field';
}

/** An object with fields of its own. One whose members are all blank counts as absent. */
export function nested(dtoClass: DtoClass): Rule {
  return {
    tidy(value, place) {
      if (!isJsonObject(value)) return value;
      const members = Object.entries(value);
      const isUnfilled = ([name, member]: [string, unknown]): boolean =>
        fieldsOf(dtoClass).has(name) && isBlank(member);
      if (members.length > 0 && members.every(isUnfilled)) return undefined;
      return buildDto(dtoClass, value, place);
    },
    faultIn: (value) => (value instanceof dtoClass ? undefined : 'must be an object'),
    schema: { type: dtoClass },
  };
}
