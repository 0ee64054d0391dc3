//! The page's files, which are built into the program.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web/page");

pub async fn file(method: Method, uri: Uri) -> Response {
    let wanted = uri.path().strip_prefix('/').filter(|name| !name.is_empty());
    let wanted = wanted.unwrap_or("index.html");
    let kind = match wanted.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("html") => "text/html; charset=utf-8",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    match (FILES.get_file(wanted), method) {
        (None, _) => StatusCode::NOT_FOUND.into_response(),
        (Some(file), Method::GET | Method::HEAD) => {
            ([(header::CONTENT_TYPE, kind)], file.contents()).into_response()
        }
        _ => StatusCode::METHOD_NOT_ALLOWED.into_response(),
    }
}

#[cfg(test)]
mod tests {
    use pathozero_inference::Level;
    use pathozero_rules::Refusal;

    use super::FILES;

    fn text(wanted: &str) -> &'static str {
        FILES.get_file(wanted).unwrap().contents_utf8().unwrap()
    }

    #[test]
    fn every_refusal_and_level_is_translated() {
        for refusal in Refusal::ALL {
            assert!(
                text("words/problems-zh.js").contains(&format!(" {refusal:?}: ")),
                "{refusal:?}"
            );
        }
        for level in Level::ALL {
            assert!(text("words/zh.js").contains(&format!("\"level.{level}\"")), "{level}");
        }
    }
}
