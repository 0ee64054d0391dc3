import { button, div, fill, html } from "../dom.js";
import { Analysis } from "../review/analysis.js";
import { Graph, percent } from "../review/graph.js";
import { candidateButton, moveButtons, refill } from "../review/lists.js";
import { stepper } from "../review/stepper.js";
import { Study } from "../review/study.js";
import { Session } from "../session.js";
import { stored } from "../storage.js";
import { Desk } from "../table/desk.js";
import { t } from "../words/index.js";

/** @import { App, Screen } from "../app.js" */
/** @import { Candidate, Step, Trace, View } from "../types.js" */

/** @type {Screen} */
export function reviewScreen(app, closed) {
  const kept = stored.review.get();
  return kept ? new Review(app, new Study(kept), closed).desk.element : app.redirect("home");
}

class Review {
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
  #log = html("ol", { class: "log", "aria-label": t("play.moves") });
  #mainLine = button(t("review.mainLine"), () => this.#move(() => this.#study.leaveVariation()), {
    class: "primary",
    hidden: true,
  });

  /**
   * @param {App} app
   * @param {Study} study
   * @param {AbortSignal} closed
   */
  constructor(app, study, closed) {
    this.#study = study;
    this.#analysis = new Analysis(study, closed);
    this.#graph = new Graph(study, this.#analysis, (moves) => this.#goTo(moves));
    /** @param {import("../types.js").Line} line */
    const keep = (line) => {
      study.reach(line.moves);
      this.#analysis.update();
    };
    this.#session = new Session(study.upToCursor, { isPerson: () => true, keep }, closed);
    this.desk = new Desk(
      this.#session,
      {
        names: study.names,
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
      app.send("newGame", { record: { ...study.record, line: study.upToCursor } }),
    );
    const actions = div(
      "actions",
      this.#playOn,
      button(t("save"), () => app.send("save", { record: study.record })),
      stored.game.get() && button(t("toGame"), () => app.send("play")),
    );
    this.desk.element.classList.add("review");
    this.desk.element.append(div("below", this.#log, actions));
    const steps = stepper(
      this.#analysis,
      (target) => this.#move(() => study.goTo(target(study.cursor))),
      closed,
    );
    this.desk.tools.prepend(steps, heat);
    this.desk.tools.append(this.#mainLine);
    this.desk.extra.append(this.#graph.element, div("card", this.#bestTitle, this.#best));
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
      return this.#study.upToCursor;
    });
  }

  /** @type {(view: View, usual: [string, string]) => [string, string]} */
  #headline(view, [title, detail]) {
    const { branch } = this.#study;
    const last = view.log.at(-1);
    const verdict = last && this.#analysis.at(view.log.length - 1)?.verdict;
    if (view.ending || view.line.decisions.length > 0) return [title, detail];
    if (this.#showsHeat) return [title, t("review.heat.about")];
    if (!last || !verdict?.flaw)
      return [title, t(branch === null ? "review.try" : "review.inVariation")];
    const side = t(last.side);
    return [
      title,
      t("review.cost", { flaw: t(`review.${verdict.flaw}`), side, points: percent(verdict.loss) }),
    ];
  }

  /** @param {View} view */
  #draw(view) {
    this.#mainLine.hidden = this.#study.branch === null;
    this.#playOn.disabled = Boolean(view.ending);
    this.#graph.draw();
    this.#drawLog();
    this.#drawBest(view);
  }

  #drawLog() {
    const study = this.#study;
    refill(
      this.#log,
      moveButtons(study, this.#analysis, (moves) => this.#goTo(moves)),
    );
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
    this.#bestTitle.parentElement?.toggleAttribute("hidden", Boolean(view.ending));
    if (step === this.#listed) return;
    this.#listed = step;
    const handlers = {
      /** @param {Candidate} candidate */
      choose: ({ trace, line }) =>
        this.#move(() =>
          study.reach(
            [...study.upToCursor.moves, trace.cells],
            line.map(({ cells }) => cells),
          ),
        ),
      /** @param {Trace | null} trace */
      point: (trace) => {
        this.#pointed = trace;
        this.desk.drawTable();
      },
    };
    refill(
      this.#best,
      (step?.best ?? []).map((candidate) => candidateButton(candidate, handlers)),
    );
  }
}
