// Keeps the last few large matrices in this browser, so that a reload does not lose them.

import { createStore, delMany, get, set, type UseStore, update } from "idb-keyval";
import { addFile, fileEvents, files, keyOf, type Stored } from "../element/files.ts";

const KEPT = 3;
const NEWEST = "newest keys";

/** Private windows, sandboxes and full disks refuse storage. The matrix then lasts as long as the page. */
async function ifAllowed(use: (store: UseStore) => Promise<unknown>): Promise<void> {
  try {
    await use(createStore("glasslab", "matrices"));
  } catch {}
}

async function keep(key: string, store: UseStore): Promise<void> {
  let dropped: string[] = [];
  const withKey = (keys: string[] = []) => {
    const all = [...new Set([key, ...keys])];
    dropped = all.slice(KEPT);
    return all.slice(0, KEPT);
  };
  await update(NEWEST, withKey, store);
  await delMany(dropped, store);
  await set(key, files.get(key), store);
}

export function keepNewFiles(): void {
  fileEvents.addEventListener("load", (event) =>
    ifAllowed((store) => keep((event as CustomEvent<string>).detail, store)),
  );
}

/** Brings back those of these `file` attributes that the page lacks and the browser has. */
export async function restoreFiles(names: string[]): Promise<void> {
  for (const key of new Set(names.map(keyOf).filter((key) => !files.has(key)))) {
    await ifAllowed(async (store) => {
      const matrix = await get<Stored>(key, store);
      if (matrix?.values) addFile(key, matrix);
    });
  }
}
