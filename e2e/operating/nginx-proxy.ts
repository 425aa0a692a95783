import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { freePort, makeTree, until } from '@fleetfind/testkit';
import { COMMAND, succeed, TlsApi } from './commands';

export interface NginxProxy {
  api: TlsApi;
  stop(): Promise<void>;
}

/** deploy/nginx, with only its addresses and paths changed. */
function shippedConfiguration(dir: string, port: number, gateways: string[]): string {
  const upstream = readFileSync('deploy/nginx/fleetfind-gateways.conf', 'utf8').replace(
    /( +server .*\n)+/,
    gateways.map((address) => `server ${address};\n`).join(''),
  );
  const server = readFileSync('deploy/nginx/fleetfind.conf', 'utf8')
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll(/\/etc\/fleetfind|\/var\/log\/nginx/g, dir);
  return upstream + server;
}

/** Real nginx in front of gateways: as shipped, over TLS, or with nothing but `proxy_pass` to the first one. */
export async function startNginx(
  kind: 'shipped' | 'default',
  gatewayUrls: string[],
  token: string,
): Promise<NginxProxy> {
  const [dir, port] = [makeTree(), await freePort()];
  const gateways = gatewayUrls.map((url) => new URL(url).host);
  await succeed([...COMMAND, 'certificate', `${dir}/tls`, '127.0.0.1']);
  const servers =
    kind === 'shipped'
      ? shippedConfiguration(dir, port, gateways)
      : `server { listen 127.0.0.1:${port}; location / { proxy_pass http://${gateways[0]}; } }`;
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${dir}/${name};`,
  );
  const configuration = `daemon off; master_process off; pid ${dir}/pid; error_log stderr; events {}
    http { access_log off; ${spools.join(' ')} ${servers} }`;
  writeFileSync(`${dir}/nginx.conf`, configuration);

  const nginx = spawn('nginx', ['-p', dir, '-c', `${dir}/nginx.conf`], { stdio: ['ignore', 'ignore', 'pipe'] });
  let complaints = '';
  nginx.stderr.setEncoding('utf8').on('data', (text: string) => (complaints += text));
  await once(nginx, 'spawn');
  const closed = once(nginx, 'close');
  const url = `${kind === 'shipped' ? 'https' : 'http'}://127.0.0.1:${port}`;
  const api = new TlsApi(url, token, readFileSync(`${dir}/tls/ca.crt`, 'utf8'));
  await until(() => nginx.exitCode !== null || api.json('/api/health'));
  if (nginx.exitCode !== null) throw new Error(`nginx ended:\n${complaints}`);
  return {
    api,
    async stop() {
      nginx.kill();
      await closed;
    },
  };
}
