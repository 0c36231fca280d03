//! Agreeing on an era with a server. The client's own is tried first, since then nothing needs translating.

use super::link::{About, Link, Listener, Wire};
use crate::era::{self, Terms};
use crate::rpc::{self, json, Object, Outcome};
use crate::Server;
use std::rc::Rc;
use std::time::Duration;

/// Some legacy servers ignore `server/discover`, and cannot be told from a modern one that is slow to start. After this
/// long `initialize` is sent as well, and the answers decide.
const PROBE_PATIENCE: Duration = Duration::from_secs(2);

/// Starts or reaches a server, as the client of these terms.
pub async fn connect(
    server: &Server,
    terms: &Terms,
    listener: Listener,
    timeout: Duration,
) -> Result<Rc<Link>, String> {
    let mut probes_first = terms.is_modern();
    loop {
        let link = Link::open(server, listener.clone())?;
        let cause = match super::within(timeout, shake_hands(&link, terms, probes_first)).await {
            Ok(()) => return Ok(link),
            Err(_) if link.has_ended() => link.ended().await,
            Err(cause) => cause,
        };
        // Some legacy servers exit on any request before `initialize`.
        let tries_again = std::mem::take(&mut probes_first) && link.has_ended() && !link.is_http();
        link.stop().await;
        if !tries_again {
            return Err(format!("it did not start as an MCP server: {cause}"));
        }
    }
}

async fn shake_hands(link: &Rc<Link>, terms: &Terms, probes_first: bool) -> Result<(), String> {
    let probe = || link.start("server/discover", Object::default(), (None, terms), true, &[]);
    let about = if probes_first {
        let mut probe = probe();
        match tokio::time::timeout(PROBE_PATIENCE, probe.outcome()).await.map(discovered) {
            Ok(Ok(about)) => about,
            Ok(Err(_)) => initialize(link, terms).await?,
            Err(_) => match initialize(link, terms).await {
                Ok(about) => about,
                Err(cause) => discovered(probe.outcome().await).map_err(|_| cause)?,
            },
        }
    } else {
        match initialize(link, terms).await {
            Ok(about) => about,
            Err(cause) => discovered(probe().outcome().await).map_err(|_| cause)?,
        }
    };
    let version = &link.about.get_or_init(|| about).version;
    let initialized = rpc::notification("notifications/initialized", &Object::default());
    match &link.wire {
        _ if link.is_modern() => {}
        Wire::Child(_) => link.tell(initialized),
        Wire::Http(endpoint) => {
            endpoint.agree(version);
            endpoint.clone().tell(initialized).await;
            tokio::task::spawn_local(endpoint.clone().follow(link.clone()));
        }
    }
    Ok(())
}

fn about(result: &Object, version: String, info: Option<&str>) -> About {
    let (capabilities, instructions) = (result.object("capabilities"), result.text("instructions"));
    About { version, capabilities, info: info.map(str::to_owned), instructions }
}

fn discovered(outcome: Outcome) -> Result<About, ()> {
    let result = outcome.ok().and_then(|text| Object::parse(&text)).ok_or(())?;
    let versions: Vec<String> = result.read("supportedVersions").ok_or(())?;
    let version = versions.into_iter().find(|version| version == era::MODERN).ok_or(())?;
    Ok(about(&result, version, result.object("_meta").get(era::SERVER_KEY)))
}

async fn initialize(link: &Rc<Link>, terms: &Terms) -> Result<About, String> {
    let mut capabilities = terms.capabilities.clone();
    if terms.is_modern() {
        // A server asks for roots between calls, when a modern client cannot be asked anything.
        ["roots", "extensions"].into_iter().for_each(|capability| drop(capabilities.take(capability)));
    }
    let version = if terms.is_modern() { era::LEGACY[0] } else { &terms.version };
    let params = Object::default().with("protocolVersion", json(version)).with("capabilities", capabilities);
    let mut call = link.start("initialize", params.with("clientInfo", &terms.info), (None, terms), false, &[]);
    let result = Object::parse(&call.outcome().await.map_err(|fault| fault.message())?).unwrap_or_default();
    let version = result.text("protocolVersion").filter(|version| version != era::MODERN);
    Ok(about(&result, version.ok_or("its answer to initialize names no protocol version")?, result.get("serverInfo")))
}
