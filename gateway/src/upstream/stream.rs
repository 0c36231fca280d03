//! The messages in an HTTP response: server-sent events, one JSON text, or lines of JSON.

use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::CONTENT_TYPE;
use hyper::Response;
use mcp_desc_core::limits::MESSAGE_BYTES;
use std::time::Duration;

/// Where a broken stream of events can be taken up again.
#[derive(Default)]
pub(super) struct Bookmark {
    pub last_id: Option<String>,
    pub retry: Option<Duration>,
}

/// Calls `take` with each message as it comes.
pub(super) async fn read(
    response: Response<Incoming>,
    mark: &mut Bookmark,
    mut take: impl FnMut(&str),
) -> Result<(), String> {
    let is_events =
        response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"));
    let (mut body, mut line, mut message) = (response.into_body(), Vec::new(), String::new());
    let mut end_line = |line: &[u8], message: &mut String| {
        let line = String::from_utf8_lossy(line);
        let line = line.trim_end_matches(['\r', '\n']);
        match line.split_once(':').map(|(field, value)| (field, value.strip_prefix(' ').unwrap_or(value))) {
            _ if !is_events && message.is_empty() && serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok() => {
                take(line)
            }
            _ if !is_events => message.push_str(line),
            Some(("data", data)) => message.push_str(data),
            Some(("id", id)) => mark.last_id = Some(id.to_owned()),
            Some(("retry", time)) => mark.retry = time.parse().ok().map(Duration::from_millis),
            None if line.is_empty() && !message.is_empty() => take(std::mem::take(message).trim()),
            _ => {}
        }
    };
    while let Some(frame) = body.frame().await {
        let Ok(data) = frame.map_err(|error| format!("its answer broke off: {error}"))?.into_data() else { continue };
        for piece in data.split_inclusive(|&byte| byte == b'\n') {
            line.extend_from_slice(piece);
            if line.len() + message.len() > MESSAGE_BYTES {
                return Err("its answer is larger than the limit of 64 MiB".to_owned());
            } else if piece.ends_with(b"\n") {
                end_line(&std::mem::take(&mut line), &mut message);
            }
        }
        tokio::task::consume_budget().await;
    }
    end_line(&line, &mut message);
    if !message.trim().is_empty() {
        take(message.trim());
    }
    Ok(())
}
