import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

export const root = fileURLToPath(new URL('..', import.meta.url));

const NATIVE = ['@vscode/ripgrep', 'koffi'];
const UNUSED_NEST_PEERS =
  /^(@nestjs\/(microservices|websockets|platform-express)|class-(validator|transformer)|@fastify\/(view|multipart))(\/|$)/;

/** V8 keeps a program's whole source in memory, at two bytes a character unless all of it is ASCII. */
const COMPACT = {
  minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
  comments: { legal: true, annotation: false, jsdoc: false },
};

/**
 * Makes an ES module of a TypeScript program and all that it imports.
 * @param {string} input
 * @param {import('rolldown').OutputOptions} output
 * @param {string[]} external Further packages to load from node_modules at run time.
 */
export async function bundle(input, output, external = []) {
  await build({
    cwd: root,
    input,
    platform: 'node',
    external: [...NATIVE, UNUSED_NEST_PEERS, ...external],
    output: { format: 'esm', codeSplitting: false, ...COMPACT, ...output },
  });
}
