//! The routes, which only the page uses, and the guards in front of them.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::assets;
use crate::jobs::{Jobs, Reply};

/// The most bytes in a request: a file of 2 MiB in Base64, and a long game.
const MAX_REQUEST: usize = 3 << 20;

const JSON: &str = "application/json";

/// No script runs but the page's own, nothing is fetched from elsewhere, and no site may frame it.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; object-src 'none'";

/// The designer's report is styled from within. Scripts are as strictly kept out as elsewhere.
const REPORT: &str = "/design/report.html";
const REPORT_STYLES: &str = "style-src 'self' 'unsafe-inline'";

pub fn router(jobs: Arc<Jobs>, port: u16) -> Router {
    Router::new()
        .route("/internal/jobs", post(start))
        .route("/internal/jobs/{ticket}", post(poll).delete(cancel))
        .fallback(get(asset))
        .layer(middleware::from_fn_with_state(port, guard))
        .with_state(jobs)
}

/// Another site can make a browser send requests here, by a form or by giving its own name this
/// address. Then the Origin or the Host is that site's.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let texts = |name| headers.get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
    let [host] = texts(header::HOST).collect::<Vec<_>>()[..] else { return false };
    let (name, given) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && given == port.to_string()
        && texts(header::ORIGIN).all(|origin| origin.strip_prefix("http://") == Some(host))
}

fn length(headers: &HeaderMap) -> Option<u64> {
    headers.get(header::CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

fn too_large() -> Response {
    let why = format!("a request may hold {}M at most\n", MAX_REQUEST >> 20);
    (StatusCode::PAYLOAD_TOO_LARGE, why).into_response()
}

async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let policy = match request.uri().path() {
        REPORT => &format!("{POLICY}; {REPORT_STYLES}"),
        _ => POLICY,
    };
    let mut response = if !is_own(request.headers(), port) {
        let why = format!("this server answers only its own page, at http://127.0.0.1:{port}/\n");
        (StatusCode::FORBIDDEN, why).into_response()
    } else if length(request.headers()).is_some_and(|length| length > MAX_REQUEST as u64) {
        too_large()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_str(value).expect("it is ASCII"));
    }
    response
}

async fn asset(uri: Uri) -> Response {
    match assets::find(uri.path()) {
        Some((kind, text)) => ([(header::CONTENT_TYPE, kind)], text).into_response(),
        None => (StatusCode::NOT_FOUND, "there is no such page\n").into_response(),
    }
}

/// A question that has no answer is still a sound request, so its status is 200.
impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, JSON)], self.0.to_string()).into_response()
    }
}

async fn start(State(jobs): State<Arc<Jobs>>, request: Request) -> Response {
    let kind = request.headers().get(header::CONTENT_TYPE);
    if !kind.is_some_and(|kind| kind.as_bytes().starts_with(JSON.as_bytes())) {
        return (StatusCode::UNSUPPORTED_MEDIA_TYPE, "a question must be JSON\n").into_response();
    }
    let bytes = length(request.headers()).map_or(MAX_REQUEST, |length| length as usize);
    let room = match jobs.make_room(bytes) {
        Ok(room) => room,
        Err(busy) => return busy.into_response(),
    };
    let question = match axum::body::to_bytes(request.into_body(), MAX_REQUEST).await {
        Ok(body) => serde_json::from_slice(&body),
        Err(_) => return too_large(),
    };
    match question {
        Ok(question) => jobs.poll(jobs.start(question, room)).await.into_response(),
        Err(error) => (StatusCode::BAD_REQUEST, format!("bad question: {error}\n")).into_response(),
    }
}

async fn poll(State(jobs): State<Arc<Jobs>>, Path(ticket): Path<u64>) -> Reply {
    jobs.poll(ticket).await
}

async fn cancel(State(jobs): State<Arc<Jobs>>, Path(ticket): Path<u64>) -> StatusCode {
    jobs.cancel(ticket);
    StatusCode::NO_CONTENT
}
