import { itemAt } from "@decguard/contracts/internal/reading";
import { hashOf } from "@decguard/metrics/internal";

/** Lives in shared memory, so that posting it to a worker copies nothing. */
export interface IdTableState {
  /** Open addressing. A slot holds an entry's number plus 1, or 0 when free. */
  slots: Uint32Array;
  /** Three numbers an entry: its id's hash, where its id ends in `text`, and its value. */
  entries: Uint32Array;
  /** The ids' UTF-16 units, end to end. */
  text: Uint16Array;
  size: number;
}

// Where each of an entry's numbers stands, and how many it has.
const HASH = 0;
const END = 1;
const VALUE = 2;
const STRIDE = 3;

const words = (length: number) => new Uint32Array(new SharedArrayBuffer(4 * length));
const units = (length: number) => new Uint16Array(new SharedArrayBuffer(2 * length));

/**
 * A map from id to a 32-bit value. A `Map` would have to be copied to every worker, and ends at 16.7 million entries.
 * One thread adds the ids; after that any thread may find them and set values.
 */
export class IdTable {
  constructor(
    readonly state: IdTableState = { slots: words(16), entries: words(8 * STRIDE), text: units(64), size: 0 },
  ) {}

  /** The id's entry, or -1. */
  find(id: string): number {
    return itemAt(this.state.slots, this.#slotOf(id, hashOf(id))) - 1;
  }

  /** The id's entry, which is made with the value 0 if the id is new. */
  add(id: string): number {
    const { state } = this;
    if (state.size * STRIDE === state.entries.length) this.#grow();
    const hash = hashOf(id);
    const slot = this.#slotOf(id, hash);
    const found = itemAt(state.slots, slot);
    if (found > 0) return found - 1;

    const start = this.#start(state.size);
    if (start + id.length > state.text.length) {
      const text = units(2 * (start + id.length));
      text.set(state.text);
      state.text = text;
    }
    for (let index = 0; index < id.length; index++) state.text[start + index] = id.charCodeAt(index);
    state.entries[state.size * STRIDE + HASH] = hash;
    state.entries[state.size * STRIDE + END] = start + id.length;
    state.slots[slot] = state.size + 1;
    return state.size++;
  }

  get(entry: number): number {
    return this.#field(entry, VALUE);
  }

  set(entry: number, value: number): void {
    this.state.entries[entry * STRIDE + VALUE] = value;
  }

  /** The slot that holds the id, or the free one where it belongs. */
  #slotOf(id: string, hash: number): number {
    const { slots } = this.state;
    for (let slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const entry = itemAt(slots, slot) - 1;
      if (entry < 0 || (this.#field(entry, HASH) === hash && this.#holds(entry, id))) return slot;
    }
  }

  #holds(entry: number, id: string): boolean {
    const start = this.#start(entry);
    if (this.#field(entry, END) - start !== id.length) return false;
    for (let index = 0; index < id.length; index++) {
      if (this.state.text[start + index] !== id.charCodeAt(index)) return false;
    }
    return true;
  }

  /** Doubles the table, so that at least half of the slots stay free. */
  #grow(): void {
    const { state } = this;
    const entries = words(2 * state.entries.length);
    const slots = words(2 * state.slots.length);
    entries.set(state.entries);
    for (let entry = 0; entry < state.size; entry++) {
      let slot = this.#field(entry, HASH) & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = entry + 1;
    }
    state.entries = entries;
    state.slots = slots;
  }

  #start(entry: number): number {
    return entry === 0 ? 0 : this.#field(entry - 1, END);
  }

  #field(entry: number, field: number): number {
    return itemAt(this.state.entries, entry * STRIDE + field);
  }
}
