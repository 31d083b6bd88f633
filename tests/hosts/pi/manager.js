// Stands for pi's session manager, over the entries of a session's file.
import { SessionRecord } from "../../../client/hosts/pi/plugin/record.js";

/** `entriesNow` returns those that have been written so far. */
export function recordOver(header, entriesNow, directory) {
  const getBranch = (id = entriesNow().at(-1)?.id) => {
    const entry = entriesNow().find((it) => it.id === id);
    return entry ? [...getBranch(entry.parentId), entry] : [];
  };
  const manager = {
    getHeader: () => header,
    getEntries: entriesNow,
    getBranch,
    getSessionFile() {},
  };
  return new SessionRecord(manager, directory, () => {});
}
