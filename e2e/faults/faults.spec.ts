import { removeTrees, until } from '@fleetfind/testkit';
import fc from 'fast-check';
import { appendFileSync, writeFileSync } from 'node:fs';
import { expectNothingLeft, judgeTurn } from './checker';
import { FaultRig, HOSTS } from './fault-rig';
import { FAULTS } from './faults';
import { WatchedTurn } from './watched-turn';

const NAMES = Object.keys(FAULTS).filter((name) => name.includes(process.env.FLEETFIND_FAULT ?? ''));
const SEED = Number(process.env.FLEETFIND_FAULT_SEED ?? 1);
const ROUNDS = Number(process.env.FLEETFIND_FAULT_ROUNDS ?? NAMES.length);

const choices = fc.record({
  host: fc.constantFrom(...HOSTS),
  afterEvents: fc.integer({ min: 3, max: 6_000 }),
  lastsMs: fc.integer({ min: 100, max: 2_000 }),
  heads: fc.boolean(),
});
const rounds = fc
  .sample(fc.noBias(choices), { seed: SEED, numRuns: ROUNDS })
  .map((chosen, round) => ({ round, fault: NAMES[round % NAMES.length], ...chosen }));

const SEARCHES = [
  { limit: 100_000 },
  { sort: 'largest', limit: 10 },
  { names: ['*.conf'], content: { pattern: 'needle' }, limit: 1_000 },
  { names: ['*.dat'], limit: 2_500 },
];

let rig;
let turns;
let writer;

beforeAll(async () => {
  rig = new FaultRig();
  await rig.start();
}, 120_000);

afterEach(() => {
  clearInterval(writer);
  for (const turn of turns) turn.close();
});

afterAll(async () => {
  await rig?.stop();
  removeTrees();
});

function start(request) {
  turns.push(new WatchedTurn(rig.client, request));
  return turns.at(-1);
}

it.each(rounds)(
  `seed ${SEED}, round $round: $fault`,
  async ({ fault, afterEvents, ...chosen }) => {
    turns = [];
    await rig.recover();
    const logs = HOSTS.map((host) => `${rig.roots[host]}/live/app.log`);
    for (const log of logs) writeFileSync(log, '');
    const follow = start({ query: { names: ['app.log'], follow: true } });
    await until(() => follow.of('progress').at(-1)?.hostsStarted === HOSTS.length);
    const written = [];
    writer = setInterval(() => {
      written.push(`line ${written.length}`);
      for (const log of logs) appendFileSync(log, `${written.at(-1)}\n`);
    }, 200);

    const [bulk] = SEARCHES.map((query) => start({ query: { ...query, timeoutSeconds: 120 } }));
    await until(() => bulk.events.length >= afterEvents);
    const hurt = await FAULTS[fault]({ rig, bulk, ...chosen, ask: (message) => start({ message }) });

    await Promise.all(turns.slice(1).map((turn) => turn.finished));
    clearInterval(writer);
    const caughtUp = (host) =>
      follow.linesOf(host).at(-1) === written.at(-1) || follow.of('host').some((end) => end.host === host);
    await until(() => HOSTS.every(caughtUp), 90_000);
    await until(() => rig.client.cancel(follow.turnId).then(() => true));
    await follow.finished;

    await rig.recover();
    for (const turn of turns) await judgeTurn(rig, turn, written, hurt);
    await expectNothingLeft(rig);
  },
  300_000,
);
