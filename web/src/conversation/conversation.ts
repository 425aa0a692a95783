import type { Query } from '@fleetfind/contracts';
import { navigate } from 'wouter/use-browser-location';
import { create } from 'zustand';
import { usePreferences } from '../app/preferences';
import { timeZone } from '../i18n/format';
import { localMessage } from '../i18n/use-message';
import { api } from '../session/api';
import { useSession, type Session } from '../session/session-store';
import { Turn } from '../turn/turn';
import { toast } from '../ui/toast';
import { conversationUrl } from './address';

/** It outlives its page, so that a look at the fleet does not stop a search. */
interface OpenConversation {
  sessionId?: string;
  turns: Turn[];
  loading: boolean;
  error?: unknown;
  /** The model that answers, if the gateway has any. */
  model?: string;
  /** Goes up when the list of conversations may have changed. */
  revision: number;
}

/** Older turns give up hits beyond this, and can load them again. */
const HITS_HELD = 100_000;

export const useConversation = create<OpenConversation>(() => ({ turns: [], loading: false, revision: 0 }));
const { getState, setState } = useConversation;

/** What is typed but not sent. It too outlives the page. */
export const useDraft = create(() => '');

export function stop(turns: Turn[]): void {
  for (const turn of turns) turn.stop().catch((error: unknown) => toast(localMessage(error), 'bad'));
}

function milestone(turn: Turn): void {
  setState(({ revision }) => ({ revision: revision + 1 }));
  const { sessionId, turns } = getState();
  const here = location.pathname + location.search === conversationUrl({ sessionId });
  if (here && turn === turns.at(-1)) navigate(conversationUrl({ sessionId, turnId: turn.turnId }), { replace: true });
}

export async function loadConversation(): Promise<void> {
  const { sessionId } = getState();
  if (!sessionId) return;
  const waiting: Turn[] = [];
  setState({ turns: waiting, loading: true, error: undefined });
  const stillWanted = (): boolean => getState().turns === waiting;
  try {
    const stored = await api.conversation(sessionId);
    if (stillWanted()) setState({ loading: false, turns: stored.turns.map((turn) => Turn.restore(turn, milestone)) });
  } catch (error) {
    if (stillWanted()) setState({ loading: false, error });
  }
}

/** Stops what runs in the conversation that is left. */
export function switchTo(sessionId: string | undefined): void {
  const left = getState();
  if (sessionId === left.sessionId) return;
  // Whoever has left cannot act on a failure, and the gateway cancels a turn that nobody reads.
  for (const turn of left.turns) void Promise.allSettled([turn.stop()]).then(() => turn.close());
  setState({ sessionId, turns: [], loading: false, error: undefined });
  void loadConversation();
}

// randomUUID exists only over HTTPS.
const newSessionId = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join('');

function start(asked: Turn['asked'], earlier: Turn[], replaces?: string): void {
  const { sessionId = newSessionId(), model } = getState();
  let room = HITS_HELD;
  for (const turn of earlier.toReversed()) room -= turn.shed(room);
  const locale = usePreferences.getState().language;
  const turn = Turn.start({ ...asked, sessionId, timeZone, locale, model, replaces }, milestone);
  const replace = sessionId === getState().sessionId;
  setState({ sessionId, turns: [...earlier, turn], loading: false, error: undefined });
  navigate(conversationUrl({ sessionId }), { replace });
}

/** Stops what is running, but for the turn whose results led here. */
export function ask(asked: { message: string } | { query: Query }, from?: Turn): void {
  const { turns } = getState();
  stop(turns.filter((turn) => turn !== from));
  start(asked, turns);
}

/** The last turn is replaced. An earlier one runs again below, as the query that it was understood as. */
export function regenerate(turn: Turn): void {
  const { turns } = getState();
  stop(turns);
  if (turn === turns.at(-1)) return start(turn.asked, turns.slice(0, -1), turn.turnId);
  const query = turn.store.latest.state.searches.at(-1)?.query;
  start(query ? { query } : turn.asked, turns);
}

const userOf = (session: Session): unknown => session.status === 'signed-in' && session.me;

useSession.subscribe((session, before) => {
  if (userOf(session) === userOf(before)) return;
  for (const turn of getState().turns) turn.close();
  useDraft.setState('');
  setState({ sessionId: undefined, turns: [], loading: false, error: undefined });
});
