//! A report on runs that may still be going, which the browser fetches again by itself.

use std::sync::Arc;

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::{MethodRouter, get};

/// Makes the report's HTML afresh, or says why it cannot.
pub type Reporter = Arc<dyn Fn() -> Result<String, String> + Send + Sync>;

const REFRESH_SECONDS: &str = "10";
/// A report has its styles within it, and no script.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

pub fn route(reporter: Reporter) -> MethodRouter {
    get(|| async move {
        let made = tokio::task::spawn_blocking(move || reporter()).await;
        let page = made.unwrap_or_else(|panic| Err(panic.to_string()));
        // A failure refreshes too, since a folder on a cluster may be out of reach for a moment.
        let page = page.map(Html).map_err(|reason| (StatusCode::SERVICE_UNAVAILABLE, reason));
        ([(header::REFRESH, REFRESH_SECONDS), (header::CONTENT_SECURITY_POLICY, POLICY)], page)
            .into_response()
    })
}
