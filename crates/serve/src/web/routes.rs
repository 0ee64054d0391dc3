//! What the page may ask. Each route takes a POST, and gives an [`Answer`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use axum::body::Bytes;
use axum::extract::State;
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use pathozero_inference::Level;
use pathozero_rules::seeded_rng;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::analysis::{HintRequest, MoveRequest, ReviewRequest};
use super::editor;
use super::guard::MOST_BYTES;
use super::line::Line;
use super::models::Models;
use super::problem::{Answer, Problem};
use super::puzzles::{Attempt, PuzzleId, SUITE};
use super::records::{GameRecord, OpenedFile};
use super::starts::Start;
use super::view::View;
use super::workers::Workers;

struct Context {
    models: Models,
    workers: Workers,
    seed: u64,
    starts_made: AtomicU64,
    has_report: bool,
}

type Shared = State<Arc<Context>>;

pub fn api(models: Models, seed: u64, has_report: bool) -> Router {
    let workers = Workers::new(rayon::current_num_threads());
    let context = Context { models, workers, seed, starts_made: AtomicU64::new(0), has_report };
    Router::new()
        .route("/api/catalogue", quick(|context, _: Value| Ok(context.catalogue())))
        .route("/api/start", quick(|context, start| Ok(context.start(start))))
        .route("/api/check", quick(|_, board| editor::check(board)))
        .route("/api/view", quick(|_, line| View::of(line)))
        .route("/api/save", quick(|_, record: GameRecord| record.into_sgf()))
        .route("/api/puzzle", quick(|_, puzzle: PuzzleId| puzzle.start()))
        .route("/api/open", post(open))
        .route("/api/solve", slow(|_, attempt: Attempt, stop| attempt.solve(&stop)))
        .route("/api/defend", slow(|_, attempt: Attempt, stop| attempt.defend(&stop)))
        .route(
            "/api/move",
            slow(|it, request: MoveRequest, stop| request.answer(&it.models, it.seed, stop)),
        )
        .route(
            "/api/hint",
            slow(|context, request: HintRequest, stop| request.answer(&context.models, stop)),
        )
        .route(
            "/api/review",
            slow(|context, request: ReviewRequest, stop| request.answer(&context.models, stop)),
        )
        .with_state(Arc::new(context))
}

/// A route that answers at once, even while every worker is busy.
fn quick<Q, A>(answer: fn(&Context, Q) -> Result<A, Problem>) -> MethodRouter<Arc<Context>>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    post(move |State(context): Shared, Json(request)| async move {
        Json(Answer::from(answer(&context, request)))
    })
}

/// A route that searches.
fn slow<Q, A>(
    answer: fn(&Context, Q, Arc<AtomicBool>) -> Result<A, Problem>,
) -> MethodRouter<Arc<Context>>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + Send + 'static,
{
    post(move |State(context): Shared, Json(request)| async move {
        let shared = Arc::clone(&context);
        Json(Answer::from(context.workers.run(move |stop| answer(&shared, request, stop)).await))
    })
}

async fn open(State(context): Shared, file: Bytes) -> Json<Answer<OpenedFile>> {
    Json(Answer::Ok(context.workers.run(move |_| OpenedFile::read(&file)).await))
}

impl Context {
    fn catalogue(&self) -> Value {
        json!({
            "levels": Level::ALL.map(Level::name),
            "models": self.models.names().collect::<Vec<_>>(),
            "puzzles": SUITE.iter().map(Vec::len).collect::<Vec<_>>(),
            "mostRecordBytes": MOST_BYTES,
            "hasReport": self.has_report,
        })
    }

    fn start(&self, start: Start) -> Line {
        let number = self.starts_made.fetch_add(1, Ordering::Relaxed);
        start.position(&mut seeded_rng(&[self.seed, number])).into()
    }
}
