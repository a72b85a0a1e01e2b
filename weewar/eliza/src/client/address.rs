//! A server's address, from whatever a person pastes.

use std::net::IpAddr;

use ureq::http::Uri;

use super::Server;
use crate::SettingError;

/// The first parts of the paths of the site's pages: those that stand alone, and those that a name
/// or a number follows.
const PAGES: [&str; 10] =
    ["account", "admin", "editor", "ladder", "learn", "login", "maps", "new", "rules", "signup"];
const NUMBERED_PAGES: [&str; 2] = ["game", "map"];
const NAMED_PAGES: [&str; 2] = ["learn", "user"];

#[derive(Clone, Debug)]
pub(super) struct Address {
    /// What comes before `/api1`.
    pub base: String,
    /// The same, if what looks like a page is really a proxy's folder.
    pub as_written: Option<String>,
    /// Whether it is on this machine.
    pub local: bool,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self, SettingError> {
        let wrong =
            || SettingError::new(format!("write the address as {}", Server::DEFAULT_ADDRESS));
        let text = text.trim().split(['?', '#']).next().unwrap_or_default();
        let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
        let uri: Uri =
            format!("http://{}", rest.replace(' ', "%20")).parse().map_err(|_| wrong())?;
        let authority = uri.authority().ok_or_else(wrong)?;
        if authority.as_str().contains('@') {
            return Err(SettingError::new("the address takes no name, token or @"));
        }
        let host = authority.host();
        if host.is_empty() || (authority.as_str() != host && authority.port().is_none()) {
            return Err(wrong());
        }
        let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let local = host.eq_ignore_ascii_case("localhost") || ip.is_ok_and(|ip| ip.is_loopback());
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "https" => "https",
            "http" => "http",
            "" if local => "http",
            _ => return Err(SettingError::new("begin the address with https:// or http://")),
        };
        let (authority, path) = (authority.as_str().to_ascii_lowercase(), folder(uri.path()));
        let written = uri.path().trim_end_matches('/');
        let as_written = (written != path && !written.split('/').any(|part| part == "api1"))
            .then(|| format!("{scheme}://{authority}{written}"));
        Ok(Self { base: format!("{scheme}://{authority}{path}"), as_written, local })
    }
}

/// The folder under which a proxy offers the server: a path without its page or ELIZA route.
fn folder(path: &str) -> String {
    let parts: Vec<_> = path.trim_end_matches('/').split('/').collect();
    let begins_page = |&at: &usize| match parts[at..] {
        [page] => PAGES.contains(&page),
        [page, _] if NAMED_PAGES.contains(&page) => true,
        ["editor", "draft", _] => true,
        [page, id, ..] => NUMBERED_PAGES.contains(&page) && id.parse::<u32>().is_ok(),
        [] => false,
    };
    let end = parts.iter().position(|&part| part == "api1");
    parts[..end.or_else(|| (0..parts.len()).find(begins_page)).unwrap_or(parts.len())].join("/")
}
