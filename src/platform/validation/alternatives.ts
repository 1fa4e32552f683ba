import { ApiExtension } from '@nestjs/swagger';

const EXTENSION = 'x-alternatives';

interface Schema {
  [EXTENSION]?: string[][];
  properties?: Record<string, object>;
  allOf?: object[];
}

/** Tells OpenAPI that all the fields of one of these groups are required. `faultsBetweenFields` does the checking. */
export function NeedsOneOf(...groups: string[][]): ClassDecorator {
  return ApiExtension(EXTENSION, groups);
}

/** Each group repeats its fields' schemas, since client generators ignore a bare `required`. */
export function describeAlternatives(schema: Schema | { $ref: string }): void {
  if ('$ref' in schema || !schema[EXTENSION]) return;
  const { properties = {} } = schema;
  const anyOf = schema[EXTENSION].filter((group) => group.every((name) => name in properties)).map(
    (required) => ({
      type: 'object',
      required,
      properties: Object.fromEntries(required.map((name) => [name, properties[name]])),
    }),
  );
  schema.allOf = [{ anyOf }];
  delete schema[EXTENSION];
}
