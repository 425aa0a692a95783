import { describeIssues } from '@fleetfind/contracts';
import { z } from 'zod';
import type { GatewaySettings } from './gateway-settings';

export const wholeNumber = (fallback: number, max: number): z.ZodType<number> =>
  z.coerce.number().int().min(1).max(max).default(fallback);

export const amount = (fallback: number): z.ZodType<number> => z.coerce.number().positive().default(fallback);

/** An empty variable counts as unset, as compose files and unit files often leave them so. */
export function readEnv<Shape extends z.ZodRawShape>(
  { env }: GatewaySettings,
  shape: Shape,
): z.infer<z.ZodObject<Shape>> {
  const values = Object.keys(shape).map((name) => [name, env[name]?.trim() || undefined]);
  const parsed = z.object(shape).safeParse(Object.fromEntries(values));
  if (!parsed.success) throw new Error(`A setting is not valid. ${describeIssues(parsed.error)}`);
  return parsed.data;
}
