/**
 * A state machine, all of whose transitions are in one table.
 * @template {string} State
 * @template {string} Event
 */
export class Machine {
  #transitions;

  /**
   * @param {Record<State, Partial<Record<Event, State>>>} transitions
   * @param {State} state
   */
  constructor(transitions, state) {
    this.#transitions = transitions;
    this.state = state;
  }

  /** @param {Event} event */
  accepts(event) {
    return event in this.#transitions[this.state];
  }

  /** @param {Event} event */
  send(event) {
    const next = this.#transitions[this.state][event];
    if (next === undefined) throw new Error(`“${event}” cannot happen in “${this.state}”`);
    this.state = next;
  }
}
