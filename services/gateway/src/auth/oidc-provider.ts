import { FleetfindError } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import * as client from 'openid-client';
import { z } from 'zod';
import { GatewaySettings } from '../app/gateway-settings';
import { readEnv } from '../app/env-settings';

const TIMEOUT_SECONDS = 10;
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

const issuerSchema = z.url().refine((issuer) => {
  const url = URL.parse(issuer);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.includes(url.hostname));
}, 'must be an https:// address');

const VARIABLES = {
  FLEETFIND_OIDC_ISSUER: issuerSchema.optional(),
  FLEETFIND_OIDC_CLIENT_ID: z.string().optional(),
  FLEETFIND_OIDC_CLIENT_SECRET: z.string().optional(),
  FLEETFIND_OIDC_SCOPES: z.string().default('openid email profile'),
  FLEETFIND_OIDC_NAME_CLAIM: z.string().default('email'),
};

/** The secrets of one sign-in, which its browser holds between the two redirects. */
export interface Attempt {
  verifier: string;
  state: string;
  nonce: string;
}

export interface Identity {
  /** Unique across providers, and never given to another person. */
  subject: string;
  /** Absent if the provider gave none, or an e-mail address that it has not verified. */
  name?: string;
}

/** Speaks OpenID Connect: the authorization code flow with PKCE, state and nonce. */
@Injectable()
export class OidcProvider {
  private readonly env: z.infer<z.ZodObject<typeof VARIABLES>>;
  private discovered?: Promise<client.Configuration>;

  constructor(settings: GatewaySettings) {
    this.env = readEnv(settings, VARIABLES);
    if (!this.env.FLEETFIND_OIDC_ISSUER !== !this.env.FLEETFIND_OIDC_CLIENT_ID) {
      throw new Error('OIDC needs both FLEETFIND_OIDC_ISSUER and FLEETFIND_OIDC_CLIENT_ID. Set both, or neither.');
    }
  }

  get isSetUp(): boolean {
    return this.env.FLEETFIND_OIDC_ISSUER !== undefined;
  }

  async begin(redirectUri: string): Promise<{ url: string; attempt: Attempt }> {
    const [verifier, state, nonce] = [client.randomPKCECodeVerifier(), client.randomState(), client.randomNonce()];
    const url = client.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: redirectUri,
      scope: this.env.FLEETFIND_OIDC_SCOPES,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
    });
    return { url: url.href, attempt: { verifier, state, nonce } };
  }

  async identify(callbackUrl: URL, { verifier, state, nonce }: Attempt): Promise<Identity> {
    const configuration = await this.configuration();
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce, idTokenExpected: true };
    const tokens = await client.authorizationCodeGrant(configuration, callbackUrl, checks);
    const idToken = tokens.claims();
    if (!idToken) throw new Error('The provider sent no ID token.');
    const claim = this.env.FLEETFIND_OIDC_NAME_CLAIM;
    // In the code flow, the standard puts a scope's claims in the UserInfo reply; many providers add them here too.
    const claims =
      claim in idToken ? idToken : await client.fetchUserInfo(configuration, tokens.access_token, idToken.sub);
    const name = claims[claim];
    // Amazon Cognito sends the flag as text.
    const verified = claims.email_verified === true || claims.email_verified === 'true';
    const trusted = typeof name === 'string' && (claim !== 'email' || verified);
    return { subject: `${idToken.iss} ${idToken.sub}`, name: trusted ? name : undefined };
  }

  /** Discovered at first use, so that a provider which is down keeps no gateway from starting. */
  private configuration(): Promise<client.Configuration> {
    const { FLEETFIND_OIDC_ISSUER: issuer, FLEETFIND_OIDC_CLIENT_ID: id } = this.env;
    if (!issuer || !id) throw new FleetfindError(404, 'no-oidc', 'No OIDC provider is set up.');
    const url = new URL(issuer);
    const options = {
      timeout: TIMEOUT_SECONDS,
      execute: url.protocol === 'http:' ? [client.allowInsecureRequests] : [],
    };
    const authentication = clientAuthentication(this.env.FLEETFIND_OIDC_CLIENT_SECRET);
    this.discovered ??= client.discovery(url, id, undefined, authentication, options).catch((error: unknown) => {
      this.discovered = undefined;
      throw error;
    });
    return this.discovered;
  }
}

/** Basic is the standard's default, for a provider that lists no method. */
function clientAuthentication(secret: string | undefined): client.ClientAuth {
  if (!secret) return client.None();
  return (server, ...request) => {
    const methods = server.token_endpoint_auth_methods_supported ?? ['client_secret_basic'];
    const method = methods.includes('client_secret_basic') ? client.ClientSecretBasic : client.ClientSecretPost;
    return method(secret)(server, ...request);
  };
}
