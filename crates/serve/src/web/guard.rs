//! Keeps other sites from using the server, and the page from running anything but its own code.

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};

/// The most bytes in a request, and so in a record that the page opens.
pub const MOST_BYTES: usize = 2 << 20;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-cache"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub fn protect(router: Router) -> Router {
    router.layer(DefaultBodyLimit::max(MOST_BYTES)).layer(middleware::from_fn(admit))
}

async fn admit(request: Request, next: Next) -> Response {
    let mut response = match check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    // The report brings a policy of its own.
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// A foreign `Host` means that some site's name was pointed at this machine. Any port will do,
/// since a tunnel may change it.
fn check(headers: &HeaderMap) -> Result<(), &'static str> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    if !(name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        || port.parse::<u16>().is_err()
    {
        return Err("the Host must be 127.0.0.1 or localhost\n");
    }
    let own = format!("http://{host}");
    if headers.get_all(header::ORIGIN).iter().any(|origin| origin != own.as_str()) {
        return Err("the Origin must be this server's\n");
    }
    Ok(())
}
