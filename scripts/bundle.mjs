import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

export const root = fileURLToPath(new URL('..', import.meta.url));

const NATIVE = ['@vscode/ripgrep', 'koffi'];
const UNUSED_NEST_PEERS =
  /^(@nestjs\/(microservices|websockets|platform-express)|class-(validator|transformer)|@fastify\/(view|multipart))(\/|$)/;

/**
 * Makes one ES module of a TypeScript program and all that it imports.
 * @param {string} input
 * @param {string} file
 * @param {string[]} external Further packages to load from node_modules at run time.
 */
export async function bundle(input, file, external = []) {
  await build({
    cwd: root,
    input,
    platform: 'node',
    external: [...NATIVE, UNUSED_NEST_PEERS, ...external],
    output: { file, format: 'esm', codeSplitting: false },
  });
}
