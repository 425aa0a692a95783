/** The browser writes it to disk as it comes, and marks it as failed if it is cut. */
export function download(href: string): void {
  Object.assign(document.createElement('a'), { href, download: '' }).click();
}
