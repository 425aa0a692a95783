import type { SignIn } from '@fleetfind/contracts';
import { TestApi, type Call } from '@fleetfind/testkit';
import { parseSetCookie, stringifyCookie } from 'cookie';

/** Calls a gateway as the console does: with the cookies that it was given, and no token. It follows no redirect. */
export class CookieClient extends TestApi {
  readonly cookies: Record<string, string | undefined> = {};

  constructor(url: string) {
    super(url, '');
  }

  override async fetch(path: string, { body, method = body ? 'POST' : 'GET', headers }: Call = {}): Promise<Response> {
    const json = body ? { 'content-type': 'application/json' } : undefined;
    const response = await fetch(new URL(path, this.url), {
      method,
      headers: { cookie: stringifyCookie(this.cookies), ...json, ...headers },
      body: JSON.stringify(body),
      redirect: 'manual',
    });
    for (const { name, value } of response.headers.getSetCookie().map((header) => parseSetCookie(header))) {
      this.cookies[name] = value || undefined;
    }
    return response;
  }
}

export async function signedIn(url: string, body: SignIn): Promise<CookieClient> {
  const client = new CookieClient(url);
  await client.json('/api/sign-in', { body });
  return client;
}

export async function statusOf(api: TestApi, path = '/api/me', call?: Call): Promise<number> {
  const response = await api.fetch(path, call);
  await response.body?.cancel();
  return response.status;
}
