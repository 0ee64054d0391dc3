// The fields that choose who plays each side.

import { div, dropDown, html, refill, textField } from "../dom.js";
import { changePairing, currentPairing } from "../pairing.js";
import { SIDES, icon, pieceArt } from "../table/art.js";
import { t } from "../words/index.js";
import { levelName } from "../words/names.js";
import { modelChoices } from "./analyst.js";

/** @import { Catalogue, Engine, Side } from "../types.js" */

export class Players {
  element = div("pair players");
  #catalogue;

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.#catalogue = catalogue;
    this.#draw();
  }

  swap() {
    const { seats, names } = this.#pairing;
    changePairing({
      seats: { plague: seats.doctor, doctor: seats.plague },
      names: { plague: names.doctor, doctor: names.plague },
    });
    this.#draw();
  }

  get #pairing() {
    return currentPairing(this.#catalogue);
  }

  #draw() {
    refill(this.element, ...SIDES.map((side) => this.#card(side)));
  }

  /** @param {Side} side */
  #card(side) {
    const { levels, models } = this.#catalogue;
    const { seats, names } = this.#pairing;
    const engine = seats[side];
    /** @param {Engine | null} chosen */
    const seat = (chosen) => {
      changePairing({ seats: { ...seats, [side]: chosen } });
      this.#draw();
    };
    /** @type {[string, string][]} */
    const engines = levels.map((level) => [level, t("new.engine", { level: levelName(level) })]);
    const about = [html("strong", {}, t(side)), html("small", {}, t(`new.${side}`))];
    return html(
      "div",
      { class: "card", role: "group", "aria-label": t(side) },
      div("portrait", icon(pieceArt(side)), html("span", {}, ...about)),
      dropDown(t("new.player"), [["", t("person")], ...engines], engine?.level ?? "", (level) =>
        seat(level ? { level, model: engine?.model ?? null } : null),
      ),
      engine
        ? models.length > 0 &&
            dropDown(t("new.model"), modelChoices(models), engine.model ?? "", (model) =>
              seat({ level: engine.level, model: model || null }),
            )
        : textField(t("new.name"), names[side], (name) =>
            changePairing({ names: { ...this.#pairing.names, [side]: name } }),
          ),
    );
  }
}
