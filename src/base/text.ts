/** CRLF, LF, or the lone CR of old spreadsheets. */
export const LINE_END = /\r\n?|\n/g;

/** Empties the code fences that come along with text from a chat or a page, and so keeps the numbers of the lines. */
export function unfenced(text: string): string {
  return text.replace(/^```.*/gm, '');
}
