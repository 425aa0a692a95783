import { queryFields } from '@fleetfind/contracts';
import type { ChatCompletionTool } from 'openai/resources/chat/completions';
import { z } from 'zod';
import { TOOLS } from './tools';

const BOUNDS = ['minLength', 'maxLength', 'minItems', 'maxItems', 'minimum', 'maximum', 'exclusiveMinimum', 'pattern'];

/**
 * Without bounds or references. Ollama drops them, they swell llama.cpp's grammars, they cost tokens,
 * and the arguments are validated with the zod schema anyway.
 */
function toPlainSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...plain } = z.toJSONSchema(schema, {
    io: 'input',
    reused: 'inline',
    override: ({ jsonSchema }) => BOUNDS.forEach((bound) => Reflect.deleteProperty(jsonSchema, bound)),
  });
  return plain;
}

/** A caller who may not read contents is not offered the fields that do. */
function querySchemaFor(mayReadContents: boolean): Record<string, unknown> {
  const fields = z.strictObject(queryFields);
  return toPlainSchema(mayReadContents ? fields : fields.omit({ content: true, hash: true, follow: true }));
}

interface PlainSchema {
  type?: string | string[];
  enum?: string[];
  items?: PlainSchema;
  properties?: Record<string, PlainSchema>;
  anyOf?: PlainSchema[];
  description?: string;
}

function outline({ type, enum: values, items, properties, anyOf, description }: PlainSchema): string {
  const fields = Object.entries(properties ?? {}).map(([name, field]) => `${name}: ${outline(field)}`);
  const choices = values?.map((value) => `"${value}"`) ?? anyOf?.map(outline) ?? [type].flat();
  const shape = properties ? `{\n${fields.join('\n')}\n}` : items ? `[${outline(items)}]` : choices.join('|');
  return description ? `${shape} // ${description}` : shape;
}

/** The schema for a prompt, in about half the tokens of its JSON. */
export function queryOutlineFor(mayReadContents: boolean): string {
  return outline(querySchemaFor(mayReadContents));
}

export function toolsFor(mayReadContents: boolean): ChatCompletionTool[] {
  const tool = (name: keyof typeof TOOLS, parameters: Record<string, unknown>): ChatCompletionTool => ({
    type: 'function',
    function: { name, description: TOOLS[name].description, parameters },
  });
  return [
    tool('search_files', querySchemaFor(mayReadContents)),
    tool('list_hosts', toPlainSchema(TOOLS.list_hosts.schema)),
  ];
}

/** What a model without tool calling answers in: no searches means a plain question. */
export function planSchemaFor(mayReadContents: boolean, maxSearches: number): object {
  return {
    type: 'object',
    properties: { searches: { type: 'array', items: querySchemaFor(mayReadContents), maxItems: maxSearches } },
    required: ['searches'],
    additionalProperties: false,
  };
}
