import { z } from 'zod';
import { PROVIDER_NAMES, providerAt, PROVIDERS, type ProviderName } from './providers';

export interface ModelSettings {
  /** The first is the default. Empty: no model is used. */
  models: string[];
  baseUrl: string;
  apiKey?: string;
  provider: ProviderName;
  /** Plans through JSON even if the server accepts tools. */
  forceJson: boolean;
  /** Matching lines may go to the model. */
  sendLines: boolean;
  contextTokens: number;
  /** The longest silence, before or within a reply. */
  idleMs: number;
  /** All of a turn's waiting for the model; its searches do not count. */
  totalMs: number;
}

const seconds = (fallback: number): z.ZodType<number> => z.coerce.number().positive().max(3_600).default(fallback);

export const modelEnvShape = {
  FLEETFIND_MODEL: z.string().default(''),
  OPENAI_BASE_URL: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL, such as http://127.0.0.1:11434/v1' })
    .default('https://api.openai.com/v1'),
  OPENAI_API_KEY: z.string().optional(),
  FLEETFIND_MODEL_PROVIDER: z.enum(PROVIDER_NAMES).optional(),
  FLEETFIND_MODEL_TOOLS: z.stringbool().default(true),
  FLEETFIND_MODEL_SEND_LINES: z.stringbool().default(false),
  FLEETFIND_MODEL_CONTEXT_TOKENS: z.coerce.number().int().min(4_096).max(1_000_000).optional(),
  FLEETFIND_MODEL_IDLE_SECONDS: seconds(60),
  FLEETFIND_MODEL_TOTAL_SECONDS: seconds(180),
};

export function toModelSettings(env: z.infer<z.ZodObject<typeof modelEnvShape>>): ModelSettings {
  const provider = env.FLEETFIND_MODEL_PROVIDER ?? providerAt(env.OPENAI_BASE_URL);
  const names = env.FLEETFIND_MODEL.split(/[,，]/).map((name) => name.trim());
  return {
    models: [...new Set(names.filter(Boolean))],
    baseUrl: env.OPENAI_BASE_URL,
    apiKey: env.OPENAI_API_KEY,
    provider,
    forceJson: !env.FLEETFIND_MODEL_TOOLS,
    sendLines: env.FLEETFIND_MODEL_SEND_LINES,
    contextTokens: env.FLEETFIND_MODEL_CONTEXT_TOKENS ?? PROVIDERS[provider].contextTokens,
    idleMs: 1_000 * env.FLEETFIND_MODEL_IDLE_SECONDS,
    totalMs: 1_000 * env.FLEETFIND_MODEL_TOTAL_SECONDS,
  };
}
