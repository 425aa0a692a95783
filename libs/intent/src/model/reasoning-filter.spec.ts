import { mayReasonUntagged } from './providers';
import { ReasoningFilter, type ReasoningHabit } from './reasoning-filter';

it.each<[ReasoningHabit, string, string]>([
  ['plain', '<think>a </thin b</think>\nx < y <', 'x < y <'],
  ['plain', '<think>never closed', ''],
  ['plain', '<thing> is no tag', '<thing> is no tag'],
  ['untagged', 'Anything at all</think>Answer', 'Answer'],
  ['untagged', 'No reasoning this time', 'No reasoning this time'],
])('with the habit %s shows %j as %j, wherever it is split', (habit, content, shown) => {
  for (let at = 0; at <= content.length; at++) {
    const filter = new ReasoningFilter(habit);
    const parts = [filter.push(content.slice(0, at)), filter.release(), filter.push(content.slice(at)), filter.end()];
    expect(parts.join('')).toBe(shown);
  }
});

it('lets an answer flow once released, but holds a start that sounds like reasoning', () => {
  const released = (habit: ReasoningHabit, start: string) => {
    const filter = new ReasoningFilter(habit);
    return [filter.push(start), filter.release()];
  };
  expect(released('unknown', 'Logrotate renames')).toEqual(['', 'Logrotate renames']);
  expect(released('unknown', '嗯，用户想要')).toEqual(['', '']);
  expect(released('plain', '好的，这是')).toEqual(['', '好的，这是']);
});

it('learns the habit from a reply', () => {
  const habitAfter = (content: string) => {
    const filter = new ReasoningFilter('unknown');
    filter.push(content);
    filter.end();
    return filter.learnedHabit;
  };
  expect(['why</think>so', 'so', ''].map(habitAfter)).toEqual(['untagged', 'plain', 'unknown']);
});

it('knows reasoning models by name', () => {
  expect(['deepseek-r1:8b', 'QwQ-32B', 'Qwen3-4B-Thinking', 'gpt-4o', 'tier1'].filter(mayReasonUntagged)).toHaveLength(
    3,
  );
});
