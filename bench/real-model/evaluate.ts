// Runs whole turns against the model server that OPENAI_BASE_URL and FLEETFIND_MODEL name, and prints the score.
import { removeTrees, startFleet, type EventStream, type TestFleet } from '@fleetfind/testkit';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { makeRoots, REQUESTS, type LabelledRequest } from './requests';

type Mark = 'right' | 'wrong' | 'failed' | 'by rules';

/** A search is right if it gives exactly the labelled files. Prose is printed, but not judged. */
function mark({ expected }: LabelledRequest, turn: EventStream): Mark {
  const calls = turn.of('tool_call');
  if (calls.some(({ planner }) => planner === 'rules')) return 'by rules';
  if (turn.done?.outcome === 'failed' || turn.done?.outcome === 'declined') return 'failed';
  if (expected === 'answer') return turn.done?.outcome === 'answered' ? 'right' : 'wrong';
  const found = new Set(turn.of('result').map(({ host, file }) => `${host}:${basename(file)}`));
  return isDeepStrictEqual(found, new Set(expected)) ? 'right' : 'wrong';
}

function describe(turn: EventStream): string[] {
  const said = turn.of('delta').map(({ source, content }) => (source === 'model' ? content : ''));
  return [
    ...turn.of('tool_call').map(({ args }) => `query ${JSON.stringify(args)}`),
    ...turn.of('error').map(({ code, message }) => `error ${code}: ${message}`),
    `said ${JSON.stringify(said.join(''))}`,
  ];
}

async function evaluate(fleet: TestFleet): Promise<Mark[]> {
  const marks: Mark[] = [];
  let sessionId = '';
  for (const request of REQUESTS) {
    if (!request.followsUp) sessionId = `evaluation-${marks.length}`;
    const startedAt = performance.now();
    const turn = await fleet.search({ message: request.message, sessionId });
    const seconds = Math.round((performance.now() - startedAt) / 1_000);
    marks.push(mark(request, turn));
    console.log([`${marks.at(-1)} (${seconds} s): ${request.message}`, ...describe(turn)].join('\n    '));
  }
  return marks;
}

if (!process.env.FLEETFIND_MODEL) {
  console.error('Set FLEETFIND_MODEL and OPENAI_BASE_URL, and OPENAI_API_KEY if the server needs one.');
  process.exit(2);
}
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(FLEETFIND_MODEL|OPENAI_)/.test(name)));
const hosts = Object.fromEntries(Object.entries(makeRoots()).map(([name, root]) => [name, { roots: [root] }]));
const fleet = await startFleet({ hosts, env });
try {
  const marks = await evaluate(fleet);
  const count = (wanted: Mark): number => marks.filter((given) => given === wanted).length;
  console.log(
    `\n${count('right')} right, ${count('wrong')} wrong and ${count('failed')} failed ` +
      `of the ${marks.length - count('by rules')} requests that reached the model.`,
  );
} finally {
  await fleet.stop();
  removeTrees();
}
