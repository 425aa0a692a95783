/** Whether `path` is `directory` or lies below it, judged by their text alone. */
export function isWithin(path: string, directory: string): boolean {
  const { length } = directory;
  if (directory[length - 1] === '/') return length === 1 || `${path}/`.startsWith(directory);
  // V8 compares whole strings several times faster than startsWith does.
  return (path.length === length || path[length] === '/') && path.slice(0, length) === directory;
}
