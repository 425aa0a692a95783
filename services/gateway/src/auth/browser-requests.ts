import { FleetfindError } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { GatewaySettings } from '../app/gateway-settings';

/** The provider's redirect is a navigation from another site, which a strict cookie would not accompany. */
const SAME_SITE = { session: 'strict', oidc: 'lax' } as const;
type CookieName = keyof typeof SAME_SITE;

/** The console's cookies, and the check that a request which carries them came from the console. */
@Injectable()
export class BrowserRequests {
  private readonly publicUrl?: URL;

  constructor({ publicUrl }: GatewaySettings) {
    this.publicUrl = publicUrl ? new URL(publicUrl) : undefined;
  }

  origin(request: FastifyRequest): string {
    return this.publicUrl?.origin ?? `${request.protocol}://${request.host}`;
  }

  readCookie(request: FastifyRequest, name: CookieName): string | undefined {
    return parseCookie(request.headers.cookie ?? '')[this.fullName(request, name)] || undefined;
  }

  setCookie(reply: FastifyReply, name: CookieName, value: string, seconds: number): void {
    const { request } = reply;
    const options = { httpOnly: true, path: '/', sameSite: SAME_SITE[name], secure: this.isSecure(request) };
    reply.header(
      'set-cookie',
      stringifySetCookie({ ...options, name: this.fullName(request, name), value, maxAge: seconds }),
    );
  }

  clearCookie(reply: FastifyReply, name: CookieName): void {
    this.setCookie(reply, name, '', 0);
  }

  /**
   * SameSite alone would admit other ports and sibling domains. Browsers send Sec-Fetch-Site to HTTPS and loopback
   * addresses, and Origin with every request that is not a GET; a request with neither is no page's write.
   */
  requireSameOrigin(request: FastifyRequest): void {
    const { origin, 'sec-fetch-site': site } = request.headers;
    const isOwn = (host?: string): boolean => host !== undefined && [request.host, this.publicUrl?.host].includes(host);
    if (site ? site === 'same-origin' || site === 'none' : !origin || isOwn(URL.parse(origin)?.host)) return;
    throw new FleetfindError(
      403,
      'cross-origin',
      'This request came from another site. Use the console or a bearer token; behind a proxy, set FLEETFIND_PUBLIC_URL.',
    );
  }

  private isSecure(request: FastifyRequest): boolean {
    return request.protocol === 'https' || this.publicUrl?.protocol === 'https:';
  }

  /** Browsers let no other domain set a __Host- cookie. */
  private fullName(request: FastifyRequest, name: CookieName): string {
    return `${this.isSecure(request) ? '__Host-' : ''}fleetfind_${name}`;
  }
}
