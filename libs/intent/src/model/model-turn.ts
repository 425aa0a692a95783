import { FleetfindError } from '@fleetfind/contracts';
import { z } from 'zod';
import { parseJson } from './call-assembler';
import type { ChatClient, ChatRequest, Message } from './chat-client';
import { modelError, TOOLS_REFUSED } from './model-errors';
import { MAX_ROUNDS, MAX_SEARCHES, type ModelTask } from './model-task';
import { ANSWER_INSTRUCTIONS, conversationMessages, planningMessages, TOOL_INSTRUCTIONS } from './prompt';
import type { Reply } from './reply-reader';
import { estimateTokens, replyTokens } from './token-budget';
import { ToolRunner, type Call } from './tool-runner';
import { planSchemaFor, toolsFor } from './tool-schemas';

const SUMMARY_LENGTH = 240;
const planSchema = z.object({ searches: z.array(z.unknown()) });

function toCallMessage({ text, calls, reasoning }: Reply): Message {
  return {
    role: 'assistant',
    content: text,
    reasoning_content: reasoning || undefined,
    tool_calls: calls.map(({ id, name, arguments: given }) => ({
      id,
      type: 'function',
      // Servers parse earlier calls for their chat template, and refuse a request that holds a broken one.
      function: { name, arguments: parseJson(given) === undefined ? '{}' : given },
    })),
  };
}

/** Where the format is only asked for and not enforced, the JSON may come in a code fence. */
function toPlannedCalls(text: string): Call[] {
  const plan = planSchema.safeParse(parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)));
  const inputs = plan.success ? plan.data.searches : [undefined];
  return inputs.map((input) => ({ name: 'search_files', input }));
}

class ModelTurn {
  private readonly runner: ToolRunner;
  private timeLeftMs: number;
  private replies = 0;
  private spoke = false;

  constructor(
    private readonly client: ChatClient,
    private readonly task: ModelTask,
  ) {
    this.runner = new ToolRunner(task, client.settings.sendLines);
    this.timeLeftMs = client.settings.totalMs;
  }

  async run(): Promise<void> {
    if (!this.client.takesTools(this.task.model)) return this.planThroughJson();
    try {
      await this.callTools();
    } catch (error) {
      if (this.replies || !(error instanceof FleetfindError) || error.code !== TOOLS_REFUSED) throw error;
      this.client.stopOfferingTools(this.task.model, error.message);
      await this.planThroughJson();
    }
  }

  private async callTools(): Promise<void> {
    const tools = toolsFor(this.task.mayReadContents);
    const messages = conversationMessages(TOOL_INSTRUCTIONS, this.task, this.roomAfter(tools));
    for (let round = 1; ; round++) {
      const reply = await this.ask({ messages, tools, onText: this.speaker() });
      if (!reply.calls.length) return this.runner.throwIfUnrepaired();
      if (round > MAX_ROUNDS) {
        const message = `The model still called tools after ${MAX_ROUNDS} rounds. Ask for one thing at a time.`;
        throw modelError('model-call-limit', message);
      }
      messages.push(toCallMessage(reply));
      const calls = reply.calls.map((call) => ({ name: call.name, input: parseJson(call.arguments) }));
      // Half of the room stays free for later rounds.
      const results = await this.runner.runRound(calls, this.roomAfter([messages, tools]) / 2);
      reply.calls.forEach(({ id }, index) =>
        messages.push({ role: 'tool', tool_call_id: id, content: JSON.stringify(results[index]) }),
      );
    }
  }

  private async planThroughJson(): Promise<void> {
    const { mayReadContents, message } = this.task;
    const schema = planSchemaFor(mayReadContents, MAX_SEARCHES);
    const planning = planningMessages(this.task, this.roomAfter(''));
    const answering = conversationMessages(ANSWER_INSTRUCTIONS, this.task, this.roomAfter(''));
    const found: object[] = [];
    do {
      const { text } = await this.ask({ messages: planning, schema });
      const calls = toPlannedCalls(text);
      if (!calls.length) this.runner.throwIfUnrepaired();
      const results = await this.runner.runRound(calls, this.roomAfter(answering) / 3);
      const faults = results.filter((result) => 'error' in result);
      found.push(...results.filter((result) => !('error' in result)));
      planning.push(
        { role: 'assistant', content: text },
        { role: 'user', content: `${JSON.stringify(faults)}\nWith as few fields as will do: ${message}` },
      );
    } while (this.runner.awaitsRepair);

    if (!found.length) {
      await this.ask({ messages: answering, onText: this.speaker() });
      return;
    }
    const content = `${message}\n\nSearch results: ${JSON.stringify(found)}\n\nSum these up in one sentence.`;
    await this.sumUp(answering.with(-1, { role: 'user', content }));
  }

  /** Small models go on to recite every hit, slowly, while the exact summary and `done` wait behind them. */
  private async sumUp(messages: Message[]): Promise<void> {
    const enough = new AbortController();
    const say = this.speaker();
    let length = 0;
    const onText = (text: string): void => {
      if (enough.signal.aborted) return;
      length += text.length;
      say(length > SUMMARY_LENGTH ? `${text}…` : text);
      if (length > SUMMARY_LENGTH) enough.abort();
    };
    await this.ask({ messages, onText }, AbortSignal.any([this.task.signal, enough.signal])).catch((error: unknown) => {
      if (!enough.signal.aborted) throw error;
    });
  }

  private roomAfter(prompt: unknown): number {
    const { contextTokens } = this.client.settings;
    return contextTokens - replyTokens(contextTokens) - estimateTokens(prompt);
  }

  /** Each reply's text starts a paragraph. */
  private speaker(): (text: string) => void {
    let separator = this.spoke ? '\n\n' : '';
    return (text) => {
      this.task.say(separator + text);
      [separator, this.spoke] = ['', true];
    };
  }

  private async ask(
    request: Pick<ChatRequest, 'messages' | 'tools' | 'schema' | 'onText'>,
    signal = this.task.signal,
  ): Promise<Reply> {
    // Refused here, since Ollama would silently drop the start of the prompt.
    if (this.roomAfter([request.messages, request.tools]) < 0) {
      const remedy = 'Ask for less at once, or raise FLEETFIND_MODEL_CONTEXT_TOKENS if the model has room.';
      throw modelError('model-context-full', `This does not fit the model's token budget. ${remedy}`);
    }
    const { model } = this.task;
    const startedAt = performance.now();
    const reply = await this.client.complete({ ...request, model, signal, timeLeftMs: this.timeLeftMs });
    this.timeLeftMs -= performance.now() - startedAt;
    this.replies++;
    return reply;
  }
}

/** Lets the model search and answer. Rejects with a FleetfindError if it fails; the searches that it ran stand. */
export function askModel(client: ChatClient, task: ModelTask): Promise<void> {
  return new ModelTurn(client, task).run();
}
