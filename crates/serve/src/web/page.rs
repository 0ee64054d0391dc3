//! The page's files, which are built into the program.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../web/page/", $name))),)*] };
}

const FILES: &[(&str, &str)] = files![
    "api.js",
    "app-machine.js",
    "app.js",
    "dom.js",
    "game-machine.js",
    "icon.svg",
    "index.html",
    "machine.js",
    "main.js",
    "notices.js",
    "pairing.js",
    "repeats.js",
    "review/analysis.js",
    "review/findings.js",
    "review/graph.js",
    "review/lists.js",
    "review/stepper.js",
    "review/study.js",
    "screens/analyst.js",
    "screens/earlier.js",
    "screens/editor-fields.js",
    "screens/editor.js",
    "screens/failure.js",
    "screens/load.js",
    "screens/menu.js",
    "screens/new-game.js",
    "screens/play.js",
    "screens/players.js",
    "screens/puzzle.js",
    "screens/review.js",
    "screens/rules.js",
    "screens/save.js",
    "screens/settings.js",
    "screens/sheet.js",
    "session.js",
    "settings.js",
    "storage.js",
    "stored.js",
    "styles/art.css",
    "styles/base.css",
    "styles/desk.css",
    "styles/review.css",
    "styles/screens.css",
    "styles/small.css",
    "styles/table.css",
    "table/arrows.js",
    "table/art.js",
    "table/desk.js",
    "table/edits.js",
    "table/grid.js",
    "table/hint.js",
    "table/log.js",
    "table/picture.js",
    "table/table.js",
    "words/en.js",
    "words/index.js",
    "words/names.js",
    "words/problems-zh.js",
    "words/proofs.js",
    "words/zh.js",
];

pub async fn file(method: Method, uri: Uri) -> Response {
    let wanted = uri.path().strip_prefix('/').filter(|name| !name.is_empty());
    let wanted = wanted.unwrap_or("index.html");
    let Some(&(name, text)) = FILES.iter().find(|&&(name, _)| name == wanted) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    if method != Method::GET && method != Method::HEAD {
        return StatusCode::METHOD_NOT_ALLOWED.into_response();
    }
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}

#[cfg(test)]
mod tests {
    use pathozero_inference::Level;
    use pathozero_rules::Refusal;

    use super::FILES;

    fn text(wanted: &str) -> &'static str {
        FILES.iter().find(|&&(name, _)| name == wanted).unwrap().1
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
