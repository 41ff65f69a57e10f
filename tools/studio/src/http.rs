//! The page's three files and its WebSocket, for the browser of the user who started the studio.
//! The files are the same for everyone; all that is the user's goes through the socket.

use std::io;
use std::sync::{Arc, mpsc};

use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{RawQuery, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use cunning_core::Problem;
use tokio::sync::Semaphore;

use crate::access::Access;
use crate::attached::GameAddress;
use crate::folder::Folder;
use crate::messages::Update;
use crate::session::Session;

const MOST_PAGES: usize = 32;
/// Room for the largest file that a page may supply, with JSON's escapes.
const LARGEST_MESSAGE: usize = 16 << 20;
/// A game sends its bytes in pieces of at most this.
const LARGEST_PIECE: usize = 1 << 20;
const MOST_WAITING_REQUESTS: usize = 128;
/// Few, so that a page that cannot keep up skips frames and does not fall behind.
const MOST_WAITING_UPDATES: usize = 8;
const CONTENT_POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

#[derive(Clone)]
struct Shared {
    folder: Arc<Folder>,
    pages: Arc<Semaphore>,
    games: Arc<Semaphore>,
    access: Access,
}

macro_rules! page_file {
    ($name:literal, $kind:literal) => {
        get(async || {
            let headers = [
                (header::CONTENT_TYPE, concat!($kind, "; charset=utf-8")),
                (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
                (header::CACHE_CONTROL, "no-cache"),
                (header::REFERRER_POLICY, "strict-origin"),
            ];
            (headers, include_str!(concat!(env!("OUT_DIR"), "/web/dist/", $name)))
        })
    };
}

pub async fn serve(listener: std::net::TcpListener, folder: Folder, access: Access) -> io::Result<()> {
    let [pages, games] = [MOST_PAGES; 2].map(|most| Arc::new(Semaphore::new(most)));
    let shared = Shared { folder: Arc::new(folder), pages, games, access };
    let routes = Router::new()
        .route("/", page_file!("index.html", "text/html"))
        .route("/app.js", page_file!("app.js", "text/javascript"))
        .route("/app.css", page_file!("app.css", "text/css"))
        .route("/challenge", get(challenge))
        .route("/admits", get(admits))
        .route("/socket", get(connect).layer(middleware::from_fn_with_state(shared.clone(), require_token)))
        .layer(middleware::from_fn(refuse_strangers))
        // A game's page has another origin. It proves itself on the socket.
        .route("/game", get(connect_game))
        .with_state(shared);
    listener.set_nonblocking(true)?;
    // Nagle's algorithm would hold frames back by tens of milliseconds.
    let listener =
        tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
    axum::serve(listener, routes).await
}

async fn refuse_strangers(request: Request, next: Next) -> Response {
    if is_own_page(request.headers()) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "The studio answers only its own page, on localhost.").into_response()
}

/// Another site's page can reach loopback by pointing its own name there (the `Host` gives it away), or
/// by opening a socket (the `Origin` does). The port is free to differ, so that a tunnel works.
fn is_own_page(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    let name = host.rsplit_once(':').map_or(host, |(name, _port)| name);
    matches!(name, "127.0.0.1" | "localhost")
        && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
}

async fn challenge(State(shared): State<Shared>) -> impl IntoResponse {
    ([(header::CACHE_CONTROL, "no-store")], shared.access.challenge().to_owned())
}

/// A page asks first, because a browser does not tell it why a socket was refused.
async fn admits(State(shared): State<Shared>, RawQuery(query): RawQuery) -> impl IntoResponse {
    ([(header::CACHE_CONTROL, "no-store")], shared.access.admits(&query.unwrap_or_default()).to_string())
}

async fn require_token(State(shared): State<Shared>, request: Request, next: Next) -> Response {
    if shared.access.admits(request.uri().query().unwrap_or_default()) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "Open the address that `cunning studio` printed: it holds a token.")
        .into_response()
}

async fn connect(State(shared): State<Shared>, upgrade: WebSocketUpgrade) -> Response {
    let Ok(permit) = shared.pages.try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "Too many pages are open on this studio.").into_response();
    };
    upgrade.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE).on_upgrade(
        async move |socket| {
            relay(socket, shared.folder).await;
            drop(permit);
        },
    )
}

async fn connect_game(State(shared): State<Shared>, upgrade: WebSocketUpgrade) -> Response {
    let Some(GameAddress::Web(games)) = shared.folder.attached.clone() else {
        return (StatusCode::NOT_FOUND, "Start the studio with `--attach web`.").into_response();
    };
    let Ok(permit) = shared.games.try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "Too many games are calling this studio.").into_response();
    };
    upgrade.max_message_size(LARGEST_PIECE).max_frame_size(LARGEST_PIECE).on_upgrade(async move |socket| {
        games.welcome(socket).await;
        drop(permit);
    })
}

/// Passes messages between a page and a thread of its own, which ends when the page goes.
async fn relay(mut socket: WebSocket, folder: Arc<Folder>) {
    let (to_session, requests) = mpsc::sync_channel(MOST_WAITING_REQUESTS);
    let (updates, mut from_session) = tokio::sync::mpsc::channel(MOST_WAITING_UPDATES);
    std::thread::spawn(move || Session::new(folder, updates).run(&requests));
    loop {
        let update = tokio::select! {
            update = from_session.recv() => match update {
                Some(update) => update,
                None => return,
            },
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) if to_session.try_send(text.to_string()).is_err() => {
                    let message = format!("more than {MOST_WAITING_REQUESTS} requests are waiting");
                    Update::Refused { problems: vec![Problem::new(message)] }
                }
                Some(Ok(_)) => continue,
                _ => return,
            },
        };
        let text = serde_json::to_string(&update).expect("updates are plain data");
        if socket.send(Message::text(text)).await.is_err() {
            return;
        }
    }
}
