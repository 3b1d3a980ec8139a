//! Who may ask: only our own page, on this machine.
//!
//! The secret keeps out other users and other sites. The `Host` test keeps out a site whose name
//! has been pointed at loopback.

use axum::http::{HeaderMap, header};
use subtle::ConstantTimeEq;

pub(super) struct Guard {
    port: u16,
    pub(super) secret: String,
}

/// 128 random bits, in hexadecimal.
pub(super) fn random_name() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Guard {
    pub(super) fn new(port: u16) -> Self {
        Self { port, secret: random_name() }
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    pub(super) fn admits(&self, path: &str, headers: &HeaderMap) -> bool {
        let is_ours = |prefix: &str, value: &header::HeaderValue| {
            // Browsers leave the usual port out.
            let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
            ["127.0.0.1", "localhost"].iter().any(|name| *value == format!("{prefix}{name}{port}"))
        };
        let given = path.split('/').nth(1).unwrap_or("");
        bool::from(given.as_bytes().ct_eq(self.secret.as_bytes()))
            && headers.contains_key(header::HOST)
            && headers.get_all(header::HOST).iter().all(|host| is_ours("", host))
            && headers.get_all(header::ORIGIN).iter().all(|origin| is_ours("http://", origin))
    }
}
