import { visibleText } from './visible-text';

it('shows what would break or reverse a row, and keeps tabs and the length', () => {
  expect(visibleText('a\nb\t\u001b\u202Egol.exe')).toBe('a␊b\t␛\uFFFDgol.exe');
});
