import { FleetfindError, readsContents, selectHosts, type Query } from '@fleetfind/contracts';
import { turnNote } from '../summary/voice';
import type { ChatClient } from './chat-client';
import type { ModelTask } from './model-task';
import { askModel } from './model-turn';

export type PlanningTask = Omit<ModelTask, 'search' | 'say' | 'reportError'>;

/** The searches that the model would start with, none of which is run. Empty if it answers without one. */
export async function planByModel(client: ChatClient, task: PlanningTask): Promise<Query[]> {
  const queries: Query[] = [];
  const planned = new Error('Planning ends where searching would begin');
  try {
    await askModel(client, {
      ...task,
      say: () => undefined,
      reportError: () => undefined,
      search: async (query) => {
        if (readsContents(query) && !task.mayReadContents) {
          throw new FleetfindError(403, 'forbidden', turnNote('needsContents', task.language));
        }
        selectHosts(task.context.hosts, query.hosts);
        queries.push(query);
        throw planned;
      },
    });
  } catch (error) {
    if (error !== planned) throw error;
  }
  return queries;
}
