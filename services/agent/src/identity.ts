import { enrolmentSchema } from '@fleetfind/contracts';
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { chmod, link, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';

const FORMAT = 1;
const FILE = 'identity.json';

const identitySchema = z.object({
  format: z.literal(FORMAT),
  password: z.string(),
  /** Absent until a gateway has accepted the password. */
  enrolled: enrolmentSchema
    .extend({ gatewayUrl: z.string(), gatewayCa: z.string().optional(), joinTokenSha256: z.string() })
    .optional(),
});
export type Identity = z.infer<typeof identitySchema>;
export type Enrolled = NonNullable<Identity['enrolled']>;

export const sha256 = (data: string | Buffer): string => createHash('sha256').update(data).digest('hex');

export async function readIdentity(dataDir: string): Promise<Identity | undefined> {
  const path = join(dataDir, FILE);
  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (text === undefined) return undefined;
  const format = Number(/"format":\s*(\d+)/.exec(text)?.[1]);
  if (format > FORMAT)
    throw new Error(
      `${path} has format ${format}, and this agent reads format ${FORMAT}. Nothing was changed. Upgrade the agent.`,
    );
  try {
    return identitySchema.parse(JSON.parse(text));
  } catch {
    throw new Error(`${path} is damaged. Delete it, have an admin revoke this host, and join again.`);
  }
}

async function publish(dataDir: string, identity: Identity, place: typeof link): Promise<void> {
  const draft = join(dataDir, `${FILE}.${randomUUID()}`);
  await writeFile(draft, `${JSON.stringify(identity, undefined, 2)}\n`, { mode: 0o600, flush: true });
  await place(draft, join(dataDir, FILE)).finally(() => rm(draft, { force: true }));
}

export function saveIdentity(dataDir: string, identity: Identity): Promise<void> {
  return publish(dataDir, identity, rename);
}

/** The password is on disk before any gateway hears of it, and processes that start together get the same one. */
export async function openIdentity(dataDir: string): Promise<Identity> {
  const existing = await readIdentity(dataDir);
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await chmod(dataDir, 0o700);
  if (existing) return existing;
  await publish(dataDir, { format: FORMAT, password: randomBytes(32).toString('base64url') }, link).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EEXIST') throw error;
    },
  );
  return openIdentity(dataDir);
}
