//! A server over Streamable HTTP. Redirects are not followed, so its headers go to its own host alone.

use super::link::Link;
use super::stream::{self, Bookmark};
use crate::era;
use crate::mirror::{SESSION, VERSION};
use crate::rpc::{Fault, Message};
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{HeaderName, HeaderValue, ACCEPT, CONTENT_TYPE};
use hyper::{HeaderMap, Method, Request, StatusCode, Uri};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::{connect::HttpConnector, Client, Error, ResponseFuture};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use rustls::crypto::ring;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

const PAUSE: Duration = Duration::from_secs(1);

enum Pool {
    Plain(Client<HttpConnector, Full<Bytes>>),
    Secure(Client<HttpsConnector<HttpConnector>, Full<Bytes>>),
}

pub(super) struct Endpoint {
    url: Uri,
    pool: Pool,
    /// The config's, and those of a legacy session once there is one.
    headers: RefCell<HeaderMap>,
}

fn cause(error: &Error) -> String {
    let sources = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    sources.last().map(ToString::to_string).unwrap_or_default()
}

impl Endpoint {
    pub fn new(url: &Uri, headers: &HeaderMap) -> Result<Self, String> {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        connector.set_connect_timeout(Some(Duration::from_secs(10)));
        connector.set_keepalive(Some(Duration::from_secs(30)));
        connector.enforce_http(false);
        let mut builder = Client::builder(TokioExecutor::new());
        // Node and uvicorn close an idle connection after five seconds, and a request that meets that is lost.
        builder.pool_timer(TokioTimer::new()).pool_idle_timeout(Duration::from_secs(4));
        let pool = if url.scheme_str() == Some("https") {
            // ring has no post-quantum key exchange, but is far smaller than the other provider.
            #[allow(deprecated)]
            let roots =
                hyper_rustls::HttpsConnectorBuilder::new().with_provider_and_native_roots(ring::default_provider());
            let roots = roots.map_err(|error| format!("cannot load the system's certificates: {error}"))?;
            Pool::Secure(builder.build(roots.https_only().enable_http1().wrap_connector(connector)))
        } else {
            Pool::Plain(builder.build(connector))
        };
        Ok(Self { url: url.clone(), pool, headers: RefCell::new(headers.clone()) })
    }

    fn send(&self, method: Method, body: String, more: impl IntoIterator<Item = (String, String)>) -> ResponseFuture {
        let mut request = Request::new(Full::from(body));
        let mut headers = self.headers.borrow().clone();
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        let valid =
            |(name, value): (String, String)| HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
        headers.extend(more.into_iter().filter_map(valid));
        (*request.method_mut(), *request.uri_mut(), *request.headers_mut()) = (method, self.url.clone(), headers);
        match &self.pool {
            Pool::Plain(client) => client.request(request),
            Pool::Secure(client) => client.request(request),
        }
    }

    pub fn agree(&self, version: &str) {
        self.headers
            .borrow_mut()
            .extend(HeaderValue::try_from(version).map(|value| (HeaderName::from_static(VERSION), value)));
    }

    fn has_session(&self) -> bool {
        self.headers.borrow().contains_key(SESSION)
    }

    /// Posts a request, and passes on all that comes back. A modern one has `mirrored` headers.
    pub async fn request(
        self: Rc<Self>,
        link: Rc<Link>,
        id: u64,
        text: String,
        mirrored: Option<Vec<(String, String)>>,
    ) {
        let is_modern = mirrored.is_some();
        let version = is_modern.then(|| (VERSION.to_owned(), era::MODERN.to_owned()));
        let mut sent = self.send(Method::POST, text, mirrored.into_iter().flatten().chain(version));
        let (mut mark, mut is_resumed) = (Bookmark::default(), false);
        let cause = loop {
            let response = match sent.await {
                Err(error) if error.is_connect() && !is_resumed => {
                    return unsent(&link, id, &format!("cannot connect: {}", cause(&error)))
                }
                Err(error) => break cause(&error),
                Ok(response) => response,
            };
            let status = response.status();
            if status == StatusCode::NOT_FOUND && self.has_session() && !is_resumed {
                return unsent(&link, id, "its session has expired");
            } else if let Some(session) = response.headers().get(SESSION).filter(|_| !is_modern && status.is_success())
            {
                self.headers.borrow_mut().entry(SESSION).or_insert_with(|| session.clone());
            }
            let answered = Notify::new();
            let take = |text: &str| {
                if status.is_success() || Message::parse(text).is_ok() {
                    link.receive(text, Some(id));
                }
                if !link.is_pending(id) {
                    answered.notify_one();
                }
            };
            // A response that is read to its end leaves a connection to use again, but not every server ends it.
            let read = tokio::select! {
                read = stream::read(response, &mut mark, take) => read,
                _ = async { (answered.notified().await, sleep(PAUSE).await) } => return,
                _ = link.ended() => return,
            };
            match mark.last_id.clone() {
                _ if !link.is_pending(id) => return,
                _ if !status.is_success() => break refusal(status),
                Some(last) if !is_modern => {
                    sleep(mark.retry.unwrap_or(PAUSE).clamp(PAUSE / 10, 30 * PAUSE)).await;
                    (sent, is_resumed) =
                        (self.send(Method::GET, String::new(), [("last-event-id".to_owned(), last)]), true);
                }
                _ => break read.err().unwrap_or_else(|| "its response held no answer".to_owned()),
            }
        };
        link.finish(id, Err(Fault::lost(format!("server {:?} did not answer: {cause}", link.name))));
    }

    pub async fn tell(self: Rc<Self>, text: String) {
        let _ = timeout(30 * PAUSE, self.send(Method::POST, text, [])).await;
    }

    /// Follows the stream on which a legacy server says what belongs to no request, if it has one.
    pub async fn follow(self: Rc<Self>, link: Rc<Link>) {
        let follow = async {
            let (mut has_worked, mut pause) = (false, PAUSE);
            loop {
                match self
                    .send(Method::GET, String::new(), [])
                    .await
                    .map(|response| (response.status().as_u16(), response))
                {
                    Ok((200, response)) => {
                        (has_worked, pause) = (true, PAUSE);
                        let _ = stream::read(response, &mut Bookmark::default(), |text| link.receive(text, None)).await;
                    }
                    Ok((400 | 404, _)) if has_worked => return link.end("its session has expired"),
                    Ok((..500, _)) if !has_worked => return,
                    Err(error) if error.is_connect() => return link.end(&format!("cannot connect: {}", cause(&error))),
                    _ => pause = (2 * pause).min(30 * PAUSE),
                }
                sleep(pause).await;
            }
        };
        tokio::select! {
            () = follow => {}
            _ = link.ended() => {}
        }
    }

    pub async fn leave(&self) {
        if self.has_session() {
            let _ = timeout(PAUSE, self.send(Method::DELETE, String::new(), [])).await;
        }
    }
}

fn unsent(link: &Link, id: u64, cause: &str) {
    link.finish(id, Err(Fault::unsent(format!("server {:?}: {cause}", link.name))));
    link.end(cause);
}

fn refusal(status: StatusCode) -> String {
    let advice = match status.as_u16() {
        401 | 403 => "; put its token under \"headers\" in a config",
        300..=399 => "; give the URL that it redirects to",
        _ => "",
    };
    format!("HTTP {status}{advice}")
}
