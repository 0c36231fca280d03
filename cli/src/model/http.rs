//! One POST, with a time-out and retries.

use std::time::{Duration, SystemTime};

/// A server that asks for a longer wait is given up on: the cache lets a later run resume.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

pub struct Http {
    agent: ureq::Agent,
    url: String,
    headers: Vec<(&'static str, String)>,
    retries: u32,
}

pub struct Failure {
    pub cause: String,
    /// Whether the endpoint is at fault, and not just this request.
    pub is_endpoints: bool,
}

impl Http {
    pub fn new(url: String, headers: Vec<(&'static str, String)>, timeout: Duration, retries: u32) -> Self {
        // The same provider as the gateway uses. This fails only if it was done before.
        #[allow(deprecated)]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A redirect could carry the key to another host.
        let mut config =
            ureq::Agent::config_builder().timeout_global(Some(timeout)).http_status_as_error(false).max_redirects(0);
        if ["://127.0.0.1", "://localhost", "://[::1]"].iter().any(|host| url.contains(host)) {
            config = config.proxy(None);
        }
        Self { agent: config.build().into(), url, headers, retries }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn post(&self, body: &str) -> Result<String, Failure> {
        let mut attempt = 0;
        loop {
            let backoff = Duration::from_millis(500 << attempt.min(6));
            let (cause, wait) = match self.post_once(body) {
                Ok((200..=299, _, text)) => return Ok(text),
                Ok((status @ (408 | 429 | 500..), wait, text)) => {
                    (self.complaint(status, &text), wait.unwrap_or(backoff))
                }
                Ok((status, _, text)) => {
                    return Err(Failure {
                        cause: self.complaint(status, &text),
                        is_endpoints: !matches!(status, 400 | 413 | 422),
                    })
                }
                Err(error) => (format!("the endpoint did not answer: {error}"), backoff),
            };
            if attempt == self.retries || wait > LONGEST_WAIT {
                return Err(Failure { cause, is_endpoints: true });
            }
            std::thread::sleep(wait);
            attempt += 1;
        }
    }

    /// The status, the wait that `Retry-After` asks for, and the body.
    fn post_once(&self, body: &str) -> Result<(u16, Option<Duration>, String), ureq::Error> {
        let request =
            self.headers.iter().fold(self.agent.post(&self.url), |request, (name, value)| request.header(*name, value));
        let mut response = request.content_type("application/json").send(body)?;
        let wait = response
            .headers()
            .get("retry-after")
            .and_then(|value| retry_after(value.to_str().ok()?.trim(), SystemTime::now()));
        Ok((response.status().as_u16(), wait, response.body_mut().read_to_string()?))
    }

    /// Some servers quote the key that they refuse.
    fn complaint(&self, status: u16, body: &str) -> String {
        let keys =
            self.headers.iter().map(|(_, value)| value.trim_start_matches("Bearer ")).filter(|key| !key.is_empty());
        format!(
            "the endpoint answered {status}: {}",
            crate::output::brief(&keys.fold(body.to_owned(), |body, key| body.replace(key, "***")), 200)
        )
    }
}

fn retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    let seconds = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let waits = ["7", "Thu, 01 Jan 1970 00:00:09 GMT", "soon", "-1"]
            .map(|value| retry_after(value, SystemTime::UNIX_EPOCH).map(|wait| wait.as_secs()));
        assert_eq!(waits, [Some(7), Some(9), None, None]);
    }
}
