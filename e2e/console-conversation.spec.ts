import type { Conversation } from '@fleetfind/contracts';
import {
  makeTree,
  removeTrees,
  reply,
  startFleet,
  startScriptedModel,
  until,
  type ScriptedModel,
  type TestFleet,
} from '@fleetfind/testkit';
import {
  ask,
  button,
  composer,
  ended,
  expectAccessible,
  expectShown,
  expectSoon,
  rowsOf,
  send,
  turnAfter,
  withConsole,
} from './console-harness';

const { fails, says, searches } = reply;
const openConsole = withConsole();
const root = makeTree({ 'app.log': '', 'app.conf': '' });
const VAGUE = 'hmm, why has the shop been feeling sluggish lately?';
let model: ScriptedModel;
let fleet: TestFleet;

beforeAll(async () => {
  model = await startScriptedModel();
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] } }, env: model.env('small,large') });
});
afterAll(async () => {
  await fleet.stop();
  await model.stop();
  removeTrees();
});

describe("a model's answer", () => {
  it('comes from the chosen model, streams as Markdown, and is replaced by Regenerate', async () => {
    let goOn = (): void => {};
    const held = new Promise<void>((resolve) => (goOn = resolve));
    model.play(
      says('Look at **the logs** first.\n\n', () => held, '| a | b |\n|-|-|\n| 1 | 2 |'),
      says('Second thoughts.'),
    );
    const page = await openConsole(fleet);
    await page.getByLabel('Model').selectOption('large');
    const turn = await send(page, VAGUE);
    await expectShown(turn.locator('strong'), 'the logs');
    goOn();
    await (await ended(turn)).getByRole('cell', { name: '2' }).waitFor();
    await expectAccessible(page);

    await button(turn, 'Regenerate').click();
    await expectShown(await ended(turn), 'Second thoughts.');
    await page.reload();
    await expectShown(turn, 'Second thoughts.');
    expect(await page.getByRole('article').count()).toBe(1);
    expect(model.requests.map((request) => request.model)).toEqual(['large', 'large']);
  });

  it('is stopped by Stop', async () => {
    model.play(says('There are many causes.', () => new Promise(() => {})));
    const page = await openConsole(fleet);
    const turn = await send(page, VAGUE);
    await expectShown(turn, 'many causes');
    await button(page, 'Stop').click();
    await expectShown(await ended(turn), 'Stopped');
    await expectSoon(() => Promise.resolve(model.openReplies), 0);
  });

  it('shows a card for each search', async () => {
    model.play(searches({ names: ['*.log'] }, { names: ['*.conf'] }), says('Both are there.'));
    const turn = await ask(await openConsole(fleet), VAGUE);
    await expectSoon(() => rowsOf(turn, 'file'), [`${root}/app.log`, `${root}/app.conf`]);
  });

  it('loads nothing and runs nothing, whatever it holds', async () => {
    const html = '<img src=x onerror=alert(1)> <script>alert(2)</script>';
    const markdown = '![pixel](http://console.test/p.png) [click](javascript:alert(3)) [out](/api/sign-out)';
    model.play(says(`**Note** ${html}\n\n${markdown} [docs](https://console.test/docs)`));
    const turn = await ask(await openConsole(fleet), VAGUE);
    await expectShown(turn.locator('strong'), 'Note');
    await expectShown(turn, html);
    expect(await turn.locator('img, script').count()).toBe(0);
    expect(await turn.locator('a').allInnerTexts()).toEqual(['https://console.test/docs']);
  });

  it('keeps its hits when it is cut, says so before the summary, and is not called complete', async () => {
    model.play(searches({ names: ['*.log'] }), { parts: [reply.chunk({ content: 'I fou' })], ending: 'destroy' });
    const turn = await ask(await openConsole(fleet), VAGUE);
    await expectSoon(() => rowsOf(turn, 'file'), [`${root}/app.log`]);
    expect(await turn.innerText()).toMatch(/ended before it was finished[^]*Found 1 file[^]*Partial/);
  });

  it('says why it failed', async () => {
    model.play(fails(401, 'Incorrect API key'));
    const turn = await ask(await openConsole(fleet), VAGUE);
    await expectShown(turn, /OPENAI_API_KEY/);
    await expectShown(turn.locator('footer'), 'Failed');
  });
});

describe('conversations', () => {
  it.each(['en-US', 'zh-CN'])('start from examples that need no model, in %s', async (locale) => {
    model.play();
    const page = await openConsole(fleet, { locale });
    const examples = page.locator('main li button');
    for (let at = 0; at < (await until(() => examples.count())); at++) {
      const turn = await ended(turnAfter(page, () => examples.nth(at).click()));
      await turn.getByRole('progressbar').waitFor();
      await page.goBack();
    }
    expect(model.requests).toEqual([]);
  });

  it('are listed, reopened at the URL of a turn, renamed and deleted', async () => {
    const user = await fleet.as('lin', { role: 'searcher' });
    const page = await openConsole(user, { viewport: { width: 1280, height: 600 } });
    await ask(page, 'find *.log');
    const firstTurn = page.url();
    await ask(page, 'find *.conf');
    expect(page.url()).not.toBe(firstTurn);
    await page.getByRole('link', { name: 'New search' }).click();
    await ask(page, 'find app.conf');
    const listed = page.getByRole('list', { name: 'Conversations' }).getByRole('link');
    await expectSoon(() => listed.allInnerTexts(), ['find app.conf', 'find *.log']);

    await page.goto(firstTurn);
    const topOf = async (name: string) => (await page.getByRole('article', { name }).boundingBox())?.y ?? NaN;
    await expectSoon(async () => Math.abs(await topOf('find *.log')) < 50, true);
    await button(page, 'Jump to the latest').click();
    await expectSoon(async () => (await topOf('find *.conf')) < 200, true);

    await listed.last().hover();
    await button(page, 'Rename find *.log').click();
    await page.getByLabel('Title').fill('日志 & logs');
    await page.keyboard.press('Enter');
    await expectSoon(() => page.title(), '日志 & logs · fleetfind');
    await listed.getByText('日志 & logs').hover();
    await button(page, 'Delete 日志 & logs').click();
    await button(page.getByRole('dialog'), 'Delete').click();
    await expectSoon(() => listed.allInnerTexts(), ['find app.conf']);
    await expectShown(page, 'What are you looking for?');
  });

  it('open under any name that a program gave them', async () => {
    const sessionId = 'a/b?c=%41&d #1 会话';
    await fleet.search({ query: { names: ['*.conf'] }, sessionId });
    const { title } = await fleet.json<Conversation>(`/api/conversations/${encodeURIComponent(sessionId)}`);
    const page = await openConsole(fleet);
    await page.getByRole('link', { name: title }).first().click();
    await expectSoon(() => rowsOf(page.getByRole('article'), 'file'), [`${root}/app.conf`]);
  });

  it('keep a half-typed request during a look at the fleet', async () => {
    const page = await openConsole(fleet);
    await composer(page).fill('logs on');
    await page.getByRole('link', { name: 'Fleet', exact: true }).click();
    await page.getByRole('table').waitFor();
    await page.goBack();
    expect(await composer(page).inputValue()).toBe('logs on');
  });

  it('do not send on the Enter that ends an IME composition', async () => {
    const page = await openConsole(fleet);
    await button(page, 'Form').focus();
    await page.keyboard.press('/');
    await page.keyboard.insertText('找 ');
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Input.imeSetComposition', { text: 'app.log', selectionStart: 7, selectionEnd: 7 });
    await devTools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
    await page.keyboard.insertText('app.log');
    expect(await composer(page).inputValue()).toBe('找 app.log');
    const turn = await ended(turnAfter(page, () => page.keyboard.press('Enter')));
    await expectSoon(() => rowsOf(turn, 'file'), [`${root}/app.log`]);
  });
});
