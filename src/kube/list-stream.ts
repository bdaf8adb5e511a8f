// Reads a list as it arrives, one item at a time. A page of large objects would otherwise be in memory three times over.

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');
/** In the top object, and in its only list. */
const ITEM_DEPTH = 2;

const opens = (byte: number | undefined) => byte === OPEN_LIST || byte === OPEN_OBJECT;
const closes = (byte: number | undefined) => byte === CLOSE_LIST || byte === CLOSE_OBJECT;

/** Hands each of the list's `items` to `take`, and gives the rest of the list. */
export async function readList(chunks: AsyncIterable<Buffer>, take: (item: unknown) => void): Promise<unknown> {
  const rest: Buffer[] = [];
  const item: Buffer[] = [];
  let [depth, inString, escaped, inItems] = [0, false, false, false];
  for await (const chunk of chunks) {
    let from = 0;
    const keep = (to: number, pieces: Buffer[] | undefined) => {
      pieces?.push(pieces === rest ? Buffer.from(chunk.subarray(from, to)) : chunk.subarray(from, to));
      from = to;
    };
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (inString) {
        inString = escaped || byte !== QUOTE;
        escaped = !escaped && byte === BACKSLASH;
      } else if (byte === QUOTE) {
        inString = true;
      } else if (opens(byte)) {
        if (inItems && depth === ITEM_DEPTH) keep(at, undefined);
        if (++depth !== ITEM_DEPTH || byte !== OPEN_LIST) continue;
        inItems = true;
        keep(at + 1, rest);
      } else if (closes(byte) && --depth <= ITEM_DEPTH && inItems) {
        inItems = depth === ITEM_DEPTH;
        keep(inItems ? at + 1 : at, inItems ? item : undefined);
        if (inItems) take(JSON.parse(Buffer.concat(item.splice(0)).toString()));
      }
    }
    keep(chunk.length, inItems ? (depth > ITEM_DEPTH ? item : undefined) : rest);
  }
  return JSON.parse(Buffer.concat(rest).toString());
}
