import { FleetfindClient } from '@fleetfind/client';
import { nodeTransport } from '@fleetfind/client/node';
import { messageOf } from '@fleetfind/contracts';
import { readFileSync } from 'node:fs';

const DEFAULT_URL = 'http://127.0.0.1:8080';

function trustedCa(): string | undefined {
  const file = process.env.FLEETFIND_CA;
  try {
    return file && readFileSync(file, 'utf8');
  } catch (error) {
    throw new Error(`FLEETFIND_CA must name a PEM file that can be read (${messageOf(error)}).`, { cause: error });
  }
}

/** The gateway that the environment names or, when it names none, this machine's `fleetfind up`. */
export async function connect(upDir?: string): Promise<FleetfindClient> {
  const { FLEETFIND_URL: givenUrl, FLEETFIND_TOKEN: token } = process.env;
  const local = givenUrl || token ? undefined : await (await import('./services/local-gateway')).localGateway(upDir);
  if (local) {
    return new FleetfindClient({
      transport: nodeTransport(trustedCa() ?? local.ca),
      url: local.url,
      token: local.token,
    });
  }
  const url = givenUrl ?? DEFAULT_URL;
  if (!/^https?:\/\/[^?#@]+$/i.test(url) || !URL.canParse(url)) {
    throw new Error(
      'FLEETFIND_URL must be only the address of the gateway, such as https://fleetfind.example.com:8080.',
    );
  }
  if (!token) {
    throw new Error('No token is set. Set FLEETFIND_TOKEN and FLEETFIND_URL, or start "fleetfind up" on this machine.');
  }
  if (/[^ -~]/.test(token)) throw new Error('FLEETFIND_TOKEN holds a character that no token has. Copy it again.');
  return new FleetfindClient({ transport: nodeTransport(trustedCa()), url, token });
}

/** Where and in what language the user is. A POSIX rule such as TZ=CST-8 has no name, so its offset stands in. */
export function localWording(): { timeZone?: string; locale: string } {
  const { timeZone, locale } = new Intl.DateTimeFormat().resolvedOptions();
  if (timeZone && !/^Etc\/Unknown$|^GMT[+-]\d\d:|^[+-]/.test(timeZone)) return { timeZone, locale };
  const hours = new Date().getTimezoneOffset() / 60;
  return { timeZone: Number.isInteger(hours) ? `Etc/GMT${hours < 0 ? '' : '+'}${hours}` : undefined, locale };
}
