import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'fleetfind', client_secret: 'the secret: with + and %' };

export interface Visitor {
  sub: string;
  email?: string;
  email_verified?: boolean;
}

/** A real OpenID provider on loopback, which signs in whoever `visitor` names without asking. */
export class IdentityProvider {
  visitor: Visitor = { sub: 'nobody' };
  issuer = '';
  private readonly server = createServer();

  /** Gives the variables that point a gateway here. It answers 503 until `serve` is called. */
  async listen(): Promise<Record<string, string>> {
    this.server.on('request', (_request, response) => response.writeHead(503).end());
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    // Another host name than the gateway's makes this another site, as a real provider is.
    this.issuer = `http://localhost:${(this.server.address() as AddressInfo).port}`;
    return {
      FLEETFIND_OIDC_ISSUER: this.issuer,
      FLEETFIND_OIDC_CLIENT_ID: CLIENT.client_id,
      FLEETFIND_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    };
  }

  serve(gatewayUrls: string[]): void {
    const provider = new Provider(this.issuer, {
      clients: [{ ...CLIENT, redirect_uris: gatewayUrls.map((url) => `${url}/api/sign-in/oidc/callback`) }],
      claims: { email: ['email', 'email_verified'], profile: ['name'] },
      cookies: { keys: ['signs the test cookies'] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, accountId) => ({ accountId, claims: () => ({ ...this.visitor }) }),
      jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2_048 }).privateKey.export({ format: 'jwk' })] },
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    });
    const protocol = provider.callback();
    this.server.removeAllListeners('request').on('request', (request, response) => {
      if (!request.url?.startsWith('/interaction/')) return void protocol(request, response);
      const accountId = this.visitor.sub;
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope('openid email profile');
      void grant
        .save()
        .then((grantId) =>
          provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId } }),
        );
    });
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}
