/** For a request that names no time zone. */
export const GATEWAY_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;
