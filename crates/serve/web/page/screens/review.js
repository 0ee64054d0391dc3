import * as api from "../api.js";
import { button, div, fill, html, refill } from "../dom.js";
import { notify } from "../notices.js";
import { Analysis } from "../review/analysis.js";
import { findings } from "../review/findings.js";
import { Graph } from "../review/graph.js";
import { candidateItem, moveItems } from "../review/lists.js";
import { stepper } from "../review/stepper.js";
import { Study } from "../review/study.js";
import { Session } from "../session.js";
import { EFFORTS, budget, settings } from "../settings.js";
import { stored } from "../stored.js";
import { Desk } from "../table/desk.js";
import { concession, t, warningOf } from "../words/index.js";
import { playerNames } from "../words/names.js";
import { analystFields, analystName } from "./analyst.js";
import { earlierList } from "./earlier.js";

/** @import { App, SlowScreen } from "../app.js" */
/** @import { Analyst } from "../settings.js" */
/** @import { Candidate, Step, Trace, View } from "../types.js" */

/** @type {SlowScreen} */
export async function reviewScreen(app, closed) {
  const kept = stored.review.get();
  if (!kept) return app.redirect("home");
  const analyst = available(kept.analyst ?? settings, app.catalogue.models);
  const study = new Study({ ...kept, analyst });
  // With no view there would be only an empty table to show.
  await api.view(kept.line, closed);
  return new Review(app, study, analyst, closed).desk.element;
}

/**
 * A review keeps to its own network and budget, and says so if it cannot.
 * @type {(chosen: Analyst, models: string[]) => Analyst}
 */
function available({ analyst, effort }, models) {
  const isGone = analyst !== "" && !models.includes(analyst);
  if (isGone) notify("review.modelGone", { model: analyst });
  return { analyst: isGone ? "" : analyst, effort: effort in EFFORTS ? effort : settings.effort };
}

class Review {
  #app;
  #study;
  #analysis;
  #session;
  #graph;
  #playOn;
  #showsHeat = false;
  #scrolledTo = -1;
  /** @type {Trace | null} */
  #pointed = null;
  /** @type {Step | null | undefined} */
  #listed = null;
  #bestTitle = html("h2");
  #best = html("ol", { class: "candidates" });
  #earlier = div("");
  /** @type {unknown} */
  #lastSetAside = null;
  #log = html("ol", { class: "log", "aria-label": t("play.moves") });
  #mainLine = button(t("review.mainLine"), () => this.#move(() => this.#study.leaveVariation()), {
    class: "primary",
  });

  /**
   * @param {App} app
   * @param {Study} study
   * @param {Analyst} analyst
   * @param {AbortSignal} closed
   */
  constructor(app, study, analyst, closed) {
    this.#app = app;
    this.#study = study;
    this.#analysis = new Analysis(study, budget(analyst), closed);
    this.#graph = new Graph(study, this.#analysis, (moves) => this.#goTo(moves));
    this.#mainLine.hidden = study.branch === null;
    /** @param {import("../types.js").Line} line */
    const keep = (line) => {
      study.show(line);
      this.#analysis.update();
    };
    this.#session = new Session(study.onShow, { isPerson: () => true, keep }, closed);
    this.desk = new Desk(
      this.#session,
      {
        names: playerNames(study.record),
        headline: (view, usual) => this.#headline(view, usual),
        decorate: () => ({
          advice: this.#pointed,
          heat: this.#showsHeat ? this.#analysis.at(study.cursor)?.heat : null,
        }),
        drawn: (view) => this.#draw(view),
      },
      closed,
    );
    this.#analysis.onChange = () => this.desk.draw();

    const heat = button(
      t("review.heat"),
      () => {
        heat.ariaPressed = String((this.#showsHeat = !this.#showsHeat));
        this.desk.draw();
      },
      { "aria-pressed": "false" },
    );

    this.#playOn = button(t("editor.play"), () =>
      app.choosePlayers({ ...study.record, line: study.onShow }),
    );
    const actions = div(
      "actions",
      this.#playOn,
      button(t("save"), () => app.send("save")),
      stored.game.get() && button(t("toGame"), () => app.send("play")),
    );
    const fields = analystFields(app.catalogue.models, analyst, (changes) => {
      stored.review.amend({ analyst: { ...analyst, ...changes } });
      void app.redraw();
    });
    const steps = stepper(
      this.#analysis,
      (target) => this.#move(() => study.goTo(target(study.cursor))),
      closed,
    );
    const heading = div("heading", this.#bestTitle, html("small", {}, analystName(analyst)));
    this.desk.tools.prepend(heat);
    this.desk.tools.before(div("steps", steps, this.#mainLine));
    this.desk.extra.append(
      this.#graph.element,
      div("card best", heading, this.#best),
      div("options", warningOf(study.record), div("pair narrow", ...fields), this.#earlier),
    );
    this.desk.element.classList.add("review");
    this.desk.element.append(div("below", this.#log, actions));
  }

  /** @param {number} moves */
  #goTo(moves) {
    this.#move(() => this.#study.goTo(moves));
  }

  /** @param {() => void} change */
  #move(change) {
    this.#session.load(() => {
      change();
      this.#pointed = null;
      return this.#study.onShow;
    });
  }

  /** @type {import("../table/desk.js").Headline} */
  #headline(view, [title, detail]) {
    if (view.line.decisions.length > 0 || this.#session.failure) return [title, detail];
    if (this.#showsHeat && !view.ending) return [title, t("review.heat.about")];
    const found = findings(this.#analysis, view.log.length, (moves) => this.#goTo(moves));
    if (view.ending) return [title, detail, ...found];
    const { conceded, line } = this.#study.record;
    if (conceded && view.log.length === line.moves.length)
      return [title, concession(conceded), ...found];
    const invitation = t(this.#study.branch === null ? "review.try" : "review.inVariation");
    return [title, found.length === 0 && invitation, ...found];
  }

  /** @param {View} view */
  #draw(view) {
    this.#mainLine.hidden = this.#study.branch === null;
    this.#playOn.disabled = Boolean(view.ending);
    this.#graph.draw();
    this.#drawLog();
    this.#drawBest(view);
    this.#drawEarlier();
  }

  #drawEarlier() {
    const [last] = stored.review.earlier;
    if (last === this.#lastSetAside) return;
    this.#lastSetAside = last;
    const restored = () => this.#app.redraw(true);
    fill(this.#earlier, earlierList(t("earlier.reviews"), stored.review, restored));
  }

  #drawLog() {
    const study = this.#study;
    refill(this.#log, ...moveItems(study, this.#analysis, (moves) => this.#goTo(moves)));
    const current = this.#log.querySelector("[aria-current]");
    if (!(current instanceof HTMLElement) || this.#scrolledTo === study.cursor) return;
    this.#scrolledTo = study.cursor;
    this.#log.scrollTop = current.offsetTop + (current.clientHeight - this.#log.clientHeight) / 2;
  }

  /** @param {View} view */
  #drawBest(view) {
    const study = this.#study;
    const step = this.#analysis.at(study.cursor);
    fill(this.#bestTitle, step ? t("review.best", { side: t(view.mover) }) : t("review.waiting"));
    this.#best.parentElement?.classList.toggle("spent", Boolean(view.ending));
    if (step === this.#listed) return;
    this.#listed = step;
    // The cursor may have moved on by the time that a choice is carried out.
    const { moves } = study.upToCursor;
    const handlers = {
      /** @param {Candidate} candidate */
      choose: ({ trace, line }) =>
        this.#move(() =>
          study.reach(
            [...moves, trace.cells],
            line.map(({ cells }) => cells),
          ),
        ),
      /** @param {Trace | null} trace */
      point: (trace) => {
        this.#pointed = trace;
        this.desk.drawTable();
      },
    };
    const isOwnLine = study.cursor >= (study.branch ?? Infinity);
    const items = step?.best.map((candidate) => candidateItem(candidate, isOwnLine, handlers));
    refill(this.#best, ...(items ?? []));
  }
}
