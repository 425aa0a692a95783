/** Abstract classes double as injection tokens. */
export abstract class GatewaySettings {
  abstract readonly redisUrl: string;
  /** PEM of the CA behind Redis's certificate, unless that is a public one. */
  abstract readonly redisCa?: string;
  /** Redis as hosts reach it, without credentials. Default: `redisUrl`'s address. */
  abstract readonly agentRedisUrl?: string;
  abstract readonly port: number;
  abstract readonly listen: string;
  /** PEM. Absent: plain HTTP. */
  abstract readonly tls?: { cert: string; key: string };
  /** PEM of the CA behind the certificate that hosts are shown. Join tokens pin it. */
  abstract readonly ca?: string;
  /** The gateway as people and hosts reach it. Default: as each request names it. */
  abstract readonly publicUrl?: string;
  /** Believe the X-Forwarded-* headers of one proxy in front. */
  abstract readonly behindProxy?: boolean;
  abstract readonly adminToken?: string;
  /** The built console. */
  abstract readonly webDir: string;
  /** pino's level. Default: info. */
  abstract readonly logLevel?: string;
  /** Each module reads its own variables from here: models, OIDC, limits. */
  abstract readonly env: Readonly<Record<string, string | undefined>>;
}
